/** A small service on `cachePool`, on MySQL or Postgres. It is plain Knex, and declares nothing. */
import createKnex, { type Knex } from 'knex';
import { createPool } from 'mysql2';
import { cachePool } from '../src/cache/index.ts';
import { serve } from './library-service.ts';
import { connectTo } from './postgres/shops.ts';
import type { SeenShop } from './trace.ts';

const { DATABASE_URL = '', REDIS_URL = '' } = process.env;
const isMysql = DATABASE_URL.startsWith('mysql');
const plain = isMysql
  ? createPool({ uri: DATABASE_URL, allowPublicKeyRetrieval: true })
  : connectTo(DATABASE_URL);
const pool = await cachePool(plain, { redis: REDIS_URL, ttlMs: 3_000 });
const db = createKnex({ client: isMysql ? 'mysql2' : 'pg', connectionPool: pool as never });

const shops = (): Knex.QueryBuilder => db('shops').select('id', 'version', 'phone as mark');
const seen = (shop: SeenShop | undefined): SeenShop | null =>
  shop ? { ...shop, id: String(shop.id) } : null;
const findShop = (id: number): Promise<SeenShop | null> => shops().where({ id }).first().then(seen);

async function write(
  change: (trx: Knex.Transaction) => Promise<number | undefined>,
): Promise<object> {
  const id = await db.transaction(change);
  return id ? { shop: { id }, userErrors: [] } : { userErrors: [{ code: 'NOT_FOUND' }] };
}

serve(pool.cache, {
  One: ({ id }, scope) => scope.run(() => findShop(id)),
  Many: ({ ids }, scope) => scope.run(() => Promise.all(ids.map(findShop))),
  List: ({ filter: { typeId }, first }, scope) =>
    scope.run(async () => {
      const filter = typeId ? { type_id: typeId } : {};
      const [page, [counted]] = await Promise.all([
        shops()
          .select('sold')
          .where(filter)
          .orderBy('sold', 'desc')
          .orderBy('id')
          .limit(first + 1),
        db('shops').where(filter).count({ total: '*' }),
      ]);
      return {
        totalCount: Number(counted?.total),
        pageInfo: { hasNextPage: page.length > first },
        nodes: page.slice(0, first).map(seen),
      };
    }),
  Create: ({ input: { name, phone, typeId, sold } }) =>
    write(async (trx) => {
      const insert = trx('shops').insert({
        ...(isMysql && { name }),
        phone,
        type_id: typeId,
        sold,
      });
      return isMysql ? (await insert)[0] : (await insert.returning('id'))[0].id;
    }),
  Update: ({ id, input: { phone, typeId, sold } }) =>
    write(async (trx) =>
      (await trx('shops').where({ id }).update({ phone, type_id: typeId, sold })) ? id : undefined,
    ),
  Delete: ({ id }) =>
    write(async (trx) => ((await trx('shops').where({ id }).delete()) ? id : undefined)),
  Sync: () => pool.cache.sync(),
});
