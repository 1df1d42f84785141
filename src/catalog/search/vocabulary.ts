/**
 * Adds to `search_words`, the distinct words against which typos are corrected.
 *
 * A word is stored with the id of the shop that brought it, and only if this transaction cannot see
 * it. So two writers of the same new word each store it, where a unique key would make a mutation
 * wait for a whole import. Nothing is deleted: a word that no shop has any more matches none.
 */
import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { searchWords } from '../../db/index.ts';
import { isWord, type TermRow } from './terms.ts';
import { isCorrectable, outlineOf } from './typos.ts';

export async function newWordRows(
  connection: Connection,
  terms: readonly TermRow[],
): Promise<(typeof searchWords.$inferInsert)[]> {
  const shopIdByWord = new Map(terms.map(({ term, shopId }) => [term, shopId]));
  const words = [...shopIdByWord.keys()].filter((term) => isWord(term) && isCorrectable(term));
  if (words.length === 0) return [];
  const [rows] = await connection.query<RowDataPacket[]>(
    'SELECT word FROM search_words FORCE INDEX (PRIMARY) WHERE word IN (?)',
    [words],
  );
  const known = new Set(rows.map(({ word }) => String(word)));
  return words
    .filter((word) => !known.has(word))
    .map((word) => ({ word, shopId: shopIdByWord.get(word) as number, ...outlineOf(word) }));
}
