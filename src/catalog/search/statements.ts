/** The statements of a search. Each names its index, so that both servers run it the same way. */
import { and, type SQL, sql } from 'drizzle-orm';
import { type Db, POPULARITY_LEVEL } from '../../db/index.ts';
import { type Criteria, matching } from '../lists/filters.ts';
import { millimetresFrom } from '../lists/location-sql.ts';
import type { Point } from '../values/geography.ts';
import {
  countWords,
  hasTerm,
  hasWords,
  isAmongThoseWith,
  type TermMatch,
  type TermSet,
} from './match.ts';
import type { Standing } from './rank.ts';
import type { Terms } from './terms.ts';

const { raw } = sql;
const BY_TERM = 'search_terms force index (by_term)';
const SHOP_ID = 'search_terms.shop_id';
const SHOP = `shops force index (primary) on shops.id = ${SHOP_ID}`;
const IN_TIER_ORDER = `tier, term, ${SHOP_ID}`;

export function isFiltered(criteria: Criteria): boolean {
  return Object.values(criteria).some((value) => value !== undefined);
}

/** How many rows each set has, up to the limit. */
export async function selectFrequencies(
  db: Db,
  sets: readonly TermSet[],
  limit: number,
): Promise<number[]> {
  const counts = sets.map(
    (set, index) => `(select count(*) from (
      select 1 from ${BY_TERM} where ${hasTerm(set)} limit ${limit}) counted) as word${index}`,
  );
  const [row] = await select<Record<string, number>>(db, raw(`select ${counts}`));
  return Object.values(row ?? {});
}

/** How many shops meet the criteria, up to the limit. */
export async function selectCount(db: Db, criteria: Criteria, limit: number): Promise<number> {
  const [row] = await select<{ count: number }>(
    db,
    sql`select count(*) as count from (
      select 1 from shops where ${matching(criteria)} limit ${limit}) counted`,
  );
  return row?.count ?? 0;
}

/** The most words that any of the first `limit` shops with a term from `start` has. */
export async function selectMostWords(
  db: Db,
  start: TermSet,
  sets: readonly TermSet[],
  limit: number,
): Promise<number> {
  const [row] = await select<{ most: number | null }>(
    db,
    raw(`select max(${countWords('tried.shop_id', sets)}) as most from (
      select shop_id from ${BY_TERM} where ${hasTerm(start)}
      order by ${IN_TIER_ORDER} limit ${limit}) tried`),
  );
  return Number(row?.most ?? 0);
}

export interface Wanted {
  /** What is left to test of a shop. */
  readonly match: TermMatch;
  /** A word besides, that few enough shops have to list them all. */
  readonly listed?: TermSet | undefined;
  readonly criteria: Criteria;
  /** The ids of shops that were found before. */
  readonly except: readonly number[];
  /** Take the nearest. That reads all matches; otherwise reading stops at the limit. */
  readonly near: Point | undefined;
  readonly limit: number;
}

export interface Picked {
  readonly id: number;
  /** From `near`, if that is given and the shop has a location. */
  readonly millimetres: number | null;
}

/** Starts from the rows of some terms. A shop that has several of them comes several times. */
export function selectByTerms(db: Db, start: TermSet, wanted: Wanted): Promise<Picked[]> {
  const { listed, criteria, near } = wanted;
  // Without a filter, which shops are taken must not depend on whether their rows are there.
  const forDistance = near ? `left join ${SHOP}` : '';
  const from = `${BY_TERM} ${isFiltered(criteria) ? `straight_join ${SHOP}` : forDistance}`;
  const where = `${hasTerm(start)} and ${listed ? isAmongThoseWith(SHOP_ID, listed) : 'true'}`;
  return pick(db, SHOP_ID, `${from} where ${where}`, IN_TIER_ORDER, wanted);
}

/** Starts from the shops that meet the criteria, and reads all of them. */
export function selectByCriteria(db: Db, wanted: Wanted): Promise<Picked[]> {
  return pick(db, 'shops.id', 'shops where true', `${POPULARITY_LEVEL} desc, id`, wanted);
}

function pick(db: Db, id: string, from: string, order: string, wanted: Wanted): Promise<Picked[]> {
  const { match, criteria, except, near, limit } = wanted;
  // Adding 0 keeps the planner from taking the list for ranges of an index.
  const isNew = except.length > 0 ? raw(`${id} + 0 not in (${except})`) : undefined;
  return select(
    db,
    sql`select ${raw(id)} as id, ${near ? millimetresFrom(near) : null} as millimetres
      from ${raw(from)} and ${and(isNew, matching(criteria), raw(hasWords(id, match)))}
      order by ${raw(near ? 'millimetres is null, millimetres, id' : order)} limit ${limit}`,
  );
}

/** The stored terms of those shops that have any. One row for each shop is quicker to read. */
export async function selectTerms(db: Db, ids: readonly number[]): Promise<Map<number, Terms>> {
  if (ids.length === 0) return new Map();
  const rows = await select<{ id: number; terms: Buffer }>(
    db,
    raw(`select /*+ SET_VAR(group_concat_max_len = 1048576) */
      shop_id as id, group_concat(term, ' ', tier) as terms
      from search_terms force index (primary) where shop_id in (${ids}) group by shop_id`),
  );
  const read = (entry: string): [string, number] => {
    const [term, tier] = entry.split(' ');
    return [term as string, Number(tier)];
  };
  return new Map(rows.map(({ id, terms }) => [id, new Map(String(terms).split(',').map(read))]));
}

export async function selectStandings(db: Db, criteria: Criteria): Promise<Standing[]> {
  type Row = Omit<Standing, 'location'> & { latitude: number | null; longitude: number | null };
  const rows = await select<Row>(
    db,
    sql`select id, sold, comment_count as commentCount, score + 0e0 as score, latitude, longitude
      from shops force index (primary) where ${matching(criteria)}`,
  );
  return rows.map(({ latitude, longitude, ...shop }) => ({
    ...shop,
    location: latitude === null || longitude === null ? null : { latitude, longitude },
  }));
}

export async function select<Row>(db: Db, statement: SQL): Promise<Row[]> {
  const [rows] = await db.execute(statement);
  return rows as unknown as Row[];
}
