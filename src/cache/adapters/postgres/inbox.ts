/** Moves the rows that triggers have put into `cache_inbox` into the log. */
import { randomId } from '../../protocol/names.ts';
import { INBOX_PAGE_BYTES, INBOX_ROW_BYTES, INBOX_ROWS, namesOfInbox } from '../inbox.ts';
import type { SqlConnection } from '../sql/connection.ts';
import { recordStatement, sqlText } from './server.ts';

/** Readers wait for a drain, so a longer backlog takes several. */
const BACKLOG_BATCH = 20_000;

export const CREATE_INBOX = `CREATE TABLE IF NOT EXISTS cache_inbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  changes text NOT NULL
)`;

/** By the index, since the table is mostly rows that are deleted and not yet vacuumed. */
export const INBOX_HAS_ROWS = '(SELECT min(id) FROM cache_inbox) IS NOT NULL';

/** Past a limit in bytes a row comes without its text, and then means everything. */
const READ_PAGE = `SELECT id::text,
    CASE WHEN octet_length(changes) <= ${INBOX_ROW_BYTES}
      AND sum(octet_length(changes)) OVER (ORDER BY oldest.id) <= ${INBOX_PAGE_BYTES} THEN changes END AS changes
  FROM (SELECT * FROM cache_inbox ORDER BY id LIMIT ${INBOX_ROWS + 1}) oldest`;

/** Another server may reuse the rows' ids, so under another `logId` it does nothing. */
export async function drainInbox(connection: SqlConnection, logId: string): Promise<void> {
  const rows = await connection.select<{ id: string; changes: string | null }>(READ_PAGE);
  if (rows.length === 0) return;
  const names =
    rows.length > INBOX_ROWS ? undefined : namesOfInbox(rows.map(({ changes }) => changes));
  // A gap covers any row that has committed. Names cover exactly those that were read, and no range
  // of them, since ids do not commit in order.
  const covered = names
    ? `WHERE id = ANY ('{${rows.map(({ id }) => id)}}')`
    : `ORDER BY id LIMIT ${BACKLOG_BATCH}`;
  const sameLog = `log_id = ${sqlText(logId)}`;
  // Rows that another instance is moving are left to it, and named by both. The clock comes last.
  await connection.query(
    `DELETE FROM cache_inbox
     WHERE id = ANY (ARRAY(SELECT id FROM cache_inbox ${covered} FOR UPDATE SKIP LOCKED))
       AND EXISTS (SELECT FROM cache_clock WHERE ${sameLog});
     ${recordStatement(randomId(), names, sameLog)}`,
  );
}
