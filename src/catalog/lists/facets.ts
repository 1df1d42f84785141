/** Counts the shops of a whole list by type, tag, city or area. */
import { and, isNotNull, type SQL, sql } from 'drizzle-orm';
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

export async function selectFacet(
  db: Db,
  { facet, criteria }: FacetRequest,
): Promise<ValueCount[]> {
  const { column } = FACETS[facet];
  const filter = matching(criteria);
  // As bytes, since the filters tell "Soho " from "Soho", and the columns' collation does not.
  const value = facet === 'cities' || facet === 'areas' ? sql`cast(${column} as binary)` : column;
  const [rows] = await db.execute(sql`select ${value} as value, count(*) as count
    ${facet === 'tags' ? fromTags(criteria, filter) : fromShops(criteria)}
    where ${and(isNotNull(column), filter)}
    group by value order by count desc, value limit ${MAX_FACET_VALUES}`);
  return (rows as unknown as { value: Buffer | number; count: number }[]).map((row) => ({
    value: String(row.value),
    count: row.count,
  }));
}

function fromTags(criteria: Criteria, filter: SQL | undefined): SQL {
  if (!filter) return sql`from ${shopTags}`;
  return sql`${fromShops(criteria)} join ${shopTags} on ${shopTags.shopId} = ${shops.id}`;
}
