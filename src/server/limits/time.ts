import type { ExecutionResult, GraphQLFieldResolver } from 'graphql';
import { exceeded } from './exceeded.ts';

/** The part of a `Run` that this limit uses. */
interface Timed {
  readonly startedAtMs: number;
  readonly waitedMs: number;
  readonly isMutation: boolean;
  timedOut: boolean;
}

/** Answers with an error at the deadline. Work under way goes on, and its loads fill the cache. */
export function withinTime(
  result: Promise<ExecutionResult>,
  run: Timed,
  max: number,
): Promise<ExecutionResult> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      run.timedOut = true;
      const actual = Math.max(max, Math.round(performance.now() - run.startedAtMs));
      const finding = run.isMutation
        ? `The write may or may not have happened: it has taken ${actual} ms`
        : `The operation has taken ${actual} ms`;
      const error = exceeded(
        finding,
        { name: 'REQUEST_TIMEOUT_MS', max, actual },
        { code: 'UNAVAILABLE', ...(run.isMutation && { commitUnknown: true }) },
      );
      resolve({ data: null, errors: [error] });
    };
    // Node keeps a list of timers for each duration, so it is cheapest if nearly all have the same.
    const timer = setTimeout(giveUp, Math.max(max - run.waitedMs, 1));
    result.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The mutations of a request run in turn. None may begin once the client has had its answer. */
export function unlessTimedOut<Context extends { readonly run: Timed }>(
  resolve: GraphQLFieldResolver<unknown, Context>,
): GraphQLFieldResolver<unknown, Context> {
  return (source, args, context, info) => {
    if (context.run.timedOut) throw new Error('The request has timed out.');
    return resolve(source, args, context, info);
  };
}
