/**
 * Every filter of a list, declared once: its argument, its SQL, and the rows that it depends on.
 * Cache keys and dependencies follow from this table.
 */
import {
  and,
  between,
  type Column,
  eq,
  inArray,
  like,
  lte,
  ne,
  not,
  type SQL,
  sql,
} from 'drizzle-orm';
import type { Condition, Dependency } from '../../cache/index.ts';
import { type Db, maxLengthOf, NO_PRICE_RANK, shops, shopTags, vouchers } from '../../db/index.ts';
import type { ShopFilter } from '../generated/graphql.ts';
import { findHolidayCountries, HOURS_COLUMNS, isOpenIn } from '../hours/columns.ts';
import { epochMinuteOf } from '../hours/time-zones.ts';
import { matchDependencies } from '../search/changes.ts';
import { isMatch, type Match } from '../search/match.ts';
import { MAX_TAGS } from '../shops/input.ts';
import type { Reader } from '../store/reader.ts';
import { checked, readBox, readCircle } from '../values/arguments.ts';
import { type Box, boxAround, type Circle } from '../values/geography.ts';
import { distinctIds, parseId } from '../values/ids.ts';
import { toCents } from '../values/money.ts';
import { listOf, money, text } from '../values/rules.ts';
import { inBox, millimetresFrom } from './location-sql.ts';

interface Filter<Argument, Value> {
  /**
   * Checks the argument, and gives the value that goes into the cache key: plain JSON, and the same
   * for arguments that mean the same. Undefined means that every shop matches.
   */
  read(argument: Argument, path: string, clock: Clock): Value | undefined;
  where(value: Value, isNearby: boolean): SQL | undefined;
  dependsOn(value: Value): Uses;
}

/** What a filter reads. A change to anything else leaves the lists that use it cached. */
interface Uses {
  /** Every shop that matches meets these. */
  readonly conditions?: readonly Condition[];
  /** The other columns of `shops`. */
  readonly columns?: readonly string[];
  readonly otherTables?: readonly Dependency[];
}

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
const tagsRule = listOf(MAX_TAGS, tagRule);

/** The planner may start from the shops of this many tags. Choosing among more takes it too long. */
const MAX_JOINED_TAGS = 3;

function oneOf({ name }: Column, values: readonly unknown[]): Uses {
  return { conditions: [{ column: name, in: values }] };
}

function range({ name }: Column, min: number | undefined, max: number | undefined): Uses {
  return { conditions: [{ column: name, min, max }] };
}

function usesBox({ south, north, west, east }: Box): Uses {
  const longitudes = west <= east ? { min: west, max: east } : {};
  return {
    conditions: [
      { column: shops.latitude.name, min: south, max: north },
      { column: shops.longitude.name, ...longitudes },
    ],
  };
}

const usesHours = (): Uses => ({ columns: HOURS_COLUMNS.map(({ name }) => name) });

function usesTags(tags: readonly string[]): Uses {
  return { otherTables: [{ table: 'shop_tags', ...oneOf(shopTags.tag, tags) }] };
}

function hasTag(tag: string): SQL {
  // Under another name, since the facet of tags joins the same table.
  return sql`exists (select 1 from ${shopTags} tagged
    where tagged.shop_id = ${shops.id} and tagged.tag = ${tag})`;
}

/** Adding 0 has MySQL test each shop in turn, where it would join the tables of the subqueries. */
export function shopByShop(condition: SQL | undefined): SQL | undefined {
  return condition && sql`(${condition}) + 0`;
}

function exactly(column: Column): Filter<string, string> {
  const fits = text(maxLengthOf(column));
  return {
    read: (value, path) => checked(value, fits, path),
    // The equality can use the index, but ignores spaces at the end. The length does not.
    where: (value) => and(eq(column, value), sql`length(${column}) = ${Buffer.byteLength(value)}`),
    dependsOn: (value) => oneOf(column, [value]),
  };
}

const readPrice = (price: string, path: string): number => toCents(checked(price, money, path));

const filters = {
  typeId: filter({
    read: (id: string) => parseId(id) ?? IMPOSSIBLE_ID,
    where: (id) => eq(shops.typeId, id),
    dependsOn: (id) => oneOf(shops.typeId, [id]),
  }),
  typeIds: filter({
    read: (ids: readonly string[], path) => distinctIds(ids, path).sort((a, b) => a - b),
    where: (ids) => inArray(shops.typeId, ids),
    dependsOn: (ids) => oneOf(shops.typeId, ids),
  }),
  featured: filter({
    read: (featured: boolean) => featured,
    // SQL can store other numbers than 0 and 1, which are read as false.
    where: (featured) => (featured ? eq : ne)(shops.featured, true),
    dependsOn: (featured) =>
      featured ? oneOf(shops.featured, [true]) : { columns: [shops.featured.name] },
  }),
  name: filter({
    read: (part: string, path) => (part === '' ? undefined : checked(part, nameRule, path)),
    where: (part) => like(shops.name, `%${part.replace(/[\\%_]/g, '\\$&')}%`),
    dependsOn: () => ({ columns: [shops.name.name] }),
  }),
  area: exactly(shops.area),
  city: exactly(shops.city),
  tag: filter({
    read: (tag: string, path) => checked(tag, tagRule, path),
    where: hasTag,
    dependsOn: (tag) => usesTags([tag]),
  }),
  tags: filter({
    read: (tags: readonly string[], path) =>
      tags.length === 0 ? undefined : [...new Set(checked(tags, tagsRule, path))].sort(),
    where: (tags) =>
      and(...tags.map(hasTag).map((has, at) => (at < MAX_JOINED_TAGS ? has : shopByShop(has)))),
    dependsOn: usesTags,
  }),
  minScore: filter({
    // In tenths: the lowest score that is high enough, or 51 if none is.
    read: (score: number) => Math.max(0, Math.min(51, Math.ceil(score * 10 - 1e-9))),
    // Shops without a score rank last, so this leaves them out. The same goes for prices.
    where: (tenths) => lte(shops.scoreRank, -tenths),
    dependsOn: (tenths) => range(shops.score, tenths / 10, undefined),
  }),
  minAvgPrice: filter({
    read: readPrice,
    where: (cents) => between(shops.priceRank, cents, NO_PRICE_RANK - 1),
    dependsOn: (cents) => range(shops.avgPrice, cents / 100, undefined),
  }),
  maxAvgPrice: filter({
    read: readPrice,
    where: (cents) => lte(shops.priceRank, cents),
    dependsOn: (cents) => range(shops.avgPrice, undefined, cents / 100),
  }),
  within: filter({ read: readBox, where: inBox, dependsOn: usesBox }),
  alsoWithin: filter({ read: (box: Box) => box, where: inBox, dependsOn: usesBox }),
  near: filter({
    read: readCircle,
    where: (circle) =>
      and(
        inBox(boxAround(circle)),
        sql`${millimetresFrom(circle.center)} <= ${circle.radiusMeters * 1_000}`,
      ),
    dependsOn: (circle) => usesBox(boxAround(circle)),
  }),
  openNow: filter({
    read: (open: boolean, _, clock) => ({ open, minute: clock.currentMinute() }),
    where: ({ open, minute }) => isOpenIn(minute, open),
    dependsOn: usesHours,
  }),
  openAt: filter({
    read: epochMinuteOf,
    where: (minute) => isOpenIn(minute, true),
    dependsOn: usesHours,
  }),
  hasVouchers: filter({
    read: (has: boolean) => has,
    where(has, isNearby) {
      const onSale = sql`exists (select 1 from ${vouchers}
        where ${vouchers.shopId} = ${shops.id} and ${vouchers.active} = 1)`;
      if (!has) return not(onSale);
      // MariaDB would gather every voucher first, however few shops are nearby.
      return isNearby ? shopByShop(onSale) : onSale;
    },
    dependsOn: () => ({
      otherTables: [
        { table: 'vouchers', ...oneOf(vouchers.active, [true]), columns: [vouchers.shopId.name] },
      ],
    }),
  }),
  text: filter({
    read: (match: Match) => match,
    where: isMatch,
    dependsOn: (match) =>
      'ids' in match ? oneOf(shops.id, match.ids) : { otherTables: matchDependencies(match) },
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
  const isNearby = criteria.near !== undefined;
  return and(...applying(criteria).map(([name, entry]) => entry.where(criteria[name], isNearby)));
}

/**
 * What a value depends on that is computed from the shops that meet the criteria, and from these
 * further columns of theirs. The first is the dependency on `shops`.
 */
export function dependenciesOf(
  criteria: Criteria,
  { columns = [], affectedBy }: Pick<Dependency, 'columns' | 'affectedBy'> = {},
): Dependency[] {
  const uses = applying(criteria).map(([name, entry]) => entry.dependsOn(criteria[name]));
  return [
    {
      table: 'shops',
      conditions: uses.flatMap((used) => used.conditions ?? []),
      columns: [shops.id.name, ...columns, ...uses.flatMap((used) => used.columns ?? [])],
      affectedBy,
    },
    ...uses.flatMap((used) => used.otherTables ?? []),
  ];
}
