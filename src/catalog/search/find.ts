/**
 * Decides which shops a text matches: corrects its words, and settles how many of them a shop must
 * have. It knows nothing of filters, so that they can only narrow what it finds.
 */
import type { Db } from '../../db/index.ts';
import {
  type Candidates,
  type CountedWord,
  counted,
  FEW_ROWS,
  MAX_RANKED,
  pickCandidates,
  rarestFirst,
} from './candidates.ts';
import { expandWord, type Query, type TypedWord, type TypeWords } from './query.ts';
import { selectMostWords } from './statements.ts';
import { isShort } from './typos.ts';
import { selectSimilarWords } from './vocabulary.ts';

/** Each costs a search of its own. */
const MAX_SHORT_WORDS_TRIED = 3;

export interface TextSearch {
  readonly query: Query;
  readonly types: TypeWords;
}

export interface Found {
  /** Those that some shop has, the rarest first. */
  readonly words: readonly CountedWord[];
  /** How many of them a match has. */
  readonly least: number;
  /** Whether it took a last resort: forgiving more typos, or dropping words. */
  readonly isLenient: boolean;
  /** The matches to rank if nothing narrows them. For one common word they are not picked yet. */
  readonly candidates?: Candidates;
}

export async function findMatches(db: Db, { query, types }: TextSearch): Promise<Found> {
  const similar = await selectSimilarWords(db, query.words);
  const expanded = query.words.map((word) => expandWord(word, types, similar));
  const words = await counted(db, expanded, MAX_RANKED);
  let isLenient = false;

  const attempt = async (tried: readonly CountedWord[], least = tried.length): Promise<Found> => {
    const found = { words: tried.toSorted(rarestFirst), least, isLenient };
    if (words.length === 1 && tried[0]?.count === MAX_RANKED) return found;
    return { ...found, candidates: await pickCandidates(db, { ...found, query, criteria: {} }) };
  };

  // Many words start much like any other, so look for those only when nothing else will do.
  const last = query.words.at(-1);
  if (last?.prefixes.includes(last.text) && words.at(-1)?.count === 0) {
    isLenient = true;
    const starts = await selectSimilarWords(db, [last], 'start');
    const word = expandWord(last, types, [...similar, ...starts], 'start');
    words.splice(-1, 1, ...(await counted(db, [word], MAX_RANKED)));
  }
  const known = words.filter(({ count }) => count > 0);
  if (known.length === words.length) {
    const found = await attempt(words);
    if (hasMatches(found)) return found;
  }

  isLenient = true;
  for (const corrected of await withShortWordCorrected(db, { query, types }, words, similar)) {
    const found = await attempt(corrected);
    if (hasMatches(found)) return found;
  }
  if (known.length < words.length) {
    const found = await attempt(known);
    if (hasMatches(found) || known.length === 0) return found;
  }
  return attempt(known, await mostWords(db, known.toSorted(rarestFirst)));
}

function hasMatches({ candidates }: Found): boolean {
  return candidates?.ids.length !== 0;
}

/** The words with a typo forgiven in one short word, for each that could make them all match. */
async function withShortWordCorrected(
  db: Db,
  { query, types }: TextSearch,
  words: readonly CountedWord[],
  similar: readonly string[],
): Promise<CountedWord[][]> {
  const suspects = words
    .map(({ count }, index) => ({ count, index, typed: query.words[index] as TypedWord }))
    .filter(({ typed }) => words.length > 1 && isShort(typed.text))
    .filter(({ index }) => words.every(({ count }, other) => count > 0 || other === index))
    .sort(rarestFirst)
    .slice(0, MAX_SHORT_WORDS_TRIED);
  const typedWords = suspects.map(({ typed }) => typed);
  const short = await selectSimilarWords(db, typedWords, 'short');
  if (short.length === 0) return [];
  const expanded = typedWords.map((word) =>
    expandWord(word, types, [...similar, ...short], 'short'),
  );
  const corrected = await counted(db, expanded, MAX_RANKED);
  return suspects
    .map(({ index }, at) => words.with(index, corrected[at] as CountedWord))
    .filter((all) => all.every(({ count }) => count > 0));
}

/** How many of the words the best shop has, given that none has all. */
async function mostWords(db: Db, words: readonly CountedWord[]): Promise<number> {
  let most = Math.min(1, words.length);
  const limit = Math.ceil(FEW_ROWS / words.length);
  // A shop that lacks the `tried` rarest words has at most all of the others.
  for (let tried = 0; most < words.length - Math.max(1, tried); tried++) {
    most = Math.max(most, await selectMostWords(db, words[tried] as CountedWord, words, limit));
  }
  return most;
}
