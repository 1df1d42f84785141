/**
 * The common lists are those that every visitor shares: all shops or one type's, featured or not,
 * in any order. There are few of them, so the head of each (its first 201 shops) is kept in both
 * tiers, under a key that operators can read and give to `cache inspect`.
 */
import type { Shop } from '../shops/model.ts';
import { parseId } from '../values/ids.ts';
import type { Criteria } from './filters.ts';
import { type FilteredList, type Order, SHOP_ORDERS } from './orders.ts';

/** Ten pages of the default size, or two of the largest, and one shop to show that more follow. */
export const HEAD_LENGTH = 201;

/**
 * Only the two filters that `countKey` spells out may apply. Any other one, including one that is
 * added later, would otherwise share an entry with the list that lacks it.
 */
export function isCommon(criteria: Criteria): boolean {
  for (const name in criteria) {
    const isInKey = name === 'typeId' || name === 'featured';
    if (!isInKey && criteria[name as keyof Criteria] !== undefined) return false;
  }
  return true;
}

export function isInCommon({ typeId, featured }: Criteria, shop: Shop): boolean {
  return (typeId ?? shop.typeId) === shop.typeId && (featured ?? shop.featured) === shop.featured;
}

export function headOf(criteria: Criteria, order: Order): FilteredList {
  return { criteria, order, limit: HEAD_LENGTH };
}

/** The type's id or `all`, then the value of `featured` or `any`: `3:any`. */
export function countKey({ typeId, featured }: Criteria): string {
  return `${typeId ?? 'all'}:${featured ?? 'any'}`;
}

/** The key of the list's count, and then the order: `3:any:SOLD_DESC`. */
export function listKey({ criteria, order }: FilteredList): string {
  return `${countKey(criteria)}:${order}`;
}

export function parseCountKey(key: string): Criteria | undefined {
  const [type = '', featured] = key.split(':');
  const criteria = {
    typeId: parseId(type),
    featured: featured === 'any' ? undefined : featured === 'true',
  };
  return countKey(criteria) === key ? criteria : undefined;
}

export function parseListKey(key: string): FilteredList | undefined {
  const colon = key.lastIndexOf(':');
  const criteria = parseCountKey(key.slice(0, colon));
  const order = SHOP_ORDERS.find((candidate) => candidate === key.slice(colon + 1));
  return criteria && order && headOf(criteria, order);
}
