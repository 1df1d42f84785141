/** Which words a typed word may stand for, though it is not how they are spelt. */
import { isWord } from './terms.ts';
import { MIN_FIRST_PART, mayEndCompound } from './text/spellings.ts';
import { isUnspaced } from './text/words.ts';

const ONE_TYPO_FROM = 5;
export const TWO_TYPOS_FROM = 9;
const SHORTEST_CORRECTED = 3;

/**
 * What a search forgives only when nothing else matches: a typo in the `start` of a longer word, or
 * in a `short` word.
 */
export type Leniency = 'start' | 'short';

export function typosAllowed(length: number): number {
  if (length >= TWO_TYPOS_FROM) return 2;
  return length >= ONE_TYPO_FROM ? 1 : 0;
}

/** Whether the word can be part of a correction. A number with another digit is another number. */
export function isCorrectable(word: string): boolean {
  return word.length >= SHORTEST_CORRECTED && /\p{L}/u.test(word) && !isUnspaced(word);
}

/** Whether `search_words` has the term, if any shop does. */
export function isInVocabulary(term: string): boolean {
  return isWord(term) && isCorrectable(term);
}

export function isShort(word: string): boolean {
  return word.length < ONE_TYPO_FROM && isCorrectable(word);
}

/** As `apotheke` ends "Löwenapotheke". */
export function endsCompound(typed: string, word: string): boolean {
  return (
    word.length >= typed.length + MIN_FIRST_PART && word.endsWith(typed) && mayEndCompound(typed)
  );
}

/**
 * The typos that turn `word` into `typed`, or undefined if they are too many for the longer of the
 * two. A typo is a letter too many, too few or wrong, or a swap of two neighbours.
 */
export function countTypos(typed: string, word: string, leniency?: Leniency): number | undefined {
  const [a, b] = [charactersOf(typed), charactersOf(word)];
  const unfinished = leniency === 'start';
  const allowed = Math.max(
    typosAllowed(unfinished ? a.length : Math.max(a.length, b.length)),
    Number(leniency === 'short'),
  );
  if (!unfinished && Math.abs(a.length - b.length) > allowed) return undefined;

  /** Whether `a` from `i` turns into `b` from `j` with so many typos. Most words fail at once. */
  function fits(i: number, j: number, typos: number): boolean {
    while (i < a.length && a[i] === b[j]) {
      i++;
      j++;
    }
    if (i >= a.length)
      return i === a.length && j <= b.length && (unfinished || b.length - j <= typos);
    if (typos === 0) return false;
    const isSwap = a[i] === b[j + 1] && a[i + 1] === b[j];
    return (
      fits(i + 1, j + 1, typos - 1) ||
      fits(i + 1, j, typos - 1) ||
      fits(i, j + 1, typos - 1) ||
      (isSwap && fits(i + 2, j + 2, typos - 1))
    );
  }
  for (let typos = 0; typos <= allowed; typos++) if (fits(0, 0, typos)) return typos;
  return undefined;
}

const SURROGATE = /[\ud800-\udfff]/;

function charactersOf(text: string): ArrayLike<string> {
  return SURROGATE.test(text) ? [...text] : text;
}
