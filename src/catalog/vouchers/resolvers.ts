import { busy } from '../errors.ts';
import type {
  MutationResolvers,
  QueryResolvers,
  VoucherResolvers,
} from '../generated/resolvers.ts';
import { parseId } from '../ids.ts';
import { andThen } from '../reader.ts';
import { createVoucher, deleteVoucher, updateVoucher } from './writes.ts';

export const queries = {
  voucher: (_, args, { store, reader, requireToken }) => {
    const id = parseId(args.id);
    if (id === undefined) return null;
    return andThen(reader.get(store.caches.vouchers, id), (voucher) => {
      if (voucher?.active === false) requireToken();
      return voucher;
    });
  },
} satisfies QueryResolvers;

export const mutations = {
  createVoucher: (_, { input }, { store }) => createVoucher(store, input),
  updateVoucher: (_, { id, input }, { store }) => updateVoucher(store, parseId(id), input),
  deleteVoucher: (_, { id }, { store }) => deleteVoucher(store, parseId(id)),
} satisfies MutationResolvers;

export const Voucher: VoucherResolvers = {
  shop: ({ shopId }, _, { store, reader }) =>
    andThen(reader.get(store.caches.shops, shopId), (shop) => {
      // A response is not a snapshot. Asked again, the voucher is gone too.
      if (!shop) throw busy("The voucher's shop was deleted just now. Try again.", 0);
      return shop;
    }),
};
