/**
 * A small service on `shopgraph/cache` with Redis alone, so that its log is the Redis stream. It
 * answers the operations of client.ts by their names, in the shapes that the GraphQL server gives.
 */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createPool, type ResultSetHeader } from 'mysql2/promise';
import { CacheClient, type ReadScope, type Strategy } from '../src/cache/index.ts';
import type { Operation } from './client.ts';
import type { SeenShop } from './trace.ts';

interface Variables {
  id: number;
  ids: number[];
  filter: { typeId?: number };
  first: number;
  input: { name?: string; phone: string; typeId?: number; sold?: number };
}

const STRATEGIES: readonly Strategy[] = ['pass-through', 'mutex', 'logical', 'pinned', 'auto'];

const { DATABASE_URL, REDIS_URL = '', REDIS_CA_FILE, CACHE_PREFIX, PORT } = process.env;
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
  name: 'shop',
  strategy: (id) => STRATEGIES[id % STRATEGIES.length] as Strategy,
  ttlMs: 3_000,
  async load(ids) {
    const sql = 'SELECT CAST(id AS CHAR) id, version, phone mark FROM shops WHERE id IN (?)';
    return new Map((await select<SeenShop>(sql, ids)).map((shop) => [shop.id, shop]));
  },
});

async function list({ filter, first }: Variables, scope: ReadScope): Promise<object> {
  const { typeId } = filter;
  const sql = `SELECT id FROM shops ${typeId ? 'WHERE type_id = ?' : ''} ORDER BY sold DESC, id`;
  const rows = await cache.getOrSet(`type ${typeId}`, () => select<{ id: number }>(sql, typeId), {
    tags: ['lists'],
    scope,
  });
  const found = await shops.getMany(
    rows.slice(0, first).map(({ id }) => id),
    scope,
  );
  return {
    totalCount: rows.length,
    pageInfo: { hasNextPage: rows.length > first },
    nodes: found.filter((shop) => shop !== null),
  };
}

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

const handlers: Record<Operation, (variables: Variables, scope: ReadScope) => Promise<unknown>> = {
  One: ({ id }, scope) => shops.get(id, scope),
  Many: ({ ids }, scope) => shops.getMany(ids, scope),
  List: list,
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
};

createServer(async (request, response) => {
  if (request.url === '/readyz') return void response.end();
  const scope = cache.scope();
  let body: object;
  try {
    const sent = (await json(request)) as { operationName: Operation; variables: Variables };
    body = { data: { result: await handlers[sent.operationName](sent.variables, scope) } };
  } catch (error) {
    const { message, code } = Object(error);
    body = { errors: [{ message, extensions: { code } }] };
  }
  response.setHeader('cache-status', `library; detail=${scope.tier}`).end(JSON.stringify(body));
}).listen(Number(PORT), '127.0.0.1');
