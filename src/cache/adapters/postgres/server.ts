/** What a statement asks of the server that runs it. An open connection alone proves nothing. */
import { POSITION } from '../sql/caller.ts';
import { asciiJson } from '../sql/commit.ts';

/** On a standby, and where `default_transaction_read_only` has fenced a primary off. */
export const IS_READ_ONLY = "current_setting('transaction_read_only')::boolean";

/**
 * From the control file, since Aurora refuses the functions that give a position in the WAL. Until
 * the first checkpoint after a promotion, only the end of recovery has the new timeline.
 */
const TIMELINE = `upper(lpad(to_hex(greatest((SELECT min_recovery_end_timeline FROM pg_control_recovery()),
  (SELECT timeline_id FROM pg_control_checkpoint()))), 8, '0'))`;

/**
 * Eight hex digits for this table on this server. A `logId` starts with them, so one that has been
 * carried elsewhere is known to be foreign: a promotion starts a new timeline, and a dump or a
 * template gives new OIDs. A standby has none.
 */
export const DATABASE_ID = `CASE WHEN NOT pg_is_in_recovery() THEN left(encode(sha256(convert_to(concat_ws(' ',
  (SELECT system_identifier FROM pg_control_system()), ${TIMELINE},
  current_setting('port'), (SELECT oid FROM pg_database WHERE datname = current_database()),
  'cache_clock'::regclass::oid), 'UTF8')), 'hex'), 8) END`;

/** Text that reads the same whatever the session's settings, with no `?` for an ORM to bind. */
export function sqlText(text: string): string {
  return `convert_from(decode('${Buffer.from(text).toString('hex')}', 'hex'), 'UTF8')`;
}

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
    SELECT ${POSITION} FROM clock`;
}

/** Like `sqlText`, but readable. It reads the same whatever `standard_conforming_strings` is. */
export function literal(value: string): string {
  const escaped = value.replace(/['\\]/g, '$&$&').replaceAll('?', '\\x3f');
  return `${escaped.includes('\\') ? 'E' : ''}'${escaped}'`;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A table's name may have its schema. */
export function quoteTable(name: string): string {
  return name.split('.').map(quoteName).join('.');
}
