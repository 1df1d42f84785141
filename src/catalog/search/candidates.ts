/**
 * Picks the matches that are worth ranking, starting from the rarest word. If more shops match than
 * are taken, those that would rank best are taken first, so the work hardly grows with the catalog.
 */
import type { Db } from '../../db/index.ts';
import type { Criteria } from '../lists/filters.ts';
import type { Point } from '../values/geography.ts';
import type { TermSet } from './match.ts';
import { INEXACT, type Query, type QueryWord } from './query.ts';
import { relevanceOf } from './rank.ts';
import {
  isFiltered,
  type Picked,
  selectByCriteria,
  selectByTerms,
  selectCount,
  selectFrequencies,
  selectTerms,
  type Wanted,
} from './statements.ts';
import { isWholeName, isWord } from './terms.ts';

/** A search ranks at least this many of its matches. */
export const MAX_RANKED = 200;
/** Reading this many rows takes milliseconds. */
export const FEW_ROWS = 2_000;
/** Counts that choose a plan stop here at the latest. */
const MANY_ROWS = 30_000;
/** For a common word, the circle around `near` in which every shop is tried. */
const NEARBY_RADII_METERS = [100, 300, 1_000, 3_000, 10_000, 30_000, 100_000];

/** With the number of its rows, which were counted up to `limit`. */
export type CountedWord = QueryWord & { readonly count: number; readonly limit: number };

export interface CandidateSearch {
  readonly query: Query;
  /** The rarest first. */
  readonly words: readonly CountedWord[];
  readonly least: number;
  readonly criteria: Criteria;
  readonly near?: Point | undefined;
}

export interface Candidates {
  /** In ascending order. */
  readonly ids: readonly number[];
  readonly relevances: readonly number[];
  /** Where a shop is decided whether it was picked only up to this far from `near`. */
  readonly reachMeters: number;
}

/** Half of the way round the Earth. */
const ANYWHERE_METERS = 20_100_000;

export async function pickCandidates(db: Db, search: CandidateSearch): Promise<Candidates> {
  const { ids, reachMeters } = await pick(db, search);
  const terms = await selectTerms(db, ids);
  const { query, words } = search;
  return {
    ids: ids.sort((a, b) => a - b),
    relevances: ids.map((id) => relevanceOf(terms.get(id) ?? new Map(), query, words)),
    reachMeters,
  };
}

export function isComplete({ ids }: Candidates): boolean {
  return ids.length < MAX_RANKED;
}

export async function counted(
  db: Db,
  words: readonly QueryWord[],
  limit: number,
): Promise<CountedWord[]> {
  const counts = words.length > 0 ? await selectFrequencies(db, words, limit) : [];
  return words.map((word, index) => ({ ...word, count: counts[index] as number, limit }));
}

export function rarestFirst(a: { count: number }, b: { count: number }): number {
  return a.count - b.count;
}

/** All shops that have `least` of the words, or else `MAX_RANKED` or more of the best. */
async function pick(
  db: Db,
  { words, least, criteria, near }: CandidateSearch,
): Promise<{ ids: number[]; reachMeters: number }> {
  const match = { sets: words, least };
  const wholeName = { terms: words[0]?.terms.filter(isWholeName) ?? [], prefixes: [] };
  const found = new Set<number>();
  let reachMeters = 0;
  const take = async (
    from: Point | undefined,
    select: (wanted: Wanted) => Promise<Picked[]>,
  ): Promise<void> => {
    while (found.size < MAX_RANKED) {
      // A little more than is missing, since a shop can come twice.
      const limit = MAX_RANKED - found.size + 20;
      const shops = await select({ match, criteria, except: [...found], near: from, limit });
      for (const { id } of shops) found.add(id);
      if (shops.length < limit) return;
      const furthest = (shops.at(-1)?.millimetres ?? 1_000 * ANYWHERE_METERS) / 1_000;
      if (from) reachMeters = Math.max(reachMeters, furthest + 1);
    }
  };

  const isNarrowed = near !== undefined || isFiltered(criteria);
  const limits = least > 1 ? [FEW_ROWS, MANY_ROWS] : isNarrowed ? [FEW_ROWS] : [];

  // Each round takes the shops that have one word, so those that are left lack it.
  for (let left = [...words]; left.length >= Math.max(1, least) && found.size < MAX_RANKED; ) {
    // Count further only while every word reaches the limit, and only as far as the plan needs.
    for (const limit of limits) {
      if (left.some((word) => word.count < word.limit || word.limit >= limit)) continue;
      left = (await counted(db, left, limit)).sort(rarestFirst);
    }
    const word = left.shift() as CountedWord;
    const others = whatElse(word, left, least);
    const takeByTerms = (start: TermSet, from: Point | undefined): Promise<void> =>
      take(from, (wanted) => selectByTerms(db, start, { ...wanted, ...others }));

    if (word.count < MAX_RANKED) {
      await takeByTerms(word, undefined);
      continue;
    }
    if (await leavesFewer(db, criteria, Math.min(word.count, FEW_ROWS))) {
      for (const first of [{ sets: [wholeName], least: 1 }, match]) {
        await take(near, (wanted) => selectByCriteria(db, { ...wanted, match: first }));
      }
      break;
    }
    // Sorting a common word's shops by distance would read them all. Instead, all shops close by
    // are tried, besides the most popular from anywhere.
    const isCommon = word.count >= FEW_ROWS;
    await takeByTerms(wholeName, near);
    for (const start of fromBestToWorst(word))
      await takeByTerms(start, isCommon ? undefined : near);
    if (near && isCommon && found.size >= MAX_RANKED) {
      const [radiusMeters, tooWideMeters] = await radiiAround(db, near);
      const nearby = { ...criteria, near: { center: near, radiusMeters } };
      const wanted = { match, criteria: nearby, except: [], near, limit: MAX_RANKED };
      for (const { id } of await selectByCriteria(db, wanted)) found.add(id);
      reachMeters = Math.max(reachMeters, tooWideMeters);
    }
  }
  return { ids: [...found], reachMeters };
}

/** How to test a shop that has `word` for the other words, which come rarest first. */
function whatElse(
  word: CountedWord,
  others: readonly CountedWord[],
  least: number,
): Pick<Wanted, 'match' | 'listed'> {
  const needsAll = others.length > 0 && others.length === least - 1;
  return needsAll && word.count >= FEW_ROWS && (others[0] as CountedWord).count < MANY_ROWS
    ? { listed: others[0], match: { sets: others.slice(1), least: least - 2 } }
    : { match: { sets: others, least: least - 1 } };
}

/** The word itself, then what else matches without a typo, then its corrections. */
function fromBestToWorst({ terms, distances, prefixes }: QueryWord): TermSet[] {
  const stepOf = (term: string, distance: number): number => {
    if (distance > INEXACT) return 2;
    return distance === 0 && isWord(term) ? 0 : 1;
  };
  return [[], prefixes, []]
    .map((prefixes, step) => ({
      prefixes,
      terms: terms.filter(
        (term, index) => !isWholeName(term) && stepOf(term, distances[index] as number) === step,
      ),
    }))
    .filter((set) => set.terms.length > 0 || set.prefixes.length > 0);
}

/** Whether the filters that have an index leave fewer shops than `count`. */
async function leavesFewer(db: Db, criteria: Criteria, count: number): Promise<boolean> {
  const { typeId, typeIds, featured, area, city, tag, tags, within } = criteria;
  const indexed = { typeId, typeIds, featured, area, city, tag, tags, within };
  return isFiltered(indexed) && (await selectCount(db, indexed, count)) < count;
}

/** The radius of the widest circle that holds few shops, and that of the widest that was tried. */
async function radiiAround(db: Db, center: Point): Promise<[number, number]> {
  let widest = NEARBY_RADII_METERS[0] as number;
  for (const radiusMeters of NEARBY_RADII_METERS.slice(1)) {
    const count = await selectCount(db, { near: { center, radiusMeters } }, FEW_ROWS);
    if (count >= FEW_ROWS) return [widest, radiusMeters];
    widest = radiusMeters;
  }
  return [widest, widest];
}
