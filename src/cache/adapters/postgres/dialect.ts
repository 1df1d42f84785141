/** The log's SQL on Postgres. */
import { randomId } from '../../protocol/names.ts';
import { driverError, notInTransaction } from '../sql/caller.ts';
import { STALL_SECONDS } from '../sql/commit.ts';
import type { TableDialect } from '../tables/dialect.ts';
import { postgresCatalog } from './catalog.ts';
import { DATABASE_ID, IS_READ_ONLY, recordStatement, sqlText } from './server.ts';
import { postgresTriggerWriter } from './trigger-sql.ts';

const MISSING = { table: '42P01', column: '42703' };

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

export const postgresDialect: TableDialect = {
  now: 'statement_timestamp()',
  fromNow: (ms) => `statement_timestamp() + interval '${ms} ms'`,
  msUntil: (time) => `round(1000 * extract(epoch FROM ${time} - statement_timestamp()))`,
  text: sqlText,
  onDuplicate: (columns) =>
    `ON CONFLICT (id) DO UPDATE SET ${columns.map((column) => `${column} = excluded.${column}`)}`,
  hasTable: (name) => `(to_regclass('${name}') IS NOT NULL)`,
  isReadOnly: IS_READ_ONLY,
  isForeign: `(left(log_id, 8) <> ${DATABASE_ID})`,
  // By the index, since the table is mostly rows that are deleted and not yet vacuumed.
  inboxHasRows: '(SELECT min(id) FROM cache_inbox) IS NOT NULL',

  transaction: (statements) => statements.join('; '),
  withNewLogId: (statements) => statements(`${DATABASE_ID} || '${randomId().slice(8)}'`).join('; '),
  record: (nonce, names) => [recordStatement(nonce, names)],
  beforeRecord: [REQUIRE_TRANSACTION, PREPARE],

  isMissing: (what, error) => driverError(error).code === MISSING[what],
  isRefusal: (error) => REFUSAL.test(String(driverError(error).code)),
  explain: (error) => (driverError(error).code === NO_TRANSACTION ? notInTransaction() : error),

  async moveToLog(connection, logId, ids, names): Promise<boolean> {
    const sameLog = `log_id = ${sqlText(logId)}`;
    // Exactly the rows that were read, since ids do not commit in order. Those that another instance
    // is moving are left to it, and logged by both. The clock comes last.
    const remove = `DELETE FROM cache_inbox
      WHERE id = ANY (ARRAY(SELECT id FROM cache_inbox WHERE id = ANY ('{${ids}}') FOR UPDATE SKIP LOCKED))
        AND EXISTS (SELECT FROM cache_clock WHERE ${sameLog});`;
    const record = recordStatement(randomId(), names, sameLog);
    return (await connection.query((ids.length > 0 ? remove : '') + record)).length > 0;
  },
  catalog: postgresCatalog,
  triggers: postgresTriggerWriter,
};
