/** What a search's text asks for: for each of its words, the terms that would satisfy it. */
import { createHash } from 'node:crypto';
import type { ShopType } from '../shop-types/model.ts';
import { typeTerm, wholeNameTerm } from './terms.ts';
import { countTypos, isCorrectable } from './typos.ts';
import { isUnspaced, readWords } from './words.ts';

/** Further words count only towards a match of the whole name. */
export const MAX_WORDS = 12;
/** For each word. Those with the fewest typos are kept. */
const MAX_CORRECTIONS = 30;

/** Plain JSON, and the same for texts that mean the same, since it goes into cache keys. */
export interface Query {
  readonly words: readonly TypedWord[];
  readonly whole: string;
}

interface TypedWord {
  readonly text: string;
  /** It also matches the words that start with it. */
  readonly unfinished: boolean;
  /** The word joined to either neighbour: `wal mart` finds "Walmart". */
  readonly joined: readonly string[];
}

export interface Word extends TypedWord {
  /** The terms that satisfy the word, besides those that start with it, and the typos of each. */
  readonly terms: ReadonlyMap<string, number>;
}

export function readQuery(text: string): Query {
  const { words, whole } = readWords(text);
  const join = (index: number): string[] => {
    const [left, right] = [words[index], words[index + 1]];
    return left && right && !isUnspaced(left) && !isUnspaced(right) ? [left + right] : [];
  };
  const typed = words.map((word, index) => ({
    text: word,
    // Scripts without spaces are stored in pairs, so one character is the start of a pair.
    unfinished: isUnspaced(word) ? [...word].length === 1 : index === words.length - 1,
    joined: [...join(index - 1), ...join(index)],
  }));
  const distinct = typed.filter((word, index) => words.indexOf(word.text) === index);
  return { words: distinct.slice(0, MAX_WORDS), whole };
}

/** The words of the types' names. Shops store only their type's id, so these are matched here. */
export interface TypeWords {
  /** Changes with them, and stands for them in a cache key. */
  readonly digest: string;
  readonly idsByWord: ReadonlyMap<string, readonly number[]>;
}

/** The cache hands out the same list until a type changes. */
const typeWordsByList = new WeakMap<readonly ShopType[], TypeWords>();

export function typeWordsOf(types: readonly ShopType[]): TypeWords {
  let typeWords = typeWordsByList.get(types);
  if (!typeWords) {
    const idsByWord = new Map<string, number[]>();
    for (const { id, name } of types) {
      const { words, aliases } = readWords(name);
      for (const word of [...words, ...aliases]) {
        if (!idsByWord.get(word)?.push(id)) idsByWord.set(word, [id]);
      }
    }
    const digest = createHash('sha256')
      .update(JSON.stringify([...idsByWord]))
      .digest('base64url');
    typeWords = { digest: digest.slice(0, 16), idsByWord };
    typeWordsByList.set(types, typeWords);
  }
  return typeWords;
}

/**
 * @param similar Stored words, among which the corrections are.
 * @param mistypedStart Whether to correct an unfinished word as the start of a longer one.
 */
export function expandWord(
  query: Query,
  word: TypedWord,
  types: TypeWords,
  similar: readonly string[],
  mistypedStart = false,
): Word {
  const exact = [word.text, ...word.joined];
  const correctable = isCorrectable(word.text);
  const typosOf = (stored: string): number | undefined => {
    if (exact.includes(stored) || startsWith(stored, word)) return 0;
    return correctable ? countTypos(word.text, stored, mistypedStart) : undefined;
  };

  const corrections = similar
    .map((stored): [string, number] => [stored, typosOf(stored) ?? 0])
    .filter(([, typos]) => typos > 0)
    .sort(([a, typosOfA], [b, typosOfB]) => typosOfA - typosOfB || (a < b ? -1 : 1));
  const terms = new Map(corrections.slice(0, MAX_CORRECTIONS));
  for (const term of [...exact, wholeNameTerm(query.whole)]) terms.set(term, 0);
  for (const [typeWord, ids] of types.idsByWord) {
    const typos = typosOf(typeWord);
    if (typos === undefined) continue;
    for (const term of ids.map(typeTerm))
      terms.set(term, Math.min(typos, terms.get(term) ?? typos));
  }
  return { ...word, terms };
}

export function startsWith(term: string, word: TypedWord): boolean {
  return word.unfinished && term.startsWith(word.text);
}
