/**
 * Which lists and counts a change to a shop can affect. Readers and writers must agree on this, so
 * both sides are here.
 *
 * A list draws on a group of shops: all of them (`shops`), or one type's (`shops:type:3`). It
 * depends on who is in the group, and on each field that it filters or sorts by
 * (`shops:type:3:sold`). No list depends on opening hours, so a change to those names no tag.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Shop } from '../shops/model.ts';
import type { Criteria, Order } from './search.ts';

type Condition = Exclude<keyof Criteria, 'typeId'>;

const FIELD_OF_CONDITION: Readonly<Record<Condition, keyof Shop>> = {
  featured: 'featured',
  name: 'name',
  area: 'area',
  minScoreTenths: 'score',
  maxPriceCents: 'avgPrice',
  within: 'location',
  near: 'location',
};

/** A shop's id and `createdAt` never change. */
const FIELD_OF_ORDER: Readonly<Record<Order, keyof Shop | undefined>> = {
  ID: undefined,
  NEWEST: undefined,
  SCORE_DESC: 'score',
  SOLD_DESC: 'sold',
  COMMENTS_DESC: 'commentCount',
  PRICE_ASC: 'avgPrice',
  NEAREST: 'location',
};

const CONDITIONS = Object.keys(FIELD_OF_CONDITION) as Condition[];
const LISTED_FIELDS = [
  ...new Set([...Object.values(FIELD_OF_CONDITION), ...Object.values(FIELD_OF_ORDER)]),
].filter((field) => field !== undefined);

function groupOf(typeId: number | undefined): string {
  return typeId === undefined ? 'shops' : `shops:type:${typeId}`;
}

/** The tags of a list, or without an order, of its count. */
export function tagsOf(criteria: Criteria, order?: Order): string[] {
  const group = groupOf(criteria.typeId);
  const tags = [group];
  for (const condition of CONDITIONS) {
    if (criteria[condition] !== undefined) tags.push(`${group}:${FIELD_OF_CONDITION[condition]}`);
  }
  const sortedBy = order && FIELD_OF_ORDER[order];
  if (sortedBy) tags.push(`${group}:${sortedBy}`);
  return tags;
}

function groupsOf(shop: Shop | undefined): string[] {
  if (!shop) return [];
  return shop.typeId === null ? [groupOf(undefined)] : [groupOf(undefined), groupOf(shop.typeId)];
}

export function tagsAffectedBy(before: Shop | undefined, after: Shop | undefined): string[] {
  const was = groupsOf(before);
  const is = groupsOf(after);
  const changed = LISTED_FIELDS.filter(
    (field) => !isDeepStrictEqual(before?.[field], after?.[field]),
  );
  return [...new Set([...was, ...is])].flatMap((group) =>
    was.includes(group) && is.includes(group)
      ? changed.map((field) => `${group}:${field}`)
      : [group],
  );
}
