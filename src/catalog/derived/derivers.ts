/** What is derived from a shop, and from which of its fields. */
import { isDeepStrictEqual } from 'node:util';
import { escape as quote, type SqlValue } from 'mysql2/promise';
import { fingerprint, maxLengthOf, shopTags } from '../../db/index.ts';
import { HOURS_COLUMNS, hoursValues } from '../hours/columns.ts';
import { popularityLevel, type Searchable, termsOfShop } from '../search/terms.ts';
import type { ShopRow, ShopValues } from '../shops/fields.ts';
import type { Shop } from '../shops/model.ts';
import { nonBlankText } from '../values/rules.ts';

/** A shop's terms and tags are derived from these, and from its level of popularity. */
export const ROW_SOURCES = ['name', 'typeId', 'area', 'city', 'tags'] as const;
/** Its derived columns are derived from these. */
export const COLUMN_SOURCES = ['openHours', 'timeZone', 'location'] as const;

/** What is read to derive a shop. Writers in SQL may have put anything there, so nothing may throw. */
export type Source = Searchable &
  Pick<ShopRow, 'id' | 'openHours' | 'timeZone' | 'latitude' | 'longitude'>;

/** A shop's rows in the derived tables. */
export interface DerivedRows {
  readonly terms: Map<string, number>;
  readonly tags: string[];
}

const tagRule = nonBlankText(maxLengthOf(shopTags.tag));
/** Bounds the size of a statement. Only a writer in SQL can give a shop this many. */
const MAX_TAG_ROWS = 100;

/** It leaves out the tags that a mutation would refuse. */
export function derivedRows(shop: Searchable): DerivedRows {
  const tags = [...new Set<unknown>(Array.isArray(shop.tags) ? shop.tags : [])]
    .filter((tag): tag is string => typeof tag === 'string' && !tagRule(tag))
    .slice(0, MAX_TAG_ROWS);
  return { terms: termsOfShop(shop), tags };
}

/** The columns of `shops` that are derived. */
export const DERIVED_COLUMNS = HOURS_COLUMNS;

/** Their values, in that order. A shop that is about to be added may lack any field. */
export function derivedValues(shop: { [Key in keyof Source]?: Source[Key] | null }): SqlValue[] {
  const { openHours = null, timeZone = null, latitude = null, longitude = null } = shop;
  const location = latitude === null || longitude === null ? null : { latitude, longitude };
  return hoursValues({ openHours, timeZone, location });
}

function differIn(fields: readonly (keyof Shop)[], before: Shop, after: Shop): boolean {
  return fields.some((field) => !isDeepStrictEqual(before[field], after[field]));
}

function changesRows(before: Shop, after: Shop): boolean {
  return differIn(ROW_SOURCES, before, after) || popularityLevel(before) !== popularityLevel(after);
}

/**
 * New hours or a move leave a shop's terms and tags as they are. If those are all that changes, these
 * assignments keep a derived shop so, within its own UPDATE.
 */
export function hoursAssignments(before: Shop, values: Partial<ShopValues>): string[] | undefined {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  const after: Shop = { ...before, ...Object.fromEntries(given) };
  if (!differIn(COLUMN_SOURCES, before, after) || changesRows(before, after)) return undefined;
  const derived = hoursValues(after);
  return [
    ...HOURS_COLUMNS.map(({ name }, at) => `${name} = ${quote(derived[at])}`),
    `derived_from = ${fingerprint()}`,
  ];
}
