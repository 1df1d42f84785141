import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type ExecutionResult, GraphQLError } from 'graphql';
import pLimit from 'p-limit';

/** From this cost on, a query takes milliseconds of CPU and can have an answer of megabytes. */
export const COSTLY = 10_000;
const MAX_RUNNING = 4;
/** The pause after one starts, as a share of the time for which it held the event loop. */
const PAUSE_SHARE = 0.25;

/** Nobody reads it. As an error, it keeps the result out of the response memo. */
const ABANDONED = new GraphQLError('The client has gone.', { extensions: { code: 'ABANDONED' } });

/**
 * The queue for costly queries. Only a few run at once, which bounds the memory of their results.
 * They start one by one, with pauses for cheap requests. One turn of the event loop would be too
 * short: a miss takes several, and Node accepts one connection in each.
 */
export class CostlyQueries {
  readonly #limit = pLimit(MAX_RUNNING);
  #nextStart: Promise<void> = Promise.resolve();

  /** A query that nobody waits for any more by its turn is not run. */
  run(
    start: () => ExecutionResult | Promise<ExecutionResult>,
    isAbandoned: () => boolean,
  ): Promise<ExecutionResult> {
    return this.#limit(async () => {
      const turn = this.#nextStart.then(() => nextTurn());
      this.#nextStart = turn.then(pauseAfterThisTurn);
      await turn;
      return isAbandoned() ? { errors: [ABANDONED] } : start();
    });
  }
}

async function pauseAfterThisTurn(): Promise<void> {
  const startMs = performance.now();
  await nextTurn();
  const pauseMs = (performance.now() - startMs) * PAUSE_SHARE;
  if (pauseMs >= 1) await sleep(pauseMs);
}
