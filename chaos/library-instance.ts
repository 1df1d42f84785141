/** A small service on `shopgraph/cache` with Redis alone, so that its log is the Redis stream. */
import { readFileSync } from 'node:fs';
import { createPool, type ResultSetHeader } from 'mysql2/promise';
import { CacheClient } from '../src/cache/index.ts';
import { pageOf, SHOP_CACHE, serve } from './library-service.ts';
import type { SeenShop } from './trace.ts';

const { DATABASE_URL, REDIS_URL = '', REDIS_CA_FILE, CACHE_PREFIX = 'cache:' } = process.env;
const pool = createPool({ uri: DATABASE_URL, allowPublicKeyRetrieval: true });
const cache = await CacheClient.connect({
  redis: REDIS_URL,
  redisTls: REDIS_CA_FILE ? { ca: readFileSync(REDIS_CA_FILE) } : undefined,
  prefix: CACHE_PREFIX,
});

async function select<Row>(sql: string, value: unknown): Promise<Row[]> {
  return (await pool.query(sql, [value]))[0] as Row[];
}

const shops = cache.define<number, SeenShop>({
  ...SHOP_CACHE,
  async load(ids) {
    const sql = 'SELECT CAST(id AS CHAR) id, version, phone mark FROM shops WHERE id IN (?)';
    return new Map((await select<SeenShop>(sql, ids)).map((shop) => [shop.id, shop]));
  },
});

/**
 * Every write names the lists, whatever it changed. With this log, an earlier write to the same row
 * may have died between its commit and its record, and the checker takes this one to cover it.
 */
function write(sql: string, values: unknown[], id?: number): Promise<object> {
  return cache.write(async (changes) => {
    const connection = await pool.getConnection();
    try {
      await connection.beginTransaction();
      const [{ insertId }] = await connection.query<ResultSetHeader>(sql, values);
      changes.keys(shops, [id ?? insertId]);
      changes.tags(['lists']);
      await connection.commit();
      connection.release();
      return { shop: { id: id ?? insertId }, userErrors: [] };
    } catch (error) {
      connection.destroy();
      throw error;
    }
  });
}

serve(cache, {
  One: ({ id }, scope) => shops.get(id, scope),
  Many: ({ ids }, scope) => shops.getMany(ids, scope),
  async List({ filter: { typeId }, first }, scope) {
    const sql = `SELECT id FROM shops ${typeId ? 'WHERE type_id = ?' : ''} ORDER BY sold DESC, id`;
    const load = async (): Promise<number[]> =>
      (await select<{ id: number }>(sql, typeId)).map(({ id }) => id);
    const ids = await cache.getOrSet(`type ${typeId}`, load, { tags: ['lists'], scope });
    return pageOf(ids, first, shops, scope);
  },
  Create: ({ input: { name, phone, typeId, sold } }) =>
    write('INSERT INTO shops (name, phone, type_id, sold) VALUES (?)', [
      [name, phone, typeId, sold],
    ]),
  Update: ({ id, input: { phone, typeId, sold } }) =>
    write(
      `UPDATE shops SET phone = ?, type_id = COALESCE(?, type_id), sold = COALESCE(?, sold),
         version = version + 1 WHERE id = ?`,
      [phone, typeId, sold, id],
      id,
    ),
  Delete: ({ id }) => write('DELETE FROM shops WHERE id = ?', [id], id),
  Sync: () => cache.sync(),
});
