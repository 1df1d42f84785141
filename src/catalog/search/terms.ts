/**
 * The terms by which a shop is found: its words, their pinyin, its whole name and its type.
 *
 * Each term is stored in a tier. Terms of the name come before those of other fields, and within
 * each, popular shops come first. So the first rows of a term are its best matches, and a search
 * can stop early however many shops have the term.
 */
import { LRUCache } from 'lru-cache';
import type { ShopRow } from '../shops/fields.ts';
import { pinyinOf } from './text/chinese.ts';
import { readWords, shorten, type Words } from './text/words.ts';

type Counts = Pick<ShopRow, 'sold' | 'commentCount'>;

/** The fields that a search looks in. */
export interface Searchable extends Counts, Pick<ShopRow, 'name' | 'typeId' | 'area' | 'city'> {
  /** A list of strings, unless someone wrote something else in SQL. */
  readonly tags: unknown;
}

/** The tier of each of a shop's terms. */
export type Terms = ReadonlyMap<string, number>;

/** Higher levels share the first tier. */
const POPULARITY_LEVELS = 10;
export const TIERS: readonly number[] = Array.from({ length: 2 * POPULARITY_LEVELS }, (_, i) => i);
export const isOfName = (tier: number): boolean => tier < POPULARITY_LEVELS;

/** Bounds the size of a statement. Only pages of text without spaces come near it. */
const MAX_TERMS = 1_000;
/** A name's pinyin can be typed from any of its first syllables. */
const PINYIN_STARTS = 16;

// No word has one of these signs.
export const wholeNameTerm = (whole: string): string => `=${whole}`;
export const typeTerm = (typeId: number): string => `#${typeId}`;
export const pinyinTerm = (pinyin: string): string => `^${pinyin}`;
export const isWholeName = (term: string): boolean => term[0] === '=';
export const isWord = (term: string): boolean => !'=#^'.includes(term[0] as string);

/** Rises by one each time that sales and comments quadruple, so it seldom changes. */
export function popularityLevel({ sold, commentCount }: Counts): number {
  return Math.max(0, sold + commentCount).toString(4).length - 1;
}

export function termsOfShop(shop: Searchable): Map<string, number> {
  const terms = new Map<string, number>();
  const add = (tier: number, more: readonly string[]): void => {
    for (const term of more) if (!terms.has(term) && terms.size < MAX_TERMS) terms.set(term, tier);
  };
  const nameTier = Math.max(0, POPULARITY_LEVELS - 1 - popularityLevel(shop));
  const otherTier = nameTier + POPULARITY_LEVELS;

  const name = readWords(shop.name);
  add(nameTier, [wholeNameTerm(name.whole), ...termsOf(name, PINYIN_STARTS)]);
  if (shop.typeId !== null) add(otherTier, [typeTerm(shop.typeId)]);
  for (const text of [shop.area, shop.city, ...(Array.isArray(shop.tags) ? shop.tags : [])]) {
    if (typeof text === 'string') add(otherTier, termsOfText(text));
  }
  return terms;
}

/** Most shops share their area, city and tags with others. */
const termsByText = new LRUCache<string, readonly string[]>({
  maxSize: 50_000,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => termsOf(readWords(text), 1),
});

/** For any text but a shop's name. */
export function termsOfText(text: string): readonly string[] {
  return termsByText.memo(text);
}

function termsOf({ words, aliases, chinese }: Words, pinyinStarts: number): string[] {
  const pinyin = chinese
    .map(pinyinOf)
    .flatMap((all) => all.slice(0, pinyinStarts).map((_, start) => all.slice(start).join('')))
    .flatMap((typed) => [typed, typed.replaceAll('v', 'u')]);
  return [
    ...words.flatMap(({ text, otherSpellings }) => [text, ...otherSpellings]),
    ...aliases,
    ...pinyin.map(shorten).map(pinyinTerm),
  ];
}
