/** What is derived from a shop, and from which of its fields. */
import { type SQL, sql } from 'drizzle-orm';
import type { MySqlTable } from 'drizzle-orm/mysql-core';
import type { SqlValue } from 'mysql2/promise';
import { fingerprint, maxLengthOf, searchTerms, shopTags } from '../../db/index.ts';
import { HOURS_COLUMNS, hoursValues } from '../hours/columns.ts';
import { popularityLevel, termRows } from '../search/terms.ts';
import type { ShopField, ShopRow, ShopValues } from '../shops/fields.ts';
import type { Shop } from '../shops/model.ts';
import { nonBlankText } from '../values/rules.ts';

/** The fingerprint in `db/tables.ts` covers these, and the level of popularity. */
export const SOURCE_FIELDS = [
  'name',
  'typeId',
  'area',
  'city',
  'tags',
  'openHours',
  'timeZone',
  'location',
] as const satisfies readonly ShopField[];

/** What a deriver may read. Writers in SQL may have put anything there, and it must not throw. */
export type Source = Pick<
  ShopRow,
  | Exclude<(typeof SOURCE_FIELDS)[number], 'location'>
  | 'id'
  | 'latitude'
  | 'longitude'
  | 'sold'
  | 'commentCount'
>;

/** Fills a table whose primary key starts with `shop_id`. A shop's rows are replaced together. */
interface TableDeriver {
  readonly table: MySqlTable;
  rows(shop: Source): readonly Record<string, unknown>[];
}

export const TABLE_DERIVERS: readonly TableDeriver[] = [
  { table: searchTerms, rows: termRows },
  { table: shopTags, rows: tagRows },
];

/** The columns of `shops` that are derived. */
export const DERIVED_COLUMNS = HOURS_COLUMNS;

/** Their values, in that order. A shop that is about to be added may lack any field. */
export function derivedValues(shop: { [Key in keyof Source]?: Source[Key] | null }): SqlValue[] {
  const { openHours = null, timeZone = null, latitude = null, longitude = null } = shop;
  const location = latitude === null || longitude === null ? null : { latitude, longitude };
  return hoursValues({ openHours, timeZone, location });
}

const tagRule = nonBlankText(maxLengthOf(shopTags.tag));
/** Bounds the size of a statement. Only a writer in SQL can give a shop this many. */
const MAX_TAG_ROWS = 100;

/** Leaves out what a mutation would refuse. */
function tagRows({ id, tags }: Source): (typeof shopTags.$inferInsert)[] {
  return [...new Set<unknown>(Array.isArray(tags) ? tags : [])]
    .filter((tag): tag is string => typeof tag === 'string' && !tagRule(tag))
    .slice(0, MAX_TAG_ROWS)
    .map((tag) => ({ shopId: id, tag }));
}

/** Spares most writes, such as that of a sale, from asking MySQL whether the shop is now stale. */
export function changesSource(before: Shop, after: Shop, given: readonly ShopField[]): boolean {
  return (
    SOURCE_FIELDS.some((field) => given.includes(field)) ||
    popularityLevel(before) !== popularityLevel(after)
  );
}

/** The fields that only the hours are derived from, and those that anything else is. */
const HOURS_FIELDS: readonly ShopField[] = ['openHours', 'timeZone'];
const OTHER_FIELDS = ([...SOURCE_FIELDS, 'sold', 'commentCount'] as const).filter(
  (field) => !HOURS_FIELDS.includes(field),
);

/**
 * New hours leave a shop's terms and tags as they are. If nothing else that is derived from changes,
 * these assignments keep a derived shop so, within its own UPDATE. The caller must log `HOURS_TAG`.
 */
export function hoursAssignments(
  before: Shop,
  values: Partial<ShopValues>,
  given: readonly ShopField[],
): SQL[] | undefined {
  const isGiven = (field: ShopField): boolean => given.includes(field);
  if (!HOURS_FIELDS.some(isGiven) || OTHER_FIELDS.some(isGiven)) return undefined;
  const { openHours = before.openHours, timeZone = before.timeZone } = values;
  const derived = hoursValues({ openHours, timeZone, location: before.location });
  return [
    ...HOURS_COLUMNS.map(({ name }, at) => sql`${sql.raw(name)} = ${sql.param(derived[at])}`),
    sql.raw(`derived_from = ${fingerprint()}`),
  ];
}
