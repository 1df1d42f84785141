/**
 * Runs a search: corrects its words, finds the rarest, takes a bounded number of the shops that have
 * it and the other words, and ranks those. If more shops match than are taken, those that would rank
 * best are taken first, so the work hardly grows with the catalog.
 */
import type { Db } from '../../db/index.ts';
import type { Criteria } from '../lists/filters.ts';
import type { Ranking } from '../lists/search.ts';
import type { Point } from '../values/geography.ts';
import type { Match, TermSet } from './match.ts';
import { expandWord, type Query, type TypeWords, type Word } from './query.ts';
import { type Candidate, ranker } from './rank.ts';
import {
  selectByCriteria,
  selectByTerms,
  selectCount,
  selectFrequencies,
  selectMostWords,
  type Wanted,
} from './statements.ts';
import { wholeNameTerm } from './terms.ts';
import { selectSimilarStarts, selectSimilarWords } from './typos.ts';

/** How many shops a search ranks, and so how many it can page through. */
export const MAX_RANKED = 200;
/** Reading this many rows takes milliseconds. */
const FEW_ROWS = 2_000;
/** Counts that choose a plan stop here at the latest. */
const MANY_ROWS = 30_000;
/** For a common word, the circle around `near` in which every shop is tried. */
const NEARBY_RADII_METERS = [100, 300, 1_000, 3_000, 10_000, 30_000, 100_000];

export interface TextSearch {
  readonly query: Query;
  readonly types: TypeWords;
  readonly criteria: Criteria;
  readonly near: Point | undefined;
}

export interface Found extends Ranking {
  readonly match: Match;
  /** Whether the ranking holds every shop that matches. */
  readonly isComplete: boolean;
}

/** With the number of its rows, which were counted up to `limit`. */
type CountedWord = Word & { readonly count: number; readonly limit: number };

export async function findShops(db: Db, search: TextSearch): Promise<Found> {
  const words = await lookUpWords(db, search);
  const sets = words.map(termSetOf);
  let least = words.length;
  let candidates = least === 0 ? [] : await collect(db, search, words, least);
  if (candidates.length === 0 && least > 1) {
    least = await mostWords(db, sets, search.criteria);
    candidates = await collect(db, search, words, least);
  }

  const rankOf = ranker(search.query, words, search.near);
  const best = candidates
    .map((shop) => ({ id: shop.id, rank: rankOf(shop) }))
    .sort((a, b) => a.rank - b.rank || a.id - b.id)
    .slice(0, MAX_RANKED);
  return {
    ids: best.map(({ id }) => id),
    ranks: best.map(({ rank }) => rank),
    match: { sets, least },
    isComplete: best.length < MAX_RANKED,
  };
}

/** The words that some shop has, the rarest first. */
async function lookUpWords(db: Db, { query, types }: TextSearch): Promise<CountedWord[]> {
  if (query.words.length === 0) return [];
  const count = (words: Word[]): Promise<CountedWord[]> => counted(db, words, MAX_RANKED);
  const similar = await selectSimilarWords(
    db,
    query.words.map(({ text }) => text),
  );
  const words = await count(query.words.map((word) => expandWord(query, word, types, similar)));

  // Many words start much like any other, so look for those only when nothing else will do.
  const last = words.at(-1) as CountedWord;
  if (last.unfinished && last.count === 0) {
    const starts = await selectSimilarStarts(db, last.text);
    words.splice(-1, 1, ...(await count([expandWord(query, last, types, starts, true)])));
  }
  return words.filter((word) => word.count > 0).sort(rarestFirst);
}

async function counted(db: Db, words: readonly Word[], limit: number): Promise<CountedWord[]> {
  const counts = await selectFrequencies(db, words.map(termSetOf), limit);
  return words.map((word, index) => ({ ...word, count: counts[index] as number, limit }));
}

function rarestFirst(a: CountedWord, b: CountedWord): number {
  return a.count - b.count;
}

function termSetOf({ terms, text, unfinished }: Word): TermSet {
  return { terms: [...terms.keys()], prefix: unfinished ? text : undefined };
}

/** How many of the words the best shop has, given that none has all. */
async function mostWords(db: Db, sets: readonly TermSet[], criteria: Criteria): Promise<number> {
  let most = 1;
  const limit = Math.ceil(FEW_ROWS / sets.length);
  // A shop that lacks the `tried` rarest words has at most all of the others.
  for (let tried = 0; most < sets.length - Math.max(1, tried); tried++) {
    most = Math.max(most, await selectMostWords(db, sets[tried] as TermSet, sets, criteria, limit));
  }
  return most;
}

/** All shops that have `least` of the words, or else `MAX_RANKED` or more of the best. */
async function collect(
  db: Db,
  { query, criteria, near }: TextSearch,
  words: readonly CountedWord[],
  least: number,
): Promise<Candidate[]> {
  const match = { sets: words.map(termSetOf), least };
  const wholeTerm = wholeNameTerm(query.whole);
  const wholeName = { terms: [wholeTerm] };
  const found = new Map<number, Candidate>();
  const take = async (select: (wanted: Wanted) => Promise<Candidate[]>): Promise<void> => {
    while (found.size < MAX_RANKED) {
      // A little more than is missing, since a shop can come twice.
      const limit = MAX_RANKED - found.size + 20;
      const shops = await select({ match, criteria, except: [...found.keys()], near, limit });
      for (const shop of shops) found.set(shop.id, shop);
      if (shops.length < limit) return;
    }
  };

  const isNarrowed = near !== undefined || Object.keys(criteria).length > 0;
  const limits = least > 1 ? [FEW_ROWS, MANY_ROWS] : isNarrowed ? [FEW_ROWS] : [];

  // Each round takes the shops that have one word, so those that are left lack it.
  for (let left = [...words]; left.length >= least && found.size < MAX_RANKED; ) {
    // Count further only while every word reaches the limit, and only as far as the plan needs.
    for (const limit of limits) {
      if (left.some((word) => word.count < word.limit || word.limit >= limit)) continue;
      left = (await counted(db, left, limit)).sort(rarestFirst);
    }
    const word = left.shift() as CountedWord;
    const others = whatElse(word, left, least);
    const takeByTerms = (start: TermSet, from: Point | undefined): Promise<void> =>
      take((wanted) => selectByTerms(db, start, { ...wanted, ...others, near: from }));

    if (word.count < MAX_RANKED) {
      await takeByTerms(termSetOf(word), undefined);
      continue;
    }
    if (await leavesFewer(db, criteria, Math.min(word.count, FEW_ROWS))) {
      await take((wanted) =>
        selectByCriteria(db, { ...wanted, match: { sets: [wholeName], least: 1 } }),
      );
      await take((wanted) => selectByCriteria(db, wanted));
      break;
    }
    // Sorting a common word's shops by distance would read them all. Instead, all shops close by
    // are tried, besides the most popular from anywhere.
    const isCommon = word.count >= FEW_ROWS;
    for (const start of [wholeName, ...fromBestToWorst(word, wholeTerm)]) {
      await takeByTerms(start, isCommon && start !== wholeName ? undefined : near);
    }
    if (near && isCommon && found.size >= MAX_RANKED) {
      const nearby = { ...criteria, near: await circleAround(db, near) };
      const wanted = { match, criteria: nearby, except: [], near, limit: MAX_RANKED };
      for (const shop of await selectByCriteria(db, wanted)) found.set(shop.id, shop);
    }
  }
  return [...found.values()];
}

/** How to test a shop that has `word` for the other words, which come rarest first. */
function whatElse(
  word: CountedWord,
  others: readonly CountedWord[],
  least: number,
): Pick<Wanted, 'match' | 'listed'> {
  const sets = others.map(termSetOf);
  const needsAll = sets.length > 0 && sets.length === least - 1;
  return needsAll && word.count >= FEW_ROWS && (others[0] as CountedWord).count < MANY_ROWS
    ? { listed: sets[0], match: { sets: sets.slice(1), least: least - 2 } }
    : { match: { sets, least: least - 1 } };
}

/** The word itself, then what else matches without a typo, then its corrections. */
function fromBestToWorst(word: Word, wholeName: string): TermSet[] {
  const exact = [word.text, ...word.joined];
  const others = [...word.terms].filter(([term]) => ![...exact, wholeName].includes(term));
  const withTypos = (wanted: boolean): string[] =>
    others.filter(([, typos]) => typos > 0 === wanted).map(([term]) => term);
  return [
    { terms: exact },
    { terms: withTypos(false), prefix: termSetOf(word).prefix },
    { terms: withTypos(true) },
  ].filter(({ terms, prefix }: TermSet) => terms.length > 0 || prefix !== undefined);
}

/** Whether the filters that have an index leave fewer shops than `count`. */
async function leavesFewer(db: Db, criteria: Criteria, count: number): Promise<boolean> {
  const { typeId, typeIds, featured, area, city, tag, within } = criteria;
  const indexed = { typeId, typeIds, featured, area, city, tag, within };
  if (Object.values(indexed).every((value) => value === undefined)) return false;
  return (await selectCount(db, indexed, count)) < count;
}

/** The widest circle that holds few shops. */
async function circleAround(db: Db, center: Point): Promise<Criteria['near']> {
  let widest: Criteria['near'];
  for (const radiusMeters of NEARBY_RADII_METERS) {
    const near = { center, radiusMeters };
    if (widest && (await selectCount(db, { near }, FEW_ROWS)) >= FEW_ROWS) break;
    widest = near;
  }
  return widest;
}
