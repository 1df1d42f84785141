/** What the SQL logs share: they run statements through whichever driver or ORM the caller has. */
import { describe, invalid } from '../check.ts';
import type { SqlTransaction, Stamp } from '../ports.ts';

export type RunSql = (sql: string) => Promise<unknown>;

export function runnerOf(transaction: SqlTransaction): RunSql {
  if (typeof transaction === 'function') return async (sql) => transaction(sql);
  // A Drizzle transaction has a `query` too, which is an object.
  const { query, execute, getConnection } = Object(transaction);
  const run: unknown = typeof query === 'function' ? query : execute;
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
