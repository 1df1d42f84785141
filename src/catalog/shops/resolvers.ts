import { READ_RIGHTS } from '../access/rights.ts';
import type { MutationResolvers, QueryResolvers, ShopResolvers } from '../generated/resolvers.ts';
import type { CatalogContext } from '../graphql/context.ts';
import { hoursFields } from '../hours/resolvers.ts';
import { readShopType } from '../shop-types/reads.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import { readPoint } from '../values/arguments.ts';
import { distanceMeters } from '../values/geography.ts';
import { checkIdCount, parseId } from '../values/ids.ts';
import type { Voucher } from '../vouchers/model.ts';
import { shopRules } from './input.ts';
import type { Shop as ShopModel } from './model.ts';
import { upsertShops } from './upsert.ts';
import { addToShop, createShop, deleteShop, updateShop } from './writes.ts';

function readShop({ store, reader }: CatalogContext, text: string): Awaitable<ShopModel | null> {
  const id = parseId(text);
  return id === undefined ? null : reader.get(store.caches.shops, id);
}

export const queries = {
  shop: (_, { id }, context) => readShop(context, id),

  // Each id gets its own promise, so cached shops are served even if the others fail to load.
  shopsByIds: (_, { ids }, context) => {
    checkIdCount(ids);
    // GraphQL takes a promise of null as an item, though the generated type does not say so.
    return ids.map((id) => readShop(context, id)) as (Awaitable<ShopModel> | null)[];
  },

  shopByExternalId: (_, { externalId }, { store, reader }) => {
    if (shopRules.externalId(externalId) !== undefined) return null;
    return andThen(reader.get(store.caches.externalIds, externalId), (id) =>
      andThen(id === null ? null : reader.getExisting(store.caches.shops, id), (shop) =>
        // A write between the two reads may have changed the shop's externalId.
        shop?.externalId === externalId ? shop : null,
      ),
    );
  },
} satisfies QueryResolvers;

export const mutations = {
  createShop: (_, { input }, { store }) => createShop(store, input),
  updateShop: (_, { id, input, expectedVersion }, { store }) =>
    updateShop(store, parseId(id), input, expectedVersion ?? undefined),
  upsertShops: (_, { inputs }, { store }) => upsertShops(store, inputs),
  addToShop: (_, { id, sold, commentCount }, { store }) =>
    addToShop(store, parseId(id), { sold: sold ?? 0, commentCount: commentCount ?? 0 }),
  deleteShop: (_, { id, expectedVersion }, { store }) =>
    deleteShop(store, parseId(id), expectedVersion ?? undefined),
} satisfies MutationResolvers;

/** Fails to compile if the schema gives `Shop` a field that is neither cached nor resolved here. */
export const Shop: ShopResolvers & Required<Omit<ShopResolvers, keyof ShopModel | '__isTypeOf'>> = {
  ...hoursFields,

  type: ({ typeId }, _, context) => (typeId === null ? null : readShopType(context, typeId)),

  distanceMeters: ({ location }, { from }) => {
    const origin = readPoint(from, 'from');
    return location && distanceMeters(origin, location);
  },

  vouchers: ({ id }, { includeInactive }, { store, reader, requireToken }) => {
    if (includeInactive) READ_RIGHTS.inactiveVouchers(requireToken(), id);
    const all = reader.get(store.caches.shopVouchers, id);
    return includeInactive ? all : andThen(all, onlyActive);
  },
};

/** A loop, because V8 has no fast `filter` for frozen arrays, and this runs for every shop. */
function onlyActive(vouchers: readonly Voucher[] | null): Voucher[] {
  const active: Voucher[] = [];
  for (const voucher of vouchers ?? []) if (voucher.active) active.push(voucher);
  return active;
}
