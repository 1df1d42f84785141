/** The end of a write transaction: bump the clock, insert the record, commit. */
import { CacheCommitUnknownError } from '../../api/errors.ts';
import type { LogRecord } from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';
import { positionIn } from './caller.ts';
import type { Dialect, RunSql } from './dialect.ts';

/** A writer that stalls between statements, holding the clock row, is cut off after this long. */
export const STALL_SECONDS = 3;

/** Runs the statements of a record and commits. Resolves to the result of the last of them. */
type Send = (statements: readonly string[]) => Promise<unknown>;

export async function logRecord(
  dialect: Dialect,
  names: readonly string[],
  send: Send,
): Promise<LogRecord> {
  const nonce = randomId();
  try {
    const position = positionIn(await send(dialect.record(nonce, names)));
    // Without a clock row nothing was logged. Whoever reads the log next makes one with a new
    // `logId`, and a record with no `logId` makes the barrier wait a whole lease.
    return { logId: '', seq: 0, previousNonce: '', ...position, nonce, names };
  } catch (error) {
    throw dialect.explain(error);
  }
}

/** In one round trip the server never waits for us while we hold the clock row. */
export function inOneTrip(dialect: Dialect, run: RunSql): Send {
  return (statements) =>
    committing(dialect, run([...dialect.beforeRecord, ...statements, 'COMMIT'].join('; ')));
}

export function inSteps(dialect: Dialect, run: RunSql): Send {
  const { beforeRecord, stallLimit } = dialect;
  return async (statements) => {
    for (const statement of beforeRecord) await run(statement);
    if (stallLimit) await run(stallLimit.set);
    try {
      let result: unknown;
      for (const statement of statements) result = await run(statement);
      await committing(dialect, run('COMMIT'));
      return result;
    } finally {
      // If this fails the connection is gone, and its session with it.
      if (stallLimit) await Promise.allSettled([run(stallLimit.undo)]);
    }
  };
}

async function committing(dialect: Dialect, result: PromiseLike<unknown>): Promise<unknown> {
  try {
    return await result;
  } catch (cause) {
    throw dialect.isRefusal(cause) ? cause : new CacheCommitUnknownError({ cause });
  }
}

/** ASCII, so that the column's character set does not matter. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
