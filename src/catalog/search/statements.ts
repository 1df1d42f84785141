/** The statements of a search. Each names its index, so that both servers run it the same way. */
import { and, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type Db, searchTerms, shops } from '../../db/index.ts';
import { type Criteria, matching } from '../lists/filters.ts';
import { millimetresFrom } from '../lists/location-sql.ts';
import type { Point } from '../values/geography.ts';
import {
  countWords,
  hasTerm,
  hasWords,
  isAmongThoseWith,
  type Match,
  type TermSet,
} from './match.ts';
import type { Candidate } from './rank.ts';

const BY_TERM = sql`${searchTerms} force index (by_term)`;
const WITH_SHOPS = sql`straight_join ${shops} force index (primary)
  on ${shops.id} = ${searchTerms.shopId}`;
const IN_TIER_ORDER = sql`${searchTerms.tier}, ${searchTerms.term}, ${searchTerms.shopId}`;
const POPULARITY = sql`${shops.sold} + ${shops.commentCount}`;
const CANDIDATE = sql`${shops.id}, ${shops.name}, ${shops.typeId} as typeId, ${shops.area},
  ${shops.city}, ${shops.tags}, ${shops.latitude}, ${shops.longitude},
  ${POPULARITY} as popularity, ${shops.scoreRank} as scoreRank`;

/** How many rows each set has, up to the limit. */
export async function selectFrequencies(
  db: Db,
  sets: readonly TermSet[],
  limit: number,
): Promise<number[]> {
  const counts = sets.map(
    (set) => sql`(select count(*) from (
      select 1 from ${BY_TERM} where ${hasTerm(set)} limit ${limit}) counted)`,
  );
  const columns = counts.map((count, index) => sql`${count} as ${sql.raw(`word${index}`)}`);
  const [row] = await select<Record<string, number>>(db, sql`select ${sql.join(columns, sql`, `)}`);
  return Object.values(row ?? {});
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
  /** What is left to test of a shop. */
  readonly match: Match;
  /** A word besides, that few enough shops have to list them all. */
  readonly listed?: TermSet | undefined;
  readonly criteria: Criteria;
  /** The ids of shops that were found before. */
  readonly except: readonly number[];
  /** Take the nearest. That reads all matches; otherwise reading stops at the limit. */
  readonly near: Point | undefined;
  readonly limit: number;
}

/** Starts from the rows of some terms. A shop that has several of them comes several times. */
export function selectByTerms(db: Db, start: TermSet, wanted: Wanted): Promise<Candidate[]> {
  const { match, listed, criteria, except, near, limit } = wanted;
  const { shopId } = searchTerms;
  const where = and(
    hasTerm(start),
    isNotAmong(shopId, except),
    listed && isAmongThoseWith(shopId, listed),
    hasWords(shopId, match),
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
  const where = and(matching(criteria), isNotAmong(shops.id, except), hasWords(shops.id, match));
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

async function select<Row>(db: Db, statement: SQL): Promise<Row[]> {
  const [rows] = await db.execute(statement);
  return rows as unknown as Row[];
}
