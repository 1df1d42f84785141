/**
 * Who may do what. Every mutation has a line in `MUTATION_RIGHTS`, and everything else is public
 * unless it has one in `READ_RIGHTS`. The server says which `Rights` a token gives.
 */
import { GraphQLError } from 'graphql';
import type { UpdateShopInput } from '../generated/graphql.ts';
import type { MutationResolvers } from '../generated/resolvers.ts';
import { SHOP_FIELDS, type ShopField } from '../shops/fields.ts';
import { parseId } from '../values/ids.ts';
import type { Rights } from './caller.ts';

/** Throws `FORBIDDEN` unless the rights allow a call with these arguments. */
type Check<Args> = (rights: Rights, args: Args) => void;

type ArgsOf<Name extends keyof MutationResolvers> = Parameters<
  Extract<MutationResolvers[Name], (...parameters: never[]) => unknown>
>[1];

export const MUTATION_RIGHTS: {
  readonly [Name in keyof MutationResolvers]-?: Check<ArgsOf<Name>>;
} = {
  createShop: requireAdmin,
  updateShop(rights, { id, input }): void {
    requireOwnerOf(rights, parseId(id));
    requireOwnersFields(rights, input);
  },
  upsertShops: requireAdmin,
  addToShop: requireAdmin,
  deleteShop: requireAdmin,

  createShopType: requireAdmin,
  updateShopType: requireAdmin,
  deleteShopType: requireAdmin,

  createVoucher: (rights, { input }) => requireOwnerOf(rights, parseId(input.shopId)),
  // Only the row says whose a voucher is, so these two call `requireOwnerOf` under its lock.
  updateVoucher: requireOwner,
  deleteVoucher: requireOwner,

  warmShops: requireAdmin,
  invalidateShops: requireAdmin,
  invalidateKey: requireAdmin,
  invalidateAll: requireAdmin,
  syncCache: requireAdmin,
};

export const READ_RIGHTS = {
  cacheEntry: requireAdmin,
  inactiveVouchers: requireOwnerOf,
} as const;

/** An owner sets what describes a shop, but not what ranks it or ties it to another system. */
const OWNER_MAY_SET: Readonly<Record<ShopField, boolean>> = {
  name: true,
  typeId: true,
  images: true,
  area: true,
  address: true,
  location: true,
  avgPrice: true,
  openHours: true,
  phone: true,
  website: true,
  city: true,
  tags: true,
  attributes: true,
  timeZone: true,

  score: false,
  sold: false,
  commentCount: false,
  featured: false,
  externalId: false,
};

function requireAdmin({ isAdmin }: Rights): void {
  if (!isAdmin) throw forbidden('The token lacks the scope shops:write.');
}

function requireOwner(rights: Rights): void {
  if (!rights.shopIds) requireAdmin(rights);
}

export function requireOwnerOf(rights: Rights, shopId: number | undefined): void {
  requireOwner(rights);
  if (rights.isAdmin || (shopId !== undefined && rights.shopIds?.has(shopId))) return;
  throw forbidden("This shop's id is not in the token's list shop_ids.");
}

function requireOwnersFields({ isAdmin }: Rights, input: UpdateShopInput): void {
  if (isAdmin) return;
  const denied = SHOP_FIELDS.filter((field) => input[field] !== undefined && !OWNER_MAY_SET[field]);
  if (denied.length === 0) return;
  throw forbidden(
    `The token lacks the scope shops:write, and so may not set ${denied.join(', ')}.`,
  );
}

function forbidden(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'FORBIDDEN' } });
}
