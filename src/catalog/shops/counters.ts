/**
 * Sales and comments must not keep an owner from saving. So a change to them alone is noted, in
 * `edit_version` and `count_version` (see `db/tables.ts`), and conflicts only with edits that set them.
 */
import { shops } from '../../db/index.ts';
import type { UserError } from '../generated/graphql.ts';
import { versionConflict } from '../values/input.ts';
import type { ShopField, ShopValues } from './fields.ts';
import { WRITABLE_COLUMNS } from './model.ts';

export const COUNTERS = ['sold', 'commentCount'] as const satisfies readonly ShopField[];

export interface Versions {
  readonly version: number;
  readonly editVersion: number;
  readonly countVersion: number;
}

function isCounter(field: string): boolean {
  return (COUNTERS as readonly string[]).includes(field);
}

/** The version that the last change to anything but counters gave the shop, or a later one. */
function lastEdit({ version, editVersion, countVersion }: Versions): number {
  return countVersion === version ? editVersion : version;
}

export function editConflict(
  shop: Versions,
  expected: number | undefined,
  values: Partial<ShopValues>,
): UserError | undefined {
  const setsCounter = COUNTERS.some((field) => values[field] !== undefined);
  return versionConflict('shop', shop, expected, setsCounter ? shop.version : lastEdit(shop));
}

/** What a change to these fields sets besides. */
export function nextVersions(shop: Versions, changed: readonly string[]): Partial<Versions> {
  const version = shop.version + 1;
  if (!changed.every(isCounter)) return { version };
  return { version, editVersion: lastEdit(shop), countVersion: version };
}

function areSame(keys: readonly (typeof WRITABLE_COLUMNS)[number][]): string {
  // As bytes, since a collation may take a new name for the old one.
  const bytes = (row: string, name: string): string => `CAST(${row}.${name} AS BINARY)`;
  return keys
    .map((key) => shops[key].name)
    .map((name) => `${bytes('NEW', name)} <=> ${bytes('OLD', name)}`)
    .join('\n  AND ');
}

/** The same for writers in SQL, in the trigger that has just raised the version. */
export const NOTE_COUNT_SQL = `IF NEW.version = OLD.version + 1 AND NOT (${areSame(COUNTERS)})
  AND ${areSame(WRITABLE_COLUMNS.filter((key) => !isCounter(key)))} THEN
  SET NEW.edit_version = IF(OLD.count_version = OLD.version, OLD.edit_version, OLD.version),
    NEW.count_version = NEW.version;
END IF;`;
