/**
 * Cuts text into words. The same function reads a shop's fields and a query, so that the two agree.
 *
 * Stored terms depend on this. A change needs a migration that sets `shops.derived_from` to null.
 */
import { maxLengthOf, searchTerms } from '../../db/index.ts';
import { fold } from './fold.ts';

export interface Words {
  /** In order. A script without spaces gives each pair of neighbouring characters. */
  readonly words: readonly string[];
  /** What else someone may type for them: `walmart` for "Wal-Mart", `joe` for "Joe's". */
  readonly aliases: readonly string[];
  /** All of the text, without anything between its words. */
  readonly whole: string;
}

/** Leaves room for the sign that marks a whole name. */
const MAX_WORD_LENGTH = maxLengthOf(searchTerms.term) - 1;

/** Korean has spaces, but the names of shops seldom use them. */
const UNSPACED_SCRIPTS = [
  'Han',
  'Hiragana',
  'Katakana',
  'Hangul',
  'Thai',
  'Lao',
  'Khmer',
  'Myanmar',
]
  .map((script) => `\\p{Script_Extensions=${script}}`)
  .join('');
const UNSPACED = `(?:(?=[\\p{L}\\p{M}\\p{Nl}])[${UNSPACED_SCRIPTS}])`;
const LETTERS = `(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}])+`;
const JOINERS = /[-‐.]/;

/** A run without spaces, or letters that may have joiners between them, or a sign. */
const TOKEN = new RegExp(
  `(${UNSPACED}+)|${LETTERS}(?:(?:'|${JOINERS.source})${LETTERS})*|&|(?![©®])\\p{Extended_Pictographic}`,
  'gu',
);
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');

export function readWords(text: string): Words {
  const words: string[] = [];
  const aliases: string[] = [];
  let whole = '';
  let endOfLastRun: string | undefined;

  for (const [token, run] of fold(text).matchAll(TOKEN)) {
    if (run) {
      const characters = [...run];
      words.push(...(characters.length === 1 ? characters : pairsOf(characters)));
      // The reader may leave out the break between two runs.
      if (endOfLastRun) aliases.push(endOfLastRun + characters[0]);
      endOfLastRun = characters.at(-1) as string;
      // One character is found as the start of a pair, and the last one starts none.
      aliases.push(endOfLastRun);
      whole += run;
    } else {
      const parts = token === '&' ? ['and'] : token.replaceAll("'", '').split(JOINERS);
      words.push(...parts);
      if (parts.length > 1) aliases.push(...pairsOf(parts), parts.join(''));
      if (token.includes("'")) aliases.push(...aroundApostrophes(token));
      endOfLastRun = undefined;
      whole += parts.join('');
    }
  }
  return { words: words.map(shorten), aliases: aliases.map(shorten), whole: shorten(whole) };
}

export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}

function pairsOf(items: readonly string[]): string[] {
  return items.slice(1).map((item, index) => items[index] + item);
}

function aroundApostrophes(token: string): string[] {
  return token
    .split(JOINERS)
    .flatMap((part) => part.split("'"))
    .filter((piece) => piece.length > 1);
}

function shorten(word: string): string {
  return word.length <= MAX_WORD_LENGTH ? word : [...word].slice(0, MAX_WORD_LENGTH).join('');
}
