/** Counts the shops of a whole list by type, tag, city or area. */
import { and, isNotNull, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type Db, shops, shopTags } from '../../db/index.ts';
import { type Criteria, type Dependency, matching } from './filters.ts';
import { fromShops } from './statements.ts';
import { tagsOf, typeTags } from './tags.ts';

/** A facet gives only its commonest values. */
export const MAX_FACET_VALUES = 1_000;

const FACETS = {
  types: { column: shops.typeId, dependsOn: [] },
  tags: { column: shopTags.tag, dependsOn: ['derived'] },
  cities: { column: shops.city, dependsOn: ['city'] },
  areas: { column: shops.area, dependsOn: ['area'] },
} satisfies Record<string, { column: unknown; dependsOn: Dependency[] }>;

export type Facet = keyof typeof FACETS;

export interface FacetRequest {
  readonly facet: Facet;
  readonly criteria: Criteria;
  /** For `types`, every type: a shop that moves between two names only their tags. */
  readonly typeIds?: readonly number[];
}

export interface ValueCount {
  /** For `types`, the id. */
  readonly value: string;
  readonly count: number;
}

export function facetTags({ facet, criteria, typeIds = [] }: FacetRequest): string[] {
  return [...tagsOf(criteria, undefined, FACETS[facet].dependsOn), ...typeTags(typeIds)];
}

interface Row {
  readonly value: Buffer | string | number;
  readonly count: number;
  readonly isMixed?: number;
}

export async function selectFacet(
  db: Db,
  { facet, criteria }: FacetRequest,
): Promise<ValueCount[]> {
  const { column } = FACETS[facet];
  const filter = matching(criteria);
  const from = facet === 'tags' ? fromTags(criteria, filter) : fromShops(criteria);
  const count = async (values: SQL, group: SQLWrapper): Promise<Row[]> => {
    const [rows] = await db.execute(sql`select ${values}, count(*) as count
      ${from} where ${and(isNotNull(column), filter)} group by ${group}
      order by count desc, value limit ${MAX_FACET_VALUES}`);
    return rows as unknown as Row[];
  };

  // The column's own index is several times as fast, but only if no other column must be read. Its
  // collation also takes "Soho " for "Soho", which the filters do not.
  const isText = facet === 'cities' || facet === 'areas';
  const isMixed = isText ? sql`min(length(${column})) < max(length(${column}))` : sql`false`;
  let rows = filter
    ? undefined
    : await count(sql`${column} as value, ${isMixed} as isMixed`, column);
  if (!rows || rows.some(({ isMixed }) => isMixed)) {
    // A hash tells all values apart, and makes for a much smaller temporary table.
    rows = await count(sql`min(${column}) as value`, sql`unhex(md5(${column}))`);
  }
  const inOrder = (a: Row, b: Row): number => b.count - a.count || (a.value < b.value ? -1 : 1);
  return rows.sort(inOrder).map(({ value, count }) => ({ value: String(value), count }));
}

function fromTags(criteria: Criteria, filter: SQL | undefined): SQL {
  if (!filter) return sql`from ${shopTags}`;
  return sql`${fromShops(criteria)} straight_join ${shopTags} on ${shopTags.shopId} = ${shops.id}`;
}
