/** Reads lists and counts from MySQL. Those that are asked for at once share their statements. */
import { and, gt, lte, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type Db, shops } from '../../db/index.ts';
import { isCommon } from './common.ts';
import { type Criteria, matching, prepareFilters, shopByShop } from './filters.ts';
import { millimetresFrom } from './location-sql.ts';
import {
  comparePositions,
  type FilteredList,
  ORDERINGS,
  type Position,
  type Ranking,
  toRanking,
} from './orders.ts';

/** How many shops a page tests, in its order, before it turns to all that have its tag or a voucher. */
const WALK_LENGTH = 5_000;

/**
 * Left to itself, MySQL finds every shop that has a tag or a voucher, and sorts them all. If many do,
 * the first few of the order fill the page far sooner, so those are tried first.
 */
export async function selectRankings(db: Db, lists: readonly FilteredList[]): Promise<Ranking[]> {
  await prepareFilters(
    db,
    lists.map(({ criteria }) => criteria),
  );
  const ends = (await selectEach(db, lists.map(endOfWalk))).map(([end]) => end);
  const found = await selectEach(
    db,
    lists.map((list, at) => listStatement(list, ends[at])),
  );
  const isShort = ({ limit }: FilteredList, at: number): boolean =>
    ends[at] !== undefined && (found[at] as Position[]).length < limit;
  const again = await selectEach(
    db,
    lists.map((list, at) => (isShort(list, at) ? listStatement(list) : undefined)),
  );
  return lists.map((list, at) => toRanking((isShort(list, at) ? again : found)[at] as Position[]));
}

/** Each statement is a SELECT of positions without its first word. */
async function selectEach(db: Db, statements: readonly (SQL | undefined)[]): Promise<Position[][]> {
  const parts = statements.flatMap((rest, part) =>
    rest ? sql`select ${part} as part, ${rest}` : [],
  );
  const rows = await union<{ part: number; rank: number | string; id: number }>(db, parts);
  const found = statements.map((): Position[] => []);
  for (const { part, rank, id } of rows) found[part]?.push({ rank: Number(rank), id });
  // A union need not keep the order of its parts.
  return found.map((positions) => positions.sort(comparePositions));
}

export async function selectCounts(db: Db, criteria: readonly Criteria[]): Promise<number[]> {
  await prepareFilters(db, criteria);
  const rows = await union<{ part: number; total: number }>(db, criteria.map(countStatement));
  return rows.sort((a, b) => a.part - b.part).map(({ total }) => total);
}

async function union<Row>(db: Db, parts: SQL[]): Promise<Row[]> {
  if (parts.length === 0) return [];
  const wrapped = parts.length > 1 ? parts.map((part) => sql`(${part})`) : parts;
  const [rows] = await db.execute(sql.join(wrapped, sql` union all `));
  return rows as unknown as Row[];
}

/** With an `end`, it walks the order's index as far as that. */
function listStatement(list: FilteredList, end?: Position): SQL {
  const { criteria, after, limit } = list;
  const rank = rankOf(list);
  const filter = end
    ? and(matching({ typeId: criteria.typeId }), shopByShop(matching(criteria)))
    : matching(criteria);
  const where = and(filter, after && following(rank, after), end && upTo(rank, end));
  return sql`${rank ?? 0} as \`rank\`, ${shops.id}
    from ${shops} ${forcing(end ? indexOfOrder(list) : indexFor(list))} ${whereClause(where)}
    order by ${rank ? sql`\`rank\`, ` : undefined}${shops.id} limit ${limit}`;
}

/** Selects the place at which the walk gives up. A shorter list has none, and is quick either way. */
function endOfWalk(list: FilteredList): SQL | undefined {
  const { typeId, tag, tags, hasVouchers, near, within, name, text } = list.criteria;
  if ((tag ?? tags ?? hasVouchers) === undefined || (near ?? within ?? name ?? text))
    return undefined;
  return sql`${listStatement({ ...list, criteria: { typeId }, limit: 1 })} offset ${WALK_LENGTH}`;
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

function rankOf({ criteria, order }: FilteredList): SQLWrapper | undefined {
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

function upTo(rank: SQLWrapper | undefined, end: Position): SQL {
  const earlierId = lte(shops.id, end.id);
  return rank
    ? sql`(${rank} < ${end.rank} or (${rank} = ${end.rank} and ${earlierId}))`
    : earlierId;
}

/** The index to force, where the same one is always the best. Otherwise the planner chooses. */
function indexFor(list: FilteredList): string | undefined {
  const { criteria, order } = list;
  if (criteria.near || order === 'NEAREST') return 'by_location';
  return isCommon(criteria) && !criteria.featured ? indexOfOrder(list) : undefined;
}

function indexOfOrder({ criteria, order }: FilteredList): string | undefined {
  return ORDERINGS[order][criteria.typeId === undefined ? 'index' : 'typeIndex'];
}

function forcing(index: string | undefined): SQL | undefined {
  return index === undefined ? undefined : sql.raw(`force index (${index})`);
}
