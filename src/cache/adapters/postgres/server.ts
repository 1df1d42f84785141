/** What a statement asks of the server that runs it. An open connection alone proves nothing. */

/** On a standby, and where `default_transaction_read_only` has fenced a primary off. */
export const IS_READ_ONLY = "current_setting('transaction_read_only')::boolean";

/**
 * Eight hex digits for this table on this server. A `logId` starts with them, so one that has been
 * carried elsewhere is known to be foreign: a promotion starts a new timeline, whose number begins
 * the name of each WAL file, and a dump or a template gives new OIDs. A standby has none.
 */
export const DATABASE_ID = `CASE WHEN NOT pg_is_in_recovery() THEN left(encode(sha256(convert_to(concat_ws(' ',
  (SELECT system_identifier FROM pg_control_system()), left(pg_walfile_name(pg_current_wal_lsn()), 8),
  current_setting('port'), (SELECT oid FROM pg_database WHERE datname = current_database()),
  'cache_clock'::regclass::oid), 'UTF8')), 'hex'), 8) END`;

/** Text that reads the same whatever the session's settings, with no `?` for an ORM to bind. */
export function sqlText(text: string): string {
  return `convert_from(decode('${Buffer.from(text).toString('hex')}', 'hex'), 'UTF8')`;
}

/** Drizzle wraps the driver's error. */
export function sqlStateOf(error: unknown): string {
  return String(Object(Object(error).cause ?? error).code);
}
