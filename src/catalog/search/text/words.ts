/**
 * Cuts text into words. The same function reads a shop's fields and a query, so that the two agree.
 *
 * Stored terms depend on all of this folder. A change needs a migration that empties `derived_shops`.
 */
import { disassemble } from 'es-hangul';
import { maxLengthOf, searchTerms } from '../../../db/index.ts';
import { fold } from './fold.ts';
import { otherSpellings, withoutUmlauts } from './spellings.ts';

export interface Words {
  /** In order. A script without spaces gives each pair of neighbouring characters. */
  readonly words: readonly Word[];
  /** What else someone may type for them: `walmart` for "Wal-Mart", `joe` for "Joe's". */
  readonly aliases: readonly string[];
  /** All of the text, without anything between its words. */
  readonly whole: string;
  /** The runs of Chinese characters, unless they are part of Japanese. */
  readonly chinese: readonly string[];
}

export interface Word {
  readonly text: string;
  readonly otherSpellings: readonly string[];
  /** Whether it can be the start of a longer word: always, only at the end of the text, or never. */
  readonly continues: 'always' | 'if last' | 'never';
}

/** Leaves room for the sign that marks a kind of term. */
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
/** Where a word is cut in two. "Studio54" is, and "B2" is not. */
const BREAKS = new RegExp(`${JOINERS.source}|(?<=\\p{L}{3})(?=\\d)|(?<=\\d)(?=\\p{L}{3})`, 'u');
const PIECES = /\d{2,}|[\p{L}\p{M}]{2,}/gu;
const HANGUL = /\p{Script=Hangul}/u;
const KANA = /\p{Script=Hiragana}/u;
const HAN_RUNS = /\p{Script=Han}+/gu;

export function readWords(text: string): Words {
  const words: string[] = [];
  const aliases: string[] = [];
  const chinese: string[] = [];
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
      if (HANGUL.test(run)) aliases.push(...withNextConsonant(characters));
      if (!KANA.test(run)) chinese.push(...(run.match(HAN_RUNS) ?? []));
      whole += run;
    } else {
      const parts = token === '&' ? ['and'] : token.replaceAll("'", '').split(BREAKS);
      words.push(...parts);
      if (parts.length > 1) aliases.push(...pairsOf(parts), parts.join(''));
      if (/['\d]/.test(token)) aliases.push(...(token.match(PIECES) ?? []));
      endOfLastRun = undefined;
      whole += parts.join('');
    }
  }
  return {
    words: words.map(toWord),
    aliases: [...aliases, ...aliases.flatMap(otherSpellings)].map(spell),
    whole: spell(whole),
    chinese,
  };
}

export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}

export function shorten(word: string): string {
  return word.length <= MAX_WORD_LENGTH ? word : [...word].slice(0, MAX_WORD_LENGTH).join('');
}

function toWord(word: string): Word {
  const text = spell(word);
  if (!isUnspaced(word)) {
    return { text, otherSpellings: otherSpellings(word).map(spell), continues: 'if last' };
  }
  const ofPair = HANGUL.test(word) ? 'if last' : 'never';
  return { text, otherSpellings: [], continues: [...word].length === 1 ? 'always' : ofPair };
}

/**
 * Korean is spelt as the keys that type it, so a syllable that is still being typed is the start of
 * the finished one. Decomposing then gives a letter on its own the form that it has in a syllable.
 */
function spell(word: string): string {
  return shorten(withoutUmlauts(HANGUL.test(word) ? disassemble(word).normalize('NFKD') : word));
}

/** A keyboard first puts a consonant under the syllable before: 바다고 is typed by way of 바닥. */
function withNextConsonant(syllables: readonly string[]): string[] {
  return pairsOf(syllables)
    .slice(0, -1)
    .map((pair, index) => pair + [...spell(syllables[index + 2] as string)][0]);
}

function pairsOf(items: readonly string[]): string[] {
  return items.slice(1).map((item, index) => items[index] + item);
}
