/** Puts the shops that a search found in order, by giving each a rank: the lower, the better. */
import { distanceMeters, type Point } from '../values/geography.ts';
import { MAX_WORDS, type Query, startsWith, type Word } from './query.ts';
import { otherTexts, type Searchable, typeTerm } from './terms.ts';
import { readWords } from './words.ts';

export interface Candidate extends Searchable {
  readonly id: number;
  readonly latitude: number | null;
  readonly longitude: number | null;
  /** Sales plus comments. */
  readonly popularity: number;
  /** From -50 for the best score, to 1 for none. */
  readonly scoreRank: number;
}

/** One criterion of a rank, and the highest value that it tells apart. */
type Digit = readonly [value: number, max: number];

/** How a word was found. */
interface Hit {
  readonly typos: number;
  readonly outsideName: boolean;
  readonly unfinished: boolean;
}

/** Further than any two points are apart. */
const NOWHERE_METERS = 21_000_000;
const MAX_POPULARITY = 2 ** 30;

/**
 * @param words The query's words, the rarest first.
 * @returns A whole number of at most 15 digits, as a cursor holds it.
 */
export function ranker(
  query: Query,
  words: readonly Word[],
  near: Point | undefined,
): (shop: Candidate) => number {
  // Most shops share their area, city and tags with others.
  const termsByText = new Map<string, string[]>();
  const termsOfText = (text: string): string[] => {
    let terms = termsByText.get(text);
    if (!terms) {
      const { words, aliases } = readWords(text);
      terms = [...words, ...aliases];
      termsByText.set(text, terms);
    }
    return terms;
  };

  function relevance(shop: Candidate): Digit[] {
    const name = readWords(shop.name);
    if (name.whole === query.whole) return [];
    const inName = [...name.words, ...name.aliases];
    let elsewhere: string[] | undefined;

    const hits = words.map((word) => {
      const hit = findWord(word, inName, false);
      if (hit?.typos === 0) return hit;
      elsewhere ??= otherTexts(shop)
        .flatMap(termsOfText)
        .concat(shop.typeId === null ? [] : typeTerm(shop.typeId));
      const other = findWord(word, elsewhere, true);
      return other && (!hit || other.typos < hit.typos) ? other : hit;
    });
    const found = hits.filter((hit) => hit !== undefined);
    const isCovered = name.words.every((term) =>
      words.some((word) => findWord(word, [term], false)),
    );
    return [
      [words.length - found.length, MAX_WORDS],
      [found.reduce((sum, hit) => sum + hit.typos, 0), 3],
      [found.filter((hit) => hit.outsideName).length, 7],
      // Among shops that lack words, those that have the rarest.
      [Math.max(0, hits.findIndex(Boolean)), 3],
      [Number(found.some((hit) => hit.unfinished)), 1],
      // The name has no word besides those of the query. 0 is left for the whole name as it is.
      [isCovered ? 1 : 2, 2],
    ];
  }

  return (shop) => combine([...relevance(shop), ...standing(shop, near)]);
}

function findWord(word: Word, terms: readonly string[], outsideName: boolean): Hit | undefined {
  let typos = Number.POSITIVE_INFINITY;
  for (const term of terms) typos = Math.min(typos, word.terms.get(term) ?? typos);
  if (typos > 0 && terms.some((term) => startsWith(term, word))) {
    return { typos: 0, outsideName, unfinished: true };
  }
  return Number.isFinite(typos) ? { typos, outsideName, unfinished: false } : undefined;
}

/** What decides between shops that match equally well. */
function standing(shop: Candidate, near: Point | undefined): Digit[] {
  const { latitude, longitude, scoreRank } = shop;
  const popularity = Math.max(0, Math.min(MAX_POPULARITY, shop.popularity));
  if (!near) {
    return [
      [MAX_POPULARITY - popularity, MAX_POPULARITY],
      [Math.max(0, 50 + scoreRank), 51],
    ];
  }
  const isLocated = latitude !== null && longitude !== null;
  const meters = isLocated ? distanceMeters(near, { latitude, longitude }) : NOWHERE_METERS;
  return [
    [Math.round(meters), NOWHERE_METERS],
    [Math.round(100 * Math.log2((MAX_POPULARITY + 1) / (popularity + 1))), 3_000],
  ];
}

/** One number that sorts as the digits do, the first being the most significant. */
function combine(digits: readonly Digit[]): number {
  return digits.reduce((rank, [value, max]) => rank * (max + 1) + Math.min(value, max), 0);
}
