/** The caches of shops, and which keys and tags a write to a shop invalidates. */
import { and, gt, inArray } from 'drizzle-orm';
import type { Cache, Changes, Strategy } from '../../cache/index.ts';
import { type Db, type Read, shops } from '../../db/index.ts';
import { invalidateEveryList, type ListCaches } from '../lists/caches.ts';
import { describeChange } from '../lists/changes.ts';
import { type Criteria, matching } from '../lists/filters.ts';
import { selectCounts } from '../lists/statements.ts';
import { tagsAffectedBy } from '../lists/tags.ts';
import { versionOf } from '../store/cache-options.ts';
import type { DefineCache } from '../store/define-cache.ts';
import type { ShopField } from './fields.ts';
import { SHOP_SHAPE, type Shop, selectShops } from './model.ts';

export interface ShopCaches {
  readonly shops: Cache<number, Shop>;
  /** From an `externalId` to the shop's own id. */
  readonly externalIds: Cache<string, number>;
}

/** Small enough that reading a page, and hashing it into the Bloom filter, holds up no request. */
const BLOOM_PAGE_SIZE = 5_000;

export function defineShopCaches(define: DefineCache, strategy: Strategy): ShopCaches {
  return {
    shops: define<number, Shop>({
      name: 'shop',
      version: versionOf(SHOP_SHAPE),
      // Room for a shop with every field at its limit, in characters that JSON must escape.
      maxValueBytes: 2 * 2 ** 20,
      strategy: (_id, shop) => (shop?.featured ? 'logical' : strategy),
      async load(db, ids) {
        const found = await selectShops(db, inArray(shops.id, ids));
        return new Map(found.map((shop) => [shop.id, shop]));
      },
      bloom: {
        count: countShops,
        keys: (read) => shopIdPages(read, BLOOM_PAGE_SIZE),
      },
    }),

    externalIds: define<string, number>({
      name: 'shop-external-id',
      version: versionOf({ id: shops.id }),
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

/**
 * `before` is undefined for a new shop, and `after` for a deleted one. Both are rows read under the
 * write's lock, never its input: MySQL may store a value differently from how it was given.
 *
 * The fields that the write was `given` count even if they did not change. Somebody may have set the
 * same values in SQL, and the caches would then still hold the ones from before that.
 */
export function invalidateShop(
  changes: Changes,
  caches: ShopCaches & ListCaches,
  before: Shop | undefined,
  after: Shop | undefined,
  given: readonly ShopField[] = [],
): void {
  const shop = before ?? after;
  if (shop) changes.keys(caches.shops, [shop.id]);
  if (given.includes('externalId') || before?.externalId !== after?.externalId) {
    const externalIds = [before?.externalId, after?.externalId];
    changes.keys(
      caches.externalIds,
      externalIds.filter((externalId) => typeof externalId === 'string'),
    );
  }
  changes.tags(tagsAffectedBy(before, after, given), describeChange(before, after, given));
  // If it was moved in SQL, nothing says which type's lists it has left.
  if (given.includes('typeId') && before?.typeId === after?.typeId) {
    invalidateEveryList(changes, caches);
  }
}

export async function countShops(db: Db, criteria: Criteria = {}): Promise<number> {
  const [total = 0] = await selectCounts(db, [criteria]);
  return total;
}

/** Ids in ascending order. Each page is a statement of its own, so none runs for long. */
export async function* shopIdPages(
  read: Read,
  pageSize: number,
  criteria: Criteria = {},
): AsyncGenerator<number[]> {
  for (let after = 0; ; ) {
    const rows = await read((db) =>
      db
        .select({ id: shops.id })
        .from(shops)
        .where(and(matching(criteria), gt(shops.id, after)))
        .orderBy(shops.id)
        .limit(pageSize),
    );
    const last = rows.at(-1);
    if (last) yield rows.map(({ id }) => id);
    if (!last || rows.length < pageSize) return;
    after = last.id;
  }
}
