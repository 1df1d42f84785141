/** A back office. It makes the mutations' changes in plain SQL, and knows nothing of the cache. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool, PoolConnection, ResultSetHeader } from 'mysql2/promise';
import type { Change, Outcome } from './client.ts';

/** Keeps the transaction open for `openMs` after the change. It never rejects for a fault. */
export async function writeInSql(pool: Pool, change: Change, openMs: number): Promise<Outcome> {
  let connection: PoolConnection | undefined;
  try {
    connection = await pool.getConnection();
    if (openMs > 0) await connection.beginTransaction();
    const [{ insertId, affectedRows }] = await connection.query<ResultSetHeader>(...toSql(change));
    if (openMs > 0) {
      await sleep(openMs);
      await connection.commit();
    }
    connection.release();
    return affectedRows === 0 ? { failure: 'NOT_FOUND' } : { id: change.id ?? insertId };
  } catch (error) {
    connection?.destroy();
    return { failure: Object(error).code ?? 'connection lost' };
  }
}

/** The version is left to shopgraph's triggers. */
function toSql({ id, of, input }: Change): [sql: string, values: unknown[]] {
  if (of === 'voucher') return ['UPDATE vouchers SET title = ? WHERE id = ?', [input?.phone, id]];
  if (of === 'type') return ['UPDATE shop_types SET name = ? WHERE id = ?', [input?.phone, id]];
  if (!input) return ['DELETE FROM shops WHERE id = ?', [id]];
  const { typeId, ...rest } = input;
  const columns = { ...rest, ...(typeId && { type_id: typeId }) };
  return id === undefined
    ? ['INSERT INTO shops SET ?', [columns]]
    : ['UPDATE shops SET ? WHERE id = ?', [columns, id]];
}
