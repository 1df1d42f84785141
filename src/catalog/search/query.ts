/** What a search's text asks for: for each of its words, the terms that would satisfy it. */
import { createHash } from 'node:crypto';
import type { ShopType } from '../shop-types/model.ts';
import { hasPrefix, type TermSet } from './match.ts';
import { pinyinTerm, termsOfText, typeTerm, wholeNameTerm } from './terms.ts';
import { mayBePinyin } from './text/chinese.ts';
import { ARTICLE, otherForms } from './text/spellings.ts';
import { isUnspaced, readWords } from './text/words.ts';
import { countTypos, endsCompound, isCorrectable, isInVocabulary, type Leniency } from './typos.ts';

/** Further words count only towards a match of the whole name. */
export const MAX_WORDS = 12;
/** For each word. Those with the fewest typos are kept. */
const MAX_CORRECTIONS = 200;
/** From this many letters, the text may be the start of a name whose spaces were left out. */
const RUN_TOGETHER_FROM = 6;

/**
 * How far a term is from a typed word is its number of typos, or this for a term that has none and
 * yet is not the word: a completion, a plural, an abbreviation or a compound.
 */
export const INEXACT = 0.5;

/** Plain JSON, and the same for texts that mean the same, since it goes into cache keys. */
export interface Query {
  readonly words: readonly TypedWord[];
  readonly whole: string;
  /** It began with an article, which is not among its words. */
  readonly hasArticle: boolean;
}

export interface TypedWord {
  readonly text: string;
  /** Itself, its other spellings, and itself joined to its neighbours: `wal mart` finds "Walmart". */
  readonly exact: readonly string[];
  readonly otherForms: readonly string[];
  /** It also matches the terms that start with one of these. */
  readonly prefixes: readonly string[];
}

/** A word with the stored terms that satisfy it. */
export interface QueryWord extends TermSet {
  /** For each of `terms`. */
  readonly distances: readonly number[];
}

export function readQuery(text: string): Query {
  const { words: all, whole } = readWords(text);
  const texts = all.map((word) => word.text);
  const hasArticle = all.length > 1 && texts[0] === ARTICLE;
  const wholes = hasArticle ? [whole, whole.slice(ARTICLE.length)] : [whole];
  const words = new Map<string, TypedWord>();

  for (const [index, { text, otherSpellings, continues }] of all.entries()) {
    if ((hasArticle && index === 0) || words.has(text) || words.size === MAX_WORDS) continue;
    const isLast = index === all.length - 1;
    const spellings = [text, ...otherSpellings];
    const pinyin = mayBePinyin(text) ? [pinyinTerm(text)] : [];
    const prefixes = continues === 'always' || (continues === 'if last' && isLast) ? spellings : [];
    const isRunTogether = isLast && text.length >= RUN_TOGETHER_FROM && !isUnspaced(text);
    words.set(text, {
      text,
      exact: [...spellings, ...pinyin, ...joinedAt(texts, index), ...wholes.map(wholeNameTerm)],
      otherForms: otherForms(text),
      prefixes: [...prefixes, ...pinyin, ...(isRunTogether ? [wholeNameTerm(whole)] : [])],
    });
  }
  return { words: [...words.values()], whole, hasArticle };
}

/** The word joined to either neighbour, and a letter joined to all the letters around it: `b.b.q.` */
function joinedAt(texts: readonly string[], index: number): string[] {
  let [start, end] = [index, index];
  while (texts[end]?.length === 1) end++;
  while (end > index && texts[start - 1]?.length === 1) start--;
  return [texts.slice(index - 1, index + 1), texts.slice(index, index + 2), texts.slice(start, end)]
    .filter((parts) => parts.length > 1 && !parts.some(isUnspaced))
    .map((parts) => parts.join(''));
}

export function formsOf(word: TypedWord): string[] {
  return [...word.exact, ...word.otherForms];
}

/** Undefined if the term does not satisfy the word. */
export function distanceTo(word: TypedWord, term: string, leniency?: Leniency): number | undefined {
  if (word.exact.includes(term)) return 0;
  if (word.otherForms.includes(term) || hasPrefix(term, word)) return INEXACT;
  if (!isInVocabulary(term) || !isCorrectable(word.text)) return undefined;
  return endsCompound(word.text, term) ? INEXACT : countTypos(word.text, term, leniency);
}

/** The terms of the types' names. Shops store only their type's id, so these are matched here. */
export interface TypeWords {
  /** Changes with them, and stands for them in a cache key. */
  readonly digest: string;
  readonly byTypeTerm: ReadonlyMap<string, readonly string[]>;
}

/** The cache hands out the same list until a type changes. */
const typeWordsByList = new WeakMap<readonly ShopType[], TypeWords>();

export function typeWordsOf(types: readonly ShopType[]): TypeWords {
  let typeWords = typeWordsByList.get(types);
  if (!typeWords) {
    const entries = types
      .toSorted((a, b) => a.id - b.id)
      .map(({ id, name }) => [typeTerm(id), termsOfText(name)] as const);
    const digest = createHash('sha256').update(JSON.stringify(entries)).digest('base64url');
    typeWords = { digest: digest.slice(0, 16), byTypeTerm: new Map(entries) };
    typeWordsByList.set(types, typeWords);
  }
  return typeWords;
}

/** @param similar What `selectSimilarWords` found: the word's stored forms and corrections. */
export function expandWord(
  word: TypedWord,
  types: TypeWords,
  similar: readonly string[],
  leniency?: Leniency,
): QueryWord {
  const distance = (term: string): number =>
    distanceTo(word, term, leniency) ?? Number.POSITIVE_INFINITY;
  const measured = (term: string): [string, number] => [term, distance(term)];
  // Each term costs a lookup in every tier, so those that no shop has are left out.
  const unlisted = formsOf(word).filter((form) => !isInVocabulary(form));
  const closest = [...unlisted, ...similar]
    .map(measured)
    .filter(([term, far]) => far === 0 || !hasPrefix(term, word))
    .sort(([a, toA], [b, toB]) => toA - toB || a.length - b.length || (a < b ? -1 : 1))
    .slice(0, MAX_CORRECTIONS);
  const ofTypes = Array.from(types.byTypeTerm, ([term, words]): [string, number] => [
    term,
    Math.min(...words.map(distance)),
  ]);
  const terms = new Map([...closest, ...ofTypes].filter(([, far]) => Number.isFinite(far)));
  return { terms: [...terms.keys()], distances: [...terms.values()], prefixes: word.prefixes };
}
