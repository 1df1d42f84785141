import type { ExecutionResult, GraphQLFieldResolver } from 'graphql';
import { exceeded } from './exceeded.ts';

interface Timed {
  readonly startedAtMs: number;
  readonly mutation: boolean;
  timedOut: boolean;
}

/** Answers with an error at the deadline. Work under way goes on, and its loads fill the cache. */
export function withinTime(
  result: Promise<ExecutionResult>,
  exchange: Timed,
  max: number,
): Promise<ExecutionResult> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      exchange.timedOut = true;
      const actual = Math.max(max, Math.round(performance.now() - exchange.startedAtMs));
      const finding = exchange.mutation
        ? `The write may or may not have happened: it has taken ${actual} ms`
        : `The operation has taken ${actual} ms`;
      const error = exceeded(
        finding,
        { name: 'REQUEST_TIMEOUT_MS', max, actual },
        { code: 'UNAVAILABLE', ...(exchange.mutation && { commitUnknown: true }) },
      );
      resolve({ data: null, errors: [error] });
    };
    // Node keeps a list of timers for each duration, so the duration is the same for all.
    const timer = setTimeout(giveUp, max);
    result.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The mutations of a request run in turn. None may begin once the client has had its answer. */
export function unlessTimedOut<Context extends { readonly exchange: Timed }>(
  resolve: GraphQLFieldResolver<unknown, Context>,
): GraphQLFieldResolver<unknown, Context> {
  return (source, args, context, info) => {
    if (context.exchange.timedOut) throw new Error('The request has timed out.');
    return resolve(source, args, context, info);
  };
}
