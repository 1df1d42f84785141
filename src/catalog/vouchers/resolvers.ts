import { READ_RIGHTS } from '../access/rights.ts';
import type {
  MutationResolvers,
  QueryResolvers,
  VoucherResolvers,
} from '../generated/resolvers.ts';
import type { CatalogContext } from '../graphql/context.ts';
import { busy } from '../graphql/errors.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import { parseId } from '../values/ids.ts';
import type { Voucher as VoucherModel } from './model.ts';
import { createVoucher, deleteVoucher, updateVoucher } from './writes.ts';

export function readVoucher(
  { store, reader, requireToken }: CatalogContext,
  id: number,
): Awaitable<VoucherModel | null> {
  return andThen(reader.get(store.caches.vouchers, id), (voucher) => {
    if (voucher?.active === false) READ_RIGHTS.inactiveVouchers(requireToken(), voucher.shopId);
    return voucher;
  });
}

export const queries = {
  voucher: (_, args, context) => {
    const id = parseId(args.id);
    return id === undefined ? null : readVoucher(context, id);
  },
} satisfies QueryResolvers;

export const mutations = {
  createVoucher: (_, { input }, { store }) => createVoucher(store, input),
  updateVoucher: (_, { id, input, expectedVersion }, { store, requireToken }) =>
    updateVoucher(store, requireToken(), parseId(id), input, expectedVersion ?? undefined),
  deleteVoucher: (_, { id, expectedVersion }, { store, requireToken }) =>
    deleteVoucher(store, requireToken(), parseId(id), expectedVersion ?? undefined),
} satisfies MutationResolvers;

export const Voucher: VoucherResolvers = {
  shop: ({ shopId }, _, { store, reader }) =>
    andThen(reader.getExisting(store.caches.shops, shopId), (shop) => {
      // A response is not a snapshot. Asked again, the voucher is gone too.
      if (!shop) throw busy("The voucher's shop was deleted just now. Try again.", 0);
      return shop;
    }),
};
