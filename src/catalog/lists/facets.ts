/** Counts the shops of a whole list by type, tag, city or area. */
import { and, type Column, isNotNull, type SQL, sql } from 'drizzle-orm';
import { type Db, shops, shopTags } from '../../db/index.ts';
import { type Criteria, matching, prepareFilters } from './filters.ts';
import { fromShops } from './statements.ts';

/** A facet gives only its commonest values. */
export const MAX_FACET_VALUES = 1_000;
/** The most combinations of a type, a city and an area that are added up here and not by MySQL. */
const MAX_COMBINATIONS = 20_000;

/** In the order of the index `by_facets`. */
export const COLUMN_FACETS = { types: shops.typeId, cities: shops.city, areas: shops.area };
/** The filters that need no other column than that index has. */
const COVERED_FILTERS: readonly string[] = ['typeId', 'typeIds', 'openNow', 'openAt'];

type ColumnFacet = keyof typeof COLUMN_FACETS;
export type Facet = ColumnFacet | 'tags';

export interface FacetRequest {
  readonly facet: ColumnFacet;
  readonly criteria: Criteria;
}

export interface ValueCount {
  /** For `types`, the id. */
  readonly value: string;
  readonly count: number;
}

type Value = Buffer | string | number;
type Row = Readonly<Record<string, Value | null>> & { readonly count: number };

/** The facets of one list share a scan. */
export async function selectColumnFacets(
  db: Db,
  requests: readonly FacetRequest[],
): Promise<Map<FacetRequest, ValueCount[]>> {
  const rowsByList = new Map<string, Row[] | undefined>();
  const values = new Map<FacetRequest, ValueCount[]>();
  for (const request of requests) {
    const { facet, criteria } = request;
    const list = JSON.stringify(criteria);
    if (!rowsByList.has(list)) rowsByList.set(list, await selectCombinations(db, criteria));
    const column = COLUMN_FACETS[facet];
    const rows = rowsByList.get(list) ?? (await selectCommonest(db, criteria, column));
    values.set(request, commonest(rows, column));
  }
  return values;
}

export async function selectTagFacet(db: Db, criteria: Criteria): Promise<ValueCount[]> {
  await prepareFilters(db, [criteria]);
  const filter = matching(criteria);
  const from = filter
    ? sql`${scanning(criteria)} straight_join ${shopTags} on ${shopTags.shopId} = ${shops.id}
        where ${filter}`
    : sql`from ${shopTags}`;
  const rows = await select(
    db,
    sql`select tag, count(*) as count ${from} group by tag
      order by count desc, tag limit ${MAX_FACET_VALUES}`,
  );
  return commonest(rows, shopTags.tag);
}

/** Undefined if they are too many, or if the collation took "Soho " for "Soho", as no filter does. */
async function selectCombinations(db: Db, criteria: Criteria): Promise<Row[] | undefined> {
  await prepareFilters(db, [criteria]);
  const columns = sql.join(Object.values(COLUMN_FACETS), sql`, `);
  const rows = await select(
    db,
    sql`select ${columns}, count(*) as count,
        min(length(city)) < max(length(city)) or min(length(area)) < max(length(area)) as isMixed
      ${scanning(criteria)} where ${matching(criteria) ?? sql`true`}
      group by ${columns} limit ${MAX_COMBINATIONS}`,
  );
  return rows.length < MAX_COMBINATIONS && !rows.some(({ isMixed }) => isMixed) ? rows : undefined;
}

/** A hash tells all values apart, and makes for a much smaller temporary table. */
function selectCommonest(db: Db, criteria: Criteria, column: Column): Promise<Row[]> {
  return select(
    db,
    sql`select min(${column}) as ${sql.identifier(column.name)}, count(*) as count
      ${scanning(criteria)} where ${and(isNotNull(column), matching(criteria))}
      group by unhex(sha2(${column}, 224)) order by 2 desc, 1 limit ${MAX_FACET_VALUES}`,
  );
}

/** For any other filter, following the order of `by_facets` would fetch every row, one by one. */
function scanning(criteria: Criteria): SQL {
  const isCovered = Object.entries(criteria).every(
    ([name, value]) => value === undefined || COVERED_FILTERS.includes(name),
  );
  if (isCovered) return sql`from ${shops} force index (by_facets)`;
  return sql`${fromShops(criteria)} ignore index for group by (by_facets)`;
}

function commonest(rows: readonly Row[], { name }: Column): ValueCount[] {
  const counts = new Map<string | number, number>();
  for (const { [name]: stored = null, count } of rows) {
    if (stored === null) continue;
    const value = typeof stored === 'number' ? stored : String(stored);
    counts.set(value, (counts.get(value) ?? 0) + count);
  }
  return [...counts]
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1))
    .slice(0, MAX_FACET_VALUES)
    .map(([value, count]) => ({ value: String(value), count }));
}

async function select(db: Db, statement: SQL): Promise<Row[]> {
  const [rows] = await db.execute(statement);
  return rows as unknown as Row[];
}
