/** The keys of common lists and counts, which operators see in Redis and can ask about. */
import { parseId } from '../ids.ts';
import { type Criteria, headOf, type Search, SHOP_ORDERS } from './search.ts';

/** The type's id or `all`, then the value of `featured` or `any`: `3:any`. */
export function countKey({ typeId, featured }: Criteria): string {
  return `${typeId ?? 'all'}:${featured ?? 'any'}`;
}

/** As a count's, and then the order: `3:any:SOLD_DESC`. */
export function headKey({ criteria, order }: Search): string {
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

export function parseHeadKey(key: string): Search | undefined {
  const colon = key.lastIndexOf(':');
  const criteria = parseCountKey(key.slice(0, colon));
  const order = SHOP_ORDERS.find((candidate) => candidate === key.slice(colon + 1));
  return criteria && order && headOf(criteria, order);
}
