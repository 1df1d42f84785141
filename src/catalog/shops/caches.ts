import { and, gt, inArray, type SQL } from 'drizzle-orm';
import type { Cache, Strategy } from '../../cache/index.ts';
import { type Read, shops } from '../../db/index.ts';
import { versionOf } from '../store/cache-options.ts';
import type { DefineCache } from '../store/define-cache.ts';
import type { RowCaches } from '../store/row-caches.ts';
import { SHOP_SHAPE, type Shop, shopModel } from './model.ts';

export interface ShopCaches {
  readonly shops: Cache<number, Shop>;
  /** From an `externalId` to the shop's own id. */
  readonly externalIds: Cache<string, number>;
}

/** Small enough that reading a page, and hashing it into the Bloom filter, holds up no request. */
const BLOOM_PAGE_SIZE = 5_000;

export function defineShopCaches(
  define: DefineCache,
  defineRows: RowCaches,
  strategy: Strategy,
): ShopCaches {
  return {
    shops: defineRows.one<number, Shop>(shopModel, shops.id, {
      name: 'shop',
      version: versionOf(SHOP_SHAPE),
      // Room for a shop with every field at its limit.
      maxValueBytes: 8 * 2 ** 20,
      strategy: (_id, shop) => (shop?.featured ? 'logical' : strategy),
      bloom: {
        count: (db) => db.$count(shops),
        keys: (read) => shopIdPages(read, BLOOM_PAGE_SIZE),
      },
    }),

    externalIds: define<string, number>({
      name: 'shop-external-id',
      version: versionOf({ id: shops.id }),
      dependsOn: (externalId) => [
        {
          table: 'shops',
          conditions: [{ column: shops.externalId.name, in: [externalId] }],
          columns: [shops.id.name],
        },
      ],
      async load(db, externalIds) {
        const rows = await db
          .select({ id: shops.id, externalId: shops.externalId })
          .from(shops)
          .where(inArray(shops.externalId, externalIds));
        return new Map(rows.map(({ id, externalId }) => [externalId as string, id]));
      },
    }),
  };
}

/** Ids in ascending order. Each page is a statement of its own, so none runs for long. */
export async function* shopIdPages(
  read: Read,
  pageSize: number,
  where?: SQL,
): AsyncGenerator<number[]> {
  for (let after = 0; ; ) {
    const rows = await read((db) =>
      db
        .select({ id: shops.id })
        .from(shops)
        .where(and(where, gt(shops.id, after)))
        .orderBy(shops.id)
        .limit(pageSize),
    );
    const last = rows.at(-1);
    if (last) yield rows.map(({ id }) => id);
    if (!last || rows.length < pageSize) return;
    after = last.id;
  }
}
