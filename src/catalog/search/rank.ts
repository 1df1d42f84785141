/**
 * Puts the shops that a search found in order, by giving each a rank: the lower, the better. A rank
 * is first the shop's relevance, which only its terms decide, and then its standing, which changes
 * with every sale.
 */
import type { Position } from '../lists/orders.ts';
import type { Shop } from '../shops/model.ts';
import { distanceMeters, type Point } from '../values/geography.ts';
import { hasPrefix } from './match.ts';
import { INEXACT, MAX_WORDS, type Query, type QueryWord } from './query.ts';
import { isOfName, isWholeName, type Terms, wholeNameTerm } from './terms.ts';
import { ARTICLE } from './text/spellings.ts';

/** What decides between shops that match equally well. */
export type Standing = Pick<Shop, 'id' | 'sold' | 'commentCount' | 'score' | 'location'>;

export function standingOf({ id, sold, commentCount, score, location }: Shop): Standing {
  return { id, sold, commentCount, score, location };
}

/** Above any other rank, and the highest that a cursor holds. */
export const UNRANKED: number = 10 ** 15 - 1;

/** One criterion of a rank, and the highest value that it tells apart. */
type Digit = readonly [value: number, max: number];

/** How a word was found. */
interface Hit {
  readonly term: string;
  readonly typos: number;
  readonly isOutsideName: boolean;
  readonly isInexact: boolean;
}

/** Further than any two points are apart. */
const NOWHERE_METERS = 21_000_000;
const MAX_POPULARITY = 2 ** 30;

/** @param words The query's words, the rarest first. */
export function relevanceOf(terms: Terms, query: Query, words: readonly QueryWord[]): number {
  if (terms.has(wholeNameTerm(query.whole))) return 0;
  const hits = words.map((word) => hitsOf(word, terms));
  const best = hits.flatMap((ofWord) => ofWord.slice(0, 1));
  const rarest = hits.findIndex((ofWord) => ofWord.length > 0);
  const isWholeNameTyped = isCovered(terms, hits.flat());
  const lacksArticle = query.hasArticle && !terms.has(ARTICLE) && !isWholeNameTyped;
  return combine([
    [words.length - best.length, MAX_WORDS],
    [best.reduce((sum, hit) => sum + hit.typos, 0), 3],
    [best.filter((hit) => hit.isOutsideName).length, 7],
    // Among shops that lack words, those that have the rarest.
    [Math.max(rarest, Number(lacksArticle)), 3],
    [Number(best.some((hit) => hit.isInexact)), 1],
    // 0 is left for the whole name as it is.
    [isWholeNameTyped ? 1 : 2, 2],
  ]);
}

/** The best first. */
function hitsOf(word: QueryWord, terms: Terms): Hit[] {
  const hits: Hit[] = [];
  for (const [term, tier] of terms) {
    const distance =
      word.distances[word.terms.indexOf(term)] ?? (hasPrefix(term, word) ? INEXACT : undefined);
    if (distance === undefined) continue;
    const typos = Math.floor(distance);
    hits.push({ term, typos, isOutsideName: !isOfName(tier), isInexact: distance === INEXACT });
  }
  const cost = (hit: Hit): number =>
    4 * hit.typos + 2 * Number(hit.isOutsideName) + Number(hit.isInexact);
  return hits.sort((a, b) => cost(a) - cost(b));
}

/** Whether the name has no word besides those that were found, and its article. */
function isCovered(terms: Terms, hits: readonly Hit[]): boolean {
  const whole = [...terms.keys()].find(isWholeName) ?? '';
  const isLeft = Array.from(whole.split(''), (_, index) => index > 0);
  for (const term of [...hits.map((hit) => hit.term), ...(terms.has(ARTICLE) ? [ARTICLE] : [])]) {
    if (isWholeName(term)) continue;
    for (let at = whole.indexOf(term); at !== -1; at = whole.indexOf(term, at + 1)) {
      isLeft.fill(false, at, at + term.length);
    }
  }
  return !isLeft.includes(true);
}

export function positionOf(shop: Standing, relevance: number, near: Point | undefined): Position {
  const { id, score, location } = shop;
  const popularity = Math.max(0, Math.min(MAX_POPULARITY, shop.sold + shop.commentCount));
  const standing: Digit[] = near
    ? [
        [location ? Math.round(distanceMeters(near, location)) : NOWHERE_METERS, NOWHERE_METERS],
        [Math.round(100 * Math.log2((MAX_POPULARITY + 1) / (popularity + 1))), 3_000],
      ]
    : [
        [MAX_POPULARITY - popularity, MAX_POPULARITY],
        [score === null ? 51 : Math.max(0, 50 - Math.round(10 * score)), 51],
      ];
  return { id, rank: combine(standing, relevance) };
}

/** One number that sorts as the digits do, the first being the most significant. */
function combine(digits: readonly Digit[], leading = 0): number {
  return digits.reduce((rank, [value, max]) => rank * (max + 1) + Math.min(value, max), leading);
}
