/** Reads lists and counts from MySQL. However many are asked for at once, they are one statement. */
import { and, gt, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type Db, shops } from '../../db/index.ts';
import { isCommon } from './common.ts';
import { type Criteria, matching } from './filters.ts';
import { millimetresFrom } from './location-sql.ts';
import { comparePositions, ORDERINGS, type Position, type Ranking, type Search } from './orders.ts';

export async function selectRankings(db: Db, searches: readonly Search[]): Promise<Ranking[]> {
  const rows = await union<{ part: number; rank: number | string; id: number }>(
    db,
    searches.map(searchStatement),
  );
  const found = searches.map((): Position[] => []);
  for (const { part, rank, id } of rows) found[part]?.push({ rank: Number(rank), id });
  return found.map((positions) => {
    // A union need not keep the order of its parts.
    positions.sort(comparePositions);
    return { ids: positions.map(({ id }) => id), ranks: positions.map(({ rank }) => rank) };
  });
}

export async function selectCounts(db: Db, criteria: readonly Criteria[]): Promise<number[]> {
  const rows = await union<{ part: number; total: number }>(db, criteria.map(countStatement));
  return rows.sort((a, b) => a.part - b.part).map(({ total }) => total);
}

async function union<Row>(db: Db, parts: SQL[]): Promise<Row[]> {
  const wrapped = parts.length > 1 ? parts.map((part) => sql`(${part})`) : parts;
  const [rows] = await db.execute(sql.join(wrapped, sql` union all `));
  return rows as unknown as Row[];
}

function searchStatement(search: Search, part: number): SQL {
  const { criteria, after, limit } = search;
  const rank = rankOf(search);
  const where = and(matching(criteria), after && following(rank, after));
  return sql`select ${part} as part, ${rank ?? 0} as \`rank\`, ${shops.id}
    from ${shops} ${forcing(indexFor(search))} ${whereClause(where)}
    order by ${rank ? sql`\`rank\`, ` : undefined}${shops.id} limit ${limit}`;
}

function countStatement(criteria: Criteria, part: number): SQL {
  return sql`select ${part} as part, count(*) as total
    ${fromShops(criteria)} ${whereClause(matching(criteria))}`;
}

/** For a statement that reads all of the shops that meet the criteria. */
export function fromShops(criteria: Criteria): SQL {
  return sql`from ${shops} ${forcing(criteria.near && 'by_location')}`;
}

function whereClause(condition: SQL | undefined): SQL | undefined {
  return condition && sql`where ${condition}`;
}

function rankOf({ criteria, order }: Search): SQLWrapper | undefined {
  if (order === 'NEAREST') return criteria.near && millimetresFrom(criteria.near.center);
  const { rank } = ORDERINGS[order];
  // For a rare name, the planner would follow the order's index and fetch every row, one by one.
  // Adding 0 hides the index, and scanning the table is several times as fast.
  return rank && criteria.name !== undefined ? sql`(${rank} + 0)` : rank;
}

function following(rank: SQLWrapper | undefined, after: Position): SQL {
  const laterId = gt(shops.id, after.id);
  return rank
    ? sql`(${rank} > ${after.rank} or (${rank} = ${after.rank} and ${laterId}))`
    : laterId;
}

/** The index to force, where the same one is always the best. Otherwise the planner chooses. */
function indexFor({ criteria, order }: Search): string | undefined {
  if (criteria.near || order === 'NEAREST') return 'by_location';
  if (!isCommon(criteria) || criteria.featured) return undefined;
  return ORDERINGS[order][criteria.typeId === undefined ? 'index' : 'typeIndex'];
}

function forcing(index: string | undefined): SQL | undefined {
  return index === undefined ? undefined : sql.raw(`force index (${index})`);
}
