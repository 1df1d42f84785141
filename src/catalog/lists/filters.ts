/**
 * Every filter of a list, declared once: its argument, its SQL, and the fields that it depends on.
 * Cache keys and tags follow from this table.
 *
 * A release logs tags only for the fields that its own lists depend on. So in a rolling deploy, a
 * new filter on an old field that no list depended on would miss the previous release's writes.
 */
import { and, type Column, eq, inArray, like, lte, not, type SQL, sql } from 'drizzle-orm';
import { type Db, maxLengthOf, shops, shopTags, vouchers } from '../../db/index.ts';
import type { ShopFilter } from '../generated/graphql.ts';
import { findHolidayCountries, isOpenIn } from '../hours/columns.ts';
import { epochMinuteOf } from '../hours/time-zones.ts';
import { isMatch, type Match } from '../search/match.ts';
import type { ShopField } from '../shops/fields.ts';
import type { Shop } from '../shops/model.ts';
import type { Reader } from '../store/reader.ts';
import { checked, readBox, readCircle } from '../values/arguments.ts';
import { type Box, boxAround, type Circle, isInBox } from '../values/geography.ts';
import { distinctIds, parseId } from '../values/ids.ts';
import { toCents } from '../values/money.ts';
import { money, text } from '../values/rules.ts';
import { inBox, millimetresFrom } from './location-sql.ts';

interface Filter<Argument, Value> {
  /**
   * Checks the argument, and gives the value that goes into the cache key: plain JSON, and the same
   * for arguments that mean the same. Undefined means that every shop matches.
   */
  read(argument: Argument, path: string, clock: Clock): Value | undefined;
  where(value: Value): SQL | undefined;
  /** A write that changes one of these fields invalidates the lists that use the filter. */
  readonly dependsOn: readonly Dependency[];
  /** False if no shop in this place can match. A write to such a shop then spares the list. */
  admits?(value: Value, place: Place): boolean;
}

/** Where a shop is, in the catalog and on the map. */
export type Place = Pick<Shop, 'typeId' | 'location'>;

/**
 * `derived` stands for all that is derived from shops, which can change later than they do,
 * `hours` for their derived hours alone, and `vouchers` for those of any shop.
 */
export type Dependency = ShopField | 'derived' | 'hours' | 'vouchers';

type Clock = Pick<Reader, 'currentMinute'>;

/** Lets the compiler infer a filter's value from `read`. */
const filter = <Argument, Value>(entry: Filter<Argument, Value>): Filter<Argument, Value> => entry;

export interface FilterArguments extends ShopFilter {
  /** The circle of `nearbyShops`. */
  readonly near?: Circle;
  /** What a search's text matches. */
  readonly text?: Match;
  /** A second rectangle, for `shopClusters`, whose viewport is the first. */
  readonly alsoWithin?: Box | undefined;
}

/** Stands for any id that no type can have. */
const IMPOSSIBLE_ID = 0;

const nameRule = text(maxLengthOf(shops.name));
const tagRule = text(maxLengthOf(shopTags.tag));

function exactly(column: Column, field: ShopField): Filter<string, string> {
  const fits = text(maxLengthOf(column));
  return {
    read: (value, path) => checked(value, fits, path),
    // The equality can use the index, but ignores spaces at the end. The length does not.
    where: (value) => and(eq(column, value), sql`length(${column}) = ${Buffer.byteLength(value)}`),
    dependsOn: [field],
  };
}

const admitsInBox = (box: Box, { location }: Place): boolean =>
  location !== null && isInBox(location, box);

const filters = {
  typeId: filter({
    read: (id: string) => parseId(id) ?? IMPOSSIBLE_ID,
    where: (id) => eq(shops.typeId, id),
    // Each type has tags of its own, which are invalidated when a shop joins it or leaves it.
    dependsOn: [],
    admits: (id, { typeId }) => typeId === id,
  }),
  typeIds: filter({
    read: (ids: readonly string[], path) => distinctIds(ids, path).sort((a, b) => a - b),
    where: (ids) => inArray(shops.typeId, ids),
    dependsOn: [],
    admits: (ids, { typeId }) => typeId !== null && ids.includes(typeId),
  }),
  featured: filter({
    read: (featured: boolean) => featured,
    where: (featured) => eq(shops.featured, featured),
    dependsOn: ['featured'],
  }),
  name: filter({
    read: (part: string, path) => (part === '' ? undefined : checked(part, nameRule, path)),
    where: (part) => like(shops.name, `%${part.replace(/[\\%_]/g, '\\$&')}%`),
    dependsOn: ['name'],
  }),
  area: exactly(shops.area, 'area'),
  city: exactly(shops.city, 'city'),
  tag: filter({
    read: (tag: string, path) => checked(tag, tagRule, path),
    // Under another name, since the facet of tags joins the same table.
    where: (tag) =>
      sql`${shops.id} in (select tagged.shop_id from ${shopTags} tagged where tagged.tag = ${tag})`,
    dependsOn: ['derived'],
  }),
  minScore: filter({
    // In tenths: the lowest score that is high enough, or 51 if none is.
    read: (score: number) => Math.max(0, Math.min(51, Math.ceil(score * 10 - 1e-9))),
    // Shops without a score rank last, so this leaves them out. The same goes for prices.
    where: (tenths) => lte(shops.scoreRank, -tenths),
    dependsOn: ['score'],
  }),
  maxAvgPrice: filter({
    read: (price: string, path) => toCents(checked(price, money, path)),
    where: (cents) => lte(shops.priceRank, cents),
    dependsOn: ['avgPrice'],
  }),
  within: filter({ read: readBox, where: inBox, dependsOn: ['location'], admits: admitsInBox }),
  alsoWithin: filter({ read: (box: Box) => box, where: inBox, dependsOn: ['location'] }),
  near: filter({
    read: readCircle,
    where: (circle) =>
      and(
        inBox(boxAround(circle)),
        sql`${millimetresFrom(circle.center)} <= ${circle.radiusMeters * 1_000}`,
      ),
    dependsOn: ['location'],
    admits: (circle, place) => admitsInBox(boxAround(circle), place),
  }),
  openNow: filter({
    read: (open: boolean, _, clock) => ({ open, minute: clock.currentMinute() }),
    where: ({ open, minute }) => isOpenIn(minute, open),
    dependsOn: ['derived', 'hours'],
  }),
  openAt: filter({
    read: epochMinuteOf,
    where: (minute) => isOpenIn(minute, true),
    dependsOn: ['derived', 'hours'],
  }),
  hasVouchers: filter({
    read: (has: boolean) => has,
    where(has) {
      const onSale = sql`exists (select 1 from ${vouchers}
        where ${vouchers.shopId} = ${shops.id} and ${vouchers.active})`;
      return has ? onSale : not(onSale);
    },
    dependsOn: ['vouchers'],
  }),
  text: filter({
    read: (match: Match) => match,
    where: isMatch,
    dependsOn: ['name', 'area', 'city', 'tags', 'derived'],
  }),
} satisfies { [Name in FilterName]: { read: Reads<NonNullable<FilterArguments[Name]>> } & Entry };

type FilterName = keyof FilterArguments;
type Reads<Argument> = (argument: Argument, path: string, clock: Clock) => unknown;
type Entry = Filter<unknown, unknown>;

/** The filters that apply to a list, each with the value that its `read` gave. */
export type Criteria = {
  readonly [Name in FilterName]?: ReturnType<(typeof filters)[Name]['read']>;
};

const ENTRIES = Object.entries(filters) as [FilterName, Entry][];

export function readFilter(args: FilterArguments | null | undefined, clock: Clock): Criteria {
  const criteria: Partial<Record<FilterName, unknown>> = {};
  if (!args) return {};
  // The order is always the table's, so equal criteria give equal cache keys.
  for (const [name, entry] of ENTRIES) {
    const argument = args[name];
    if (argument === undefined || argument === null) continue;
    criteria[name] = entry.read(argument, `filter.${name}`, clock);
  }
  return criteria as Criteria;
}

function applying(criteria: Criteria): [FilterName, Entry][] {
  return ENTRIES.filter(([name]) => criteria[name] !== undefined);
}

/** A load calls it before `matching`, for what the filters on hours need to know. */
export async function prepareFilters(db: Db, all: readonly Criteria[]): Promise<void> {
  if (all.some(({ openNow, openAt }) => openNow || openAt !== undefined))
    await findHolidayCountries(db);
}

/** The criteria as a SQL condition. Undefined if every shop matches. */
export function matching(criteria: Criteria): SQL | undefined {
  return and(...applying(criteria).map(([name, entry]) => entry.where(criteria[name])));
}

export function mayMatch(criteria: Criteria, place: Place): boolean {
  return applying(criteria).every(([name, entry]) => entry.admits?.(criteria[name], place) ?? true);
}

/** The fields that decide whether a shop meets the criteria. */
export function fieldsFilteredBy(criteria: Criteria): Dependency[] {
  return applying(criteria).flatMap(([, entry]) => entry.dependsOn);
}

/** The fields that any filter depends on. */
export const FILTERED_FIELDS: readonly ShopField[] = ENTRIES.flatMap(
  ([, entry]) => entry.dependsOn,
).filter((field) => field !== 'derived' && field !== 'hours' && field !== 'vouchers');
