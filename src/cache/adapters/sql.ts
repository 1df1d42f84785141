/** What the SQL logs share: they run statements through whichever driver or ORM the caller has. */
import { describe, invalid } from '../api/check.ts';
import type { LogRecord, Member, SqlTransaction, Stamp } from '../ports.ts';

/** A writer that stalls between statements, holding the clock row, is cut off after this long. */
export const STALL_SECONDS = 3;
export const PRUNE_BATCH = 5_000;

/** Stands, for one lease, for the old server's members, whose rows a new server may not have. */
export const FORMER_MEMBERS: Member = {
  id: 'former',
  label: 'former server',
  cursor: { logId: '', seq: 0 },
};

export type RunSql = (sql: string) => Promise<unknown>;

export function runnerOf(transaction: SqlTransaction): RunSql {
  const { query, execute, raw, getConnection } = Object(transaction);
  // A Knex transaction is a function too, and the `query` of Drizzle's is an object.
  const method: unknown = [query, execute, raw].find((each) => typeof each === 'function');
  const run = method ?? transaction;
  if (typeof run !== 'function' || getConnection) {
    throw invalid(
      'changes.commit takes the connection or the transaction that made the changes, or a ' +
        `function that runs SQL in it, but got ${describe(transaction)}.`,
    );
  }
  return async (sql) => run.call(transaction, sql);
}

export function notInTransaction(): Error {
  return invalid(
    'changes.commit must be given an open transaction, but what it got is not inside one. ' +
      'Pass the transaction itself, such as tx, and not a pool or db.',
  );
}

const POSITION = /^(\w+) (\d+) ?(\w*)$/;
/** Results, statements, rows, columns. */
const MAX_DEPTH = 4;

/**
 * Finds the text `logId seq previousNonce` in the result of a statement that selected it. Each
 * driver wraps its rows in a shape of its own.
 */
export function positionIn(
  result: unknown,
  depth = 0,
): (Stamp & { previousNonce: string }) | undefined {
  if (typeof result === 'string') {
    const [, logId, seq, previousNonce = ''] = POSITION.exec(result) ?? [];
    return logId === undefined ? undefined : { logId, seq: Number(seq), previousNonce };
  }
  if (depth === MAX_DEPTH || ArrayBuffer.isView(result)) return undefined;
  for (const part of Object.values(Object(result))) {
    const position = positionIn(part, depth + 1);
    if (position) return position;
  }
  return undefined;
}

/**
 * Without a clock row nothing was logged. Whoever reads the log next makes one with a new `logId`,
 * and a record with no `logId` makes the barrier wait a whole lease.
 */
export function recordIn(result: unknown, nonce: string, names: readonly string[]): LogRecord {
  return { logId: '', seq: 0, previousNonce: '', ...positionIn(result), nonce, names };
}

/** ASCII, so that the column's character set does not matter. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
