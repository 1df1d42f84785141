import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ExecutionResult, GraphQLError } from 'graphql';
import pLimit from 'p-limit';

/** From this cost on, a query takes milliseconds of CPU and can have an answer of megabytes. */
export const COSTLY = 10_000;
const MAX_RUNNING = 4;

/** Nobody reads it. As an error, it keeps the result out of the response memo. */
const ABANDONED = new GraphQLError('The client has gone.', { extensions: { code: 'ABANDONED' } });

/**
 * The queue for costly queries. Only a few run at once, which bounds the memory of their results.
 * Only one starts in each turn of the event loop, so cheap requests are answered between them.
 */
export class CostlyQueries {
  readonly #limit = pLimit(MAX_RUNNING);
  #lastStart: Promise<unknown> = Promise.resolve();

  /** A query that nobody waits for any more by its turn is not run. */
  run(
    start: () => ExecutionResult | Promise<ExecutionResult>,
    isAbandoned: () => boolean,
  ): Promise<ExecutionResult> {
    return this.#limit(async () => {
      this.#lastStart = this.#lastStart.then(() => nextTurn());
      await this.#lastStart;
      return isAbandoned() ? { errors: [ABANDONED] } : start();
    });
  }
}
