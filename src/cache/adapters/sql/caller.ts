/** Runs SQL through whichever driver or ORM the caller has, and reads the clock from its result. */
import { describe, invalid } from '../../api/check.ts';
import type { SqlTransaction, Stamp } from '../../ports.ts';
import type { RunSql } from './dialect.ts';

/** The clock as one text, which no result option of the caller's pool can reshape. */
export const POSITION = "CONCAT_WS(' ', log_id, seq, previous_nonce) AS position";

/** The method that runs a statement in each library's transaction. */
const METHODS = [
  'query', // mysql2, pg and TypeORM.
  'execute', // Drizzle, whose `query` is an object.
  'raw', // Knex, whose transaction is a function too.
];

export function runnerOf(transaction: SqlTransaction): RunSql {
  const members = Object(transaction);
  const method = METHODS.find((name) => typeof members[name] === 'function');
  if (method && !members.getConnection) return (sql) => members[method](sql);
  if (typeof transaction === 'function') return transaction;
  throw invalid(
    'changes.commit takes the connection or the transaction that made the changes, or a ' +
      `function that runs SQL in it, but got ${describe(transaction)}.`,
  );
}

/**
 * Reads the result of a SELECT of `POSITION`. That is `{ rows }` from pg and Kysely, `[rows, fields]`
 * from mysql2, or the rows alone. In each of them the position is the first value.
 */
export function positionIn(result: unknown): (Stamp & { previousNonce: string }) | undefined {
  let value = Object(result).rows ?? result;
  while (value && typeof value === 'object' && !Buffer.isBuffer(value)) {
    [value] = Object.values(value);
  }
  const [, logId, seq, previousNonce = ''] = /^(\w+) (\d+) ?(\w*)$/.exec(String(value)) ?? [];
  return logId === undefined ? undefined : { logId, seq: Number(seq), previousNonce };
}

/** The driver's error, which Drizzle wraps. */
export function driverError(error: unknown): { errno?: number; code?: string; sqlState?: string } {
  return Object(Object(error).cause ?? error);
}

export function notInTransaction(): Error {
  return invalid(
    'changes.commit must be given an open transaction, but what it got is not inside one. ' +
      'Pass the transaction itself, such as tx, and not a pool or db.',
  );
}
