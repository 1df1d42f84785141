/**
 * `search_words` holds the distinct words of all shops, among which corrections are looked for.
 *
 * Its indexes narrow them down to a few, whose typos are then counted in TypeScript. That misses
 * none, because typos cannot be everywhere. One typo leaves a word's first two letters (its head) or
 * its last two (its tail) as they are. If two typos spoil both, then its fourth and fifth (its
 * middle) are whole, at most one place further on or back.
 *
 * A word is stored with the id of the shop that brought it, and only if that transaction cannot see
 * it. So two writers of the same new word each store it, where a unique key would make a mutation
 * wait for a whole import. Nothing is deleted: a word that no shop has any more matches none.
 */
import { sql } from 'drizzle-orm';
import { escape as quote } from 'mysql2/promise';
import type { Db, searchWords } from '../../db/index.ts';
import { formsOf, type TypedWord } from './query.ts';
import { select } from './statements.ts';
import { MIN_FIRST_PART, mayEndCompound } from './text/spellings.ts';
import {
  isCorrectable,
  isInVocabulary,
  type Leniency,
  TWO_TYPOS_FROM,
  typosAllowed,
} from './typos.ts';

const MIDDLE_AT = 3;

type WordRow = typeof searchWords.$inferSelect;

const WORD_COLUMNS = ['word', 'head', 'middle', 'tail']
  .map((name) => `${name} VARCHAR(40) CHARACTER SET utf8mb4 PATH '$.${name}'`)
  .concat(['shopId', 'length', 'letters'].map((name) => `${name} BIGINT PATH '$.${name}'`));

/** The statement that adds those of the terms that are new, each given with a shop that has it. */
export function insertNewWords(shopIdByTerm: ReadonlyMap<string, number>): string {
  const rows = [...shopIdByTerm]
    .filter(([term]) => isInVocabulary(term))
    .map(([word, shopId]): WordRow => ({ word, shopId, ...outlineOf(word) }));
  if (rows.length === 0) return '';
  return `INSERT INTO search_words (word, head, middle, tail, shop_id, length, letters)
    SELECT given.* FROM JSON_TABLE(${quote(JSON.stringify(rows))}, '$[*]' COLUMNS (${WORD_COLUMNS})) given
    LEFT JOIN search_words known FORCE INDEX (PRIMARY) ON known.word = CAST(given.word AS BINARY)
    WHERE known.word IS NULL;`;
}

/** Stored words that any of `typed` may stand for, and some that they may not. */
export async function selectSimilarWords(
  db: Db,
  typed: readonly TypedWord[],
  leniency?: Leniency,
): Promise<string[]> {
  const texts = typed.map(({ text }) => text).filter(isCorrectable);
  const selects = texts.flatMap(leniency ? LENIENT[leniency] : similarTo);
  const forms = leniency ? [] : typed.flatMap(formsOf).filter(isInVocabulary);
  if (forms.length > 0)
    selects.push(`select word from search_words where word in (${quote(forms)})`);
  if (selects.length === 0) return [];
  const rows = await select<{ word: Buffer }>(db, sql.raw(selects.join(' union all ')));
  return [...new Set(rows.map(({ word }) => word.toString()))];
}

function similarTo(typed: string): string[] {
  const { head, tail, length, letters } = outlineOf(typed);
  const typos = length + 2 >= TWO_TYPOS_FROM ? 2 : 1;
  const isClose = `length between ${length - typosAllowed(length)} and ${length + typos}
    and ${hasLettersLike(letters, typos)}`;
  const selects: string[] = [];
  if (typosAllowed(length + 1) > 0) {
    selects.push(wordsBy('head', [head], isClose), wordsBy('tail', [tail], isClose));
  }
  if (typos === 2) {
    const middles = [-1, 0, 1].map((shift) => twoAt([...typed], MIDDLE_AT + shift));
    selects.push(wordsBy('middle', middles, isClose));
  }
  if (mayEndCompound(typed)) {
    const isCompound = `length >= ${length + MIN_FIRST_PART} and ${lacksAtMost(0, letters)}
      and word like ${quote(`%${typed}`)}`;
    selects.push(wordsBy('tail', [tail], isCompound));
  }
  return selects;
}

const LENIENT: Record<Leniency, (typed: string) => string[]> = {
  /** The first two letters must be right. */
  start(typed): string[] {
    const { head, length, letters } = outlineOf(typed);
    const typos = typosAllowed(length);
    const startsAlike = `length >= ${length} and ${lacksAtMost(typos, letters)}`;
    return typos === 0 ? [] : [wordsBy('head', [head], startsAlike)];
  },
  /** A typo can spoil both head and tail here, but there are few such words. */
  short(typed): string[] {
    const { length, letters } = outlineOf(typed);
    return [wordsBy('length', [length - 1, length, length + 1], hasLettersLike(letters, 1))];
  },
};

/** The columns by which a word is found. */
function outlineOf(word: string): Omit<WordRow, 'word' | 'shopId'> {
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

/** Each typo takes at most one letter out of the set of a word's letters, and adds at most one. */
function hasLettersLike(letters: number, typos: number): string {
  return `${lacksAtMost(typos, letters)} and bit_count(letters & ~${letters}) <= ${typos}`;
}

function lacksAtMost(count: number, letters: number): string {
  return `bit_count(${letters} & ~letters) <= ${count}`;
}

function wordsBy(column: keyof WordRow, values: (string | number)[], condition: string): string {
  return `select word from search_words force index (by_${column})
    where ${column} in (${quote(values)}) and ${condition}`;
}
