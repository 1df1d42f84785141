/**
 * Every filter of a list, declared once: its argument, its SQL, and the fields that it depends on.
 * Cache keys and tags follow from this table.
 *
 * A release logs tags only for the fields that its own lists depend on. So in a rolling deploy, a
 * new filter on an old field that no list depended on would miss the previous release's writes.
 */
import { and, eq, like, lte, type SQL, sql } from 'drizzle-orm';
import { maxLengthOf, shops } from '../../db/index.ts';
import type { ShopFilter } from '../generated/graphql.ts';
import { boxAround, type Circle } from '../geography.ts';
import { parseId } from '../ids.ts';
import { toCents } from '../money.ts';
import { money, text } from '../rules.ts';
import { isMatch, type Match } from '../search/match.ts';
import type { ShopField } from '../shops/fields.ts';
import { checked, readBox, readCircle } from './arguments.ts';
import { inBox, millimetresFrom } from './location-sql.ts';

interface Filter<Argument, Value> {
  /**
   * Checks the argument, and gives the value that goes into the cache key: plain JSON, and the same
   * for arguments that mean the same. Undefined means that every shop matches.
   */
  read(argument: Argument, path: string): Value | undefined;
  where(value: Value): SQL | undefined;
  /** A write that changes one of these fields invalidates the lists that use the filter. */
  readonly dependsOn: readonly Dependency[];
}

/** `derived` stands for all that is derived from shops, which can change later than they do. */
export type Dependency = ShopField | 'derived';

/** Lets the compiler infer a filter's value from `read`. */
const filter = <Argument, Value>(entry: Filter<Argument, Value>): Filter<Argument, Value> => entry;

/** The schema's `ShopFilter`, the circle of `nearbyShops`, and what a search's text matches. */
export type FilterArguments = ShopFilter & { readonly near?: Circle; readonly text?: Match };

/** Stands for any id that no type can have. */
const IMPOSSIBLE_ID = 0;

const nameRule = text(maxLengthOf(shops.name));
const areaRule = text(maxLengthOf(shops.area));

const filters = {
  typeId: filter({
    read: (id: string) => parseId(id) ?? IMPOSSIBLE_ID,
    where: (id) => eq(shops.typeId, id),
    // Each type has tags of its own, which are invalidated when a shop joins it or leaves it.
    dependsOn: [],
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
  area: filter({
    read: (area: string, path) => checked(area, areaRule, path),
    // The equality can use the index, but ignores spaces at the end. The length does not.
    where: (area) =>
      and(eq(shops.area, area), sql`length(${shops.area}) = ${Buffer.byteLength(area)}`),
    dependsOn: ['area'],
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
  within: filter({ read: readBox, where: inBox, dependsOn: ['location'] }),
  near: filter({
    read: readCircle,
    where: (circle) =>
      and(
        inBox(boxAround(circle)),
        sql`${millimetresFrom(circle.center)} <= ${circle.radiusMeters * 1_000}`,
      ),
    dependsOn: ['location'],
  }),
  text: filter({
    read: (match: Match) => match,
    where: isMatch,
    dependsOn: ['name', 'area', 'city', 'tags', 'derived'],
  }),
} satisfies { [Name in FilterName]: { read: Reads<NonNullable<FilterArguments[Name]>> } & Entry };

type FilterName = keyof FilterArguments;
type Reads<Argument> = (argument: Argument, path: string) => unknown;
type Entry = Filter<unknown, unknown>;

/** The filters that apply to a list, each with the value that its `read` gave. */
export type Criteria = {
  readonly [Name in FilterName]?: ReturnType<(typeof filters)[Name]['read']>;
};

const ENTRIES = Object.entries(filters) as [FilterName, Entry][];

export function readFilter(args: FilterArguments | null | undefined): Criteria {
  const criteria: Partial<Record<FilterName, unknown>> = {};
  if (!args) return {};
  // The order is always the table's, so equal criteria give equal cache keys.
  for (const [name, entry] of ENTRIES) {
    const argument = args[name];
    if (argument === undefined || argument === null) continue;
    criteria[name] = entry.read(argument, `filter.${name}`);
  }
  return criteria as Criteria;
}

function applying(criteria: Criteria): [FilterName, Entry][] {
  return ENTRIES.filter(([name]) => criteria[name] !== undefined);
}

/** The criteria as a SQL condition. Undefined if every shop matches. */
export function matching(criteria: Criteria): SQL | undefined {
  return and(...applying(criteria).map(([name, entry]) => entry.where(criteria[name])));
}

/** The fields that decide whether a shop meets the criteria. */
export function fieldsFilteredBy(criteria: Criteria): Dependency[] {
  return applying(criteria).flatMap(([, entry]) => entry.dependsOn);
}

/** The fields that any filter depends on. */
export const FILTERED_FIELDS: readonly ShopField[] = ENTRIES.flatMap(
  ([, entry]) => entry.dependsOn,
).filter((field) => field !== 'derived');
