/** The end of a write transaction: bump the clock, insert the record, commit. */
import { CacheCommitUnknownError } from '../../api/errors.ts';
import type { LogRecord } from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';
import { asciiJson, notInTransaction, type RunSql, recordIn, STALL_SECONDS } from '../sql.ts';
import { sqlStateOf, sqlText } from './server.ts';

/** It fails outside a transaction, and in one that has failed, whose COMMIT would roll back quietly. */
const REQUIRE_TRANSACTION = 'SAVEPOINT cache_commit';
const NO_TRANSACTION = '25P01';

/**
 * Deferred constraints are checked first, or they could wait for a lock while we hold the clock row.
 * A transaction that began before its server was fenced off could still commit there, unseen.
 */
const PREPARE = `DO $$ BEGIN
  SET CONSTRAINTS ALL IMMEDIATE;
  SET LOCAL idle_in_transaction_session_timeout = '${STALL_SECONDS}s';
  IF current_setting('default_transaction_read_only')::boolean THEN
    RAISE read_only_sql_transaction
      USING MESSAGE = 'The Postgres server is read-only, so it may no longer be the primary.';
  END IF;
END $$`;

/**
 * The transaction was rolled back: for its data (22, 23), its state (25), a conflict (40), its rights
 * (42), a lock (55), a time limit (57014) or an error that a trigger raised (P0).
 */
const REFUSAL = /^(?:22|23|25|40|42|55|57014|P0)/;

const POSITION = "concat_ws(' ', log_id, seq, previous_nonce)";
export const POSITION_SQL: string = `SELECT ${POSITION} AS position FROM cache_clock WHERE id = 1`;

/** With no names it skips a `seq`. That gap makes every follower forget all. */
export function recordStatement(
  nonce: string,
  names: readonly string[] | undefined,
  condition = 'TRUE',
): string {
  return `WITH clock AS (
      UPDATE cache_clock SET seq = seq + ${names ? 1 : 2}, previous_nonce = nonce, nonce = '${nonce}'
      WHERE id = 1 AND ${condition} RETURNING *
    ), record AS (
      INSERT INTO cache_log (seq, log_id, nonce, previous_nonce, names, created_at)
      SELECT seq, log_id, nonce, previous_nonce, ${sqlText(asciiJson(names ?? []))}, clock_timestamp()
      FROM clock
    )
    SELECT ${POSITION} AS position, to_json(${POSITION})::text AS result FROM clock`;
}

/** In one round trip the server never waits for us while we hold the clock row. */
export async function commit(
  run: RunSql,
  names: readonly string[],
  inOneTrip: boolean,
): Promise<LogRecord> {
  const nonce = randomId();
  const steps = [REQUIRE_TRANSACTION, PREPARE, recordStatement(nonce, names)];
  let rows: unknown;
  try {
    if (inOneTrip) {
      rows = await committing(run([...steps, 'COMMIT'].join('; ')));
    } else {
      for (const step of steps) rows = await run(step);
      await committing(run('COMMIT'));
    }
  } catch (error) {
    throw sqlStateOf(error) === NO_TRANSACTION ? notInTransaction() : error;
  }
  return recordIn(rows, nonce, names);
}

async function committing(result: Promise<unknown>): Promise<unknown> {
  try {
    return await result;
  } catch (cause) {
    throw REFUSAL.test(sqlStateOf(cause)) ? cause : new CacheCommitUnknownError({ cause });
  }
}
