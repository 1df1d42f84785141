/** A small service on `shopgraph/cache` and Postgres. Its loads are proven, and try the standby first. */
import type pg from 'pg';
import { CacheClient, type Proof, postgresChangeLog } from '../../src/cache/index.ts';
import type { Change } from '../client.ts';
import { pageOf, SHOP_CACHE, serve } from '../library-service.ts';
import type { SeenShop } from '../trace.ts';
import { changeShop, connectTo } from './shops.ts';

const { DATABASE_URL, DATABASE_REPLICA_URL, REDIS_URL = '', COMMIT_IN_STEPS } = process.env;
const primary = connectTo(DATABASE_URL);
const firstChoice = DATABASE_REPLICA_URL ? connectTo(DATABASE_REPLICA_URL) : primary;
const newConnections = connectTo(DATABASE_URL, { maxUses: 1 });
const cache = await CacheClient.connect({ redis: REDIS_URL, log: postgresChangeLog(primary) });

async function select<Row>(proof: Proof, sql: string): Promise<Row[]> {
  async function ask(pool: pg.Pool): Promise<Row[] | undefined> {
    const results: unknown = await pool.query(`${proof.sql}; ${sql}`);
    const [position, answer] = results as [unknown, { rows: Row[] }];
    return proof.accepts(position) ? answer.rows : undefined;
  }
  const rows = (await ask(firstChoice).catch(() => undefined)) ?? (await ask(newConnections));
  if (!rows) throw new Error('No server has caught up.');
  return rows;
}

const shops = cache.define<number, SeenShop>({
  ...SHOP_CACHE,
  proven: true,
  async load(ids, { proof }) {
    const sql = `SELECT id::text, version, phone AS mark FROM shops WHERE id IN (${ids})`;
    return new Map((await select<SeenShop>(proof, sql)).map((shop) => [shop.id, shop]));
  },
});

/** By type, where 0 is any. */
const lists = cache.define<number, number[]>({
  name: 'list',
  proven: true,
  tags: () => ['lists'],
  async load(typeIds, { proof }) {
    const sql = 'SELECT id, type_id AS type FROM shops ORDER BY sold DESC, id';
    const rows = await select<{ id: number; type: number }>(proof, sql);
    const idsOf = (typeId: number): number[] =>
      rows.filter(({ type }) => typeId === 0 || type === typeId).map(({ id }) => id);
    return new Map(typeIds.map((typeId) => [typeId, idsOf(typeId)]));
  },
});

async function write(change: Change): Promise<object> {
  const id = await cache.write((changes) =>
    changeShop(primary, change, (client, changed) => {
      changes.keys(shops, [changed ?? (change.id as number)]);
      changes.tags(['lists']);
      return changes.commit(COMMIT_IN_STEPS ? (sql) => client.query(sql) : client);
    }),
  );
  return { shop: { id }, userErrors: [] };
}

serve(cache, {
  One: ({ id }, scope) => shops.get(id, scope),
  Many: ({ ids }, scope) => shops.getMany(ids, scope),
  List: async ({ filter, first }, scope) =>
    pageOf((await lists.get(Number(filter.typeId ?? 0), scope)) ?? [], first, shops, scope),
  Create: write,
  Update: write,
  Delete: write,
  Sync: () => cache.sync(),
});
