/**
 * Which words a mistyped word may stand for. A typo is a letter too many, too few or wrong, or a
 * swap of two neighbours.
 *
 * `search_words` holds the distinct words of all shops. Its indexes narrow them down to a few,
 * whose typos are then counted here. That misses none, because typos cannot be everywhere. One
 * typo leaves a word's first two letters (its head) or its last two (its tail) as they are. If two
 * typos spoil both, then its fourth and fifth (its middle) are whole, at most one place further on
 * or back.
 */
import { and, between, eq, gte, inArray, type SQL, sql } from 'drizzle-orm';
import { type Db, searchWords } from '../../db/index.ts';
import { isUnspaced } from './words.ts';

const ONE_TYPO_FROM = 5;
const TWO_TYPOS_FROM = 9;
const MIDDLE_AT = 3;

function typosAllowed(length: number): number {
  if (length >= TWO_TYPOS_FROM) return 2;
  return length >= ONE_TYPO_FROM ? 1 : 0;
}

/** Whether the word can be part of a correction. A number with another digit is another number. */
export function isCorrectable(word: string): boolean {
  return word.length >= ONE_TYPO_FROM - 1 && /\p{L}/u.test(word) && !isUnspaced(word);
}

/**
 * The typos that turn `word` into `typed`, or undefined if they are too many for the longer of the
 * two. If `typed` is unfinished, it is compared with the start of `word`.
 */
export function countTypos(typed: string, word: string, unfinished = false): number | undefined {
  const [a, b] = [charactersOf(typed), charactersOf(word)];
  const allowed = typosAllowed(unfinished ? a.length : Math.max(a.length, b.length));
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

type Outline = Omit<typeof searchWords.$inferSelect, 'word' | 'shopId'>;

/** The columns by which a word is found. */
export function outlineOf(word: string): Outline {
  const characters = [...word];
  let letters = 0;
  for (const character of characters) letters |= 1 << ((character.codePointAt(0) as number) % 31);
  return {
    head: twoAt(characters, 0),
    middle: twoAt(characters, MIDDLE_AT),
    tail: twoAt(characters, characters.length - 2),
    length: characters.length,
    letters,
  };
}

function twoAt(characters: readonly string[], index: number): string {
  return characters.slice(index, index + 2).join('');
}

/** Stored words that may be within reach of any of `typed`, and some that are not. */
export function selectSimilarWords(db: Db, typed: readonly string[]): Promise<string[]> {
  return selectWords(db, typed.filter(isCorrectable).flatMap(similarTo));
}

/** The same for words that start much like `typed`. Their first two letters must be right. */
export function selectSimilarStarts(db: Db, typed: string): Promise<string[]> {
  const { head, length, letters } = outlineOf(typed);
  const typos = typosAllowed(length);
  if (typos === 0 || !isCorrectable(typed)) return Promise.resolve([]);
  const where = and(
    eq(searchWords.head, head),
    gte(searchWords.length, length),
    lacksAtMost(typos, letters, searchWords.letters),
  );
  return selectWords(db, [wordsBy('by_head', where)]);
}

function similarTo(typed: string): SQL[] {
  const { head, tail, length, letters } = outlineOf(typed);
  const fewer = typosAllowed(length);
  const typos = length + 2 >= TWO_TYPOS_FROM ? 2 : 1;
  const isClose = and(
    between(searchWords.length, length - fewer, length + typos),
    lacksAtMost(typos, letters, searchWords.letters),
    lacksAtMost(typos, searchWords.letters, letters),
  );
  const selects = [
    wordsBy('by_head', and(eq(searchWords.head, head), isClose)),
    wordsBy('by_tail', and(eq(searchWords.tail, tail), isClose)),
  ];
  if (typos < 2) return selects;
  const middles = [-1, 0, 1].map((shift) => twoAt([...typed], MIDDLE_AT + shift));
  return [...selects, wordsBy('by_middle', and(inArray(searchWords.middle, middles), isClose))];
}

/** Each typo takes at most one letter out of the set of a word's letters, and adds at most one. */
function lacksAtMost(count: number, wanted: unknown, present: unknown): SQL {
  return sql`bit_count(${wanted} & ~${present}) <= ${count}`;
}

function wordsBy(index: string, where: SQL | undefined): SQL {
  return sql`select ${searchWords.word} from ${searchWords} force index (${sql.raw(index)})
    where ${where}`;
}

async function selectWords(db: Db, selects: SQL[]): Promise<string[]> {
  if (selects.length === 0) return [];
  const [rows] = await db.execute(sql.join(selects, sql` union all `));
  return [...new Set((rows as unknown as { word: Buffer }[]).map(({ word }) => word.toString()))];
}
