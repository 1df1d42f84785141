/**
 * Which lists and counts a change to a shop can affect. Readers and writers must agree on this, so
 * the readers' side, the mutations' and the triggers' are all here.
 *
 * A list is taken from a group of shops: all of them (the tag `shops`), or one type's
 * (`shops:type:3`). It depends on which shops are in the group, and on each field that it filters
 * or sorts by (`shops:type:3:sold`). A change to any other field invalidates no list.
 *
 * Tags are written to the log, where earlier releases read them, so their spelling must not change.
 */
import { isDeepStrictEqual } from 'node:util';
import type { TriggerTable } from '../../cache/index.ts';
import type { ShopField } from '../shops/fields.ts';
import { columnsOf, type Shop, shopColumns } from '../shops/model.ts';
import { type Criteria, type Dependency, FILTERED_FIELDS, fieldsFilteredBy } from './filters.ts';
import { ORDERINGS, type Order } from './orders.ts';

/** Logged whenever shops are derived, whatever their group. */
export const DERIVED_TAG = 'shops:derived';
/** Logged in its place by a write that has derived only a shop's hours. */
export const HOURS_TAG = 'shops:hours';
/** Logged by every write to a voucher. */
export const VOUCHERS_TAG = 'shops:vouchers';

/** The fields that some list filters or sorts by. Each has a tag in every group. */
const LISTED_FIELDS: readonly ShopField[] = [
  ...new Set([
    ...FILTERED_FIELDS,
    ...Object.values(ORDERINGS).flatMap(({ dependsOn }) => dependsOn ?? []),
  ]),
];

function groupOf(typeId: number | string | undefined): string {
  return typeId === undefined ? 'shops' : `shops:type:${typeId}`;
}

/** What is invalidated when a shop joins or leaves one of these types. */
export function typeTags(typeIds: readonly number[]): string[] {
  return typeIds.map(groupOf);
}

/** The tags of a list, or without an order, of its count. */
export function tagsOf(
  criteria: Criteria,
  order?: Order,
  alsoDependsOn: readonly Dependency[] = [],
): string[] {
  const group = groupOf(criteria.typeId);
  const fields = [...fieldsFilteredBy(criteria), ...alsoDependsOn];
  const sortedBy = order && ORDERINGS[order].dependsOn;
  if (sortedBy) fields.push(sortedBy);
  const tagOf = (field: Dependency): string => {
    if (field === 'derived') return DERIVED_TAG;
    if (field === 'hours') return HOURS_TAG;
    return field === 'vouchers' ? VOUCHERS_TAG : `${group}:${field}`;
  };
  return [group, ...typeTags(criteria.typeIds ?? []), ...fields.map(tagOf)];
}

function groupsOf(shop: Shop | undefined): string[] {
  if (!shop) return [];
  return shop.typeId === null ? [groupOf(undefined)] : [groupOf(undefined), groupOf(shop.typeId)];
}

/**
 * The tags that a write invalidates: a group's own if the shop joins or leaves, else those of the
 * fields that changed, or that the write was `given`.
 */
export function tagsAffectedBy(
  before: Shop | undefined,
  after: Shop | undefined,
  given: readonly ShopField[] = [],
): string[] {
  const was = groupsOf(before);
  const is = groupsOf(after);
  const changed = LISTED_FIELDS.filter(
    (field) => given.includes(field) || !isDeepStrictEqual(before?.[field], after?.[field]),
  );
  return [...new Set([...was, ...is])].flatMap((group) =>
    was.includes(group) && is.includes(group)
      ? changed.map((field) => `${group}:${field}`)
      : [group],
  );
}

/** The same for triggers. SQL can also change an id or a time of creation, which lists sort by. */
export const TRIGGER_TAGS: TriggerTable['tags'] = [undefined, `{${shopColumns.typeId.name}}`]
  .map(groupOf)
  .flatMap((group) => [
    { tag: group, when: [shopColumns.id.name, shopColumns.createdAt.name] },
    ...LISTED_FIELDS.map((field) => ({
      tag: `${group}:${field}`,
      when: columnsOf(field).map((key) => shopColumns[key].name),
    })),
  ]);
