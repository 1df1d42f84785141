/** The statements of a search. Each names its index, so that both servers run it the same way. */
import { and, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type Db, searchTerms, shops } from '../../db/index.ts';
import type { Point } from '../geography.ts';
import { type Criteria, matching } from '../lists/filters.ts';
import { millimetresFrom } from '../lists/location-sql.ts';
import { countWords, hasOtherWords, hasTerm, type Match, type TermSet } from './match.ts';
import type { Candidate } from './rank.ts';
import { POPULARITY_LEVELS } from './terms.ts';

const BY_TERM = sql`${searchTerms} force index (by_term)`;
const WITH_SHOPS = sql`straight_join ${shops} force index (primary)
  on ${shops.id} = ${searchTerms.shopId}`;
const IN_TIER_ORDER = sql`${searchTerms.tier}, ${searchTerms.term}, ${searchTerms.shopId}`;
const POPULARITY = sql`${shops.sold} + ${shops.commentCount}`;
const CANDIDATE = sql`${shops.id}, ${shops.name}, ${shops.typeId} as typeId, ${shops.area},
  ${shops.city}, ${shops.tags}, ${shops.latitude}, ${shops.longitude},
  ${POPULARITY} as popularity, ${shops.scoreRank} as scoreRank`;

export interface Frequency {
  /** How many rows the terms have, up to the limit. */
  readonly count: number;
  /** How far down in popularity the count went. At the limit, it tells the rarer of two words. */
  readonly depth: number;
}

export function selectFrequencies(
  db: Db,
  sets: readonly TermSet[],
  limit: number,
): Promise<Frequency[]> {
  return oneRowEach(
    db,
    sets.map(
      (set) => sql`count(*) as count, max(tier) % ${POPULARITY_LEVELS} as depth from (
        select ${searchTerms.tier} from ${BY_TERM} where ${hasTerm(set)}
        order by ${searchTerms.tier} limit ${limit}) counted`,
    ),
  );
}

/** How many shops meet the criteria, up to the limit. */
export async function selectCount(db: Db, criteria: Criteria, limit: number): Promise<number> {
  const [row] = await select<{ count: number }>(
    db,
    sql`select count(*) as count from (
      select 1 from ${shops} where ${matching(criteria)} limit ${limit}) counted`,
  );
  return row?.count ?? 0;
}

/** The most words that any of the first `limit` shops with a term from `start` has. */
export async function selectMostWords(
  db: Db,
  start: TermSet,
  sets: readonly TermSet[],
  criteria: Criteria,
  limit: number,
): Promise<number> {
  const filter = matching(criteria);
  const [row] = await select<{ most: number | null }>(
    db,
    sql`select max(${countWords(sql`tried.shop_id`, sets)}) as most from (
      select ${searchTerms.shopId} from ${BY_TERM} ${filter && WITH_SHOPS}
      where ${and(hasTerm(start), filter)} order by ${IN_TIER_ORDER} limit ${limit}) tried`,
  );
  return Number(row?.most ?? 0);
}

export interface Wanted {
  readonly match: Match;
  readonly criteria: Criteria;
  /** The ids of shops that were found before. */
  readonly except: readonly number[];
  /** Take the nearest. That reads all matches; otherwise reading stops at the limit. */
  readonly near: Point | undefined;
  readonly limit: number;
}

/** Starts from the rows of some terms. A shop that has several of them comes several times. */
export function selectByTerms(db: Db, start: TermSet, wanted: Wanted): Promise<Candidate[]> {
  const { match, criteria, except, near, limit } = wanted;
  const { shopId } = searchTerms;
  const where = and(
    hasTerm(start),
    isNotAmong(shopId, except),
    hasOtherWords(shopId, match),
    matching(criteria),
  );
  return select(
    db,
    sql`select ${CANDIDATE} from ${BY_TERM} ${WITH_SHOPS} where ${where}
      order by ${near ? nearestFirst(near) : IN_TIER_ORDER} limit ${limit}`,
  );
}

/** Starts from the shops that meet the criteria, and reads all of them. */
export function selectByCriteria(db: Db, wanted: Wanted): Promise<Candidate[]> {
  const { match, criteria, except, near, limit } = wanted;
  const where = and(
    matching(criteria),
    isNotAmong(shops.id, except),
    sql`${countWords(shops.id, match.sets)} >= ${match.least}`,
  );
  return select(
    db,
    sql`select ${CANDIDATE} from ${shops} where ${where}
      order by ${near ? nearestFirst(near) : sql`popularity desc, ${shops.id}`} limit ${limit}`,
  );
}

function nearestFirst(point: Point): SQL {
  return sql`coalesce(${millimetresFrom(point)}, 1e12), ${shops.id}`;
}

/** Adding 0 keeps the planner from taking the list for ranges of an index. */
function isNotAmong(id: SQLWrapper, ids: readonly number[]): SQL | undefined {
  return ids.length === 0 ? undefined : sql`${id} + 0 not in (${sql.raw(ids.join())})`;
}

async function oneRowEach<Row>(db: Db, selects: readonly SQL[]): Promise<Row[]> {
  const parts = selects.map((rest, part) => sql`select ${part} as part, ${rest}`);
  const rows = await select<Row & { part: number }>(db, sql.join(parts, sql` union all `));
  return rows.sort((a, b) => a.part - b.part);
}

async function select<Row>(db: Db, statement: SQL): Promise<Row[]> {
  const [rows] = await db.execute(statement);
  return rows as unknown as Row[];
}
