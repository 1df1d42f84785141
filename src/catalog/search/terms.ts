/**
 * The terms by which a shop is found: its words, its whole name and its type.
 *
 * Each term is stored in a tier. Terms of the name come before those of other fields, and within
 * each, popular shops come first. So the first rows of a term are its best matches, and a search
 * can stop early however many shops have the term.
 */
import type { searchTerms } from '../../db/index.ts';
import type { ShopRow } from '../shops/fields.ts';
import { readWords } from './words.ts';

/** The fields that a search looks in. */
export interface Searchable {
  readonly name: string;
  readonly typeId: number | null;
  readonly area: string | null;
  readonly city: string | null;
  /** A list of strings, unless someone wrote something else in SQL. */
  readonly tags: unknown;
}

export type TermRow = typeof searchTerms.$inferInsert;

/** Higher levels share the first tier. */
const POPULARITY_LEVELS = 10;
export const TIERS: readonly number[] = Array.from({ length: 2 * POPULARITY_LEVELS }, (_, i) => i);

/** Bounds the size of a statement. Only pages of text without spaces come near it. */
const MAX_TERMS = 1_000;

// No word has either sign.
export const wholeNameTerm = (whole: string): string => `=${whole}`;
export const typeTerm = (typeId: number): string => `#${typeId}`;
export const isWord = (term: string): boolean => term[0] !== '=' && term[0] !== '#';

/** The texts besides the name. */
export function otherTexts({ area, city, tags }: Searchable): string[] {
  return [area, city, ...(Array.isArray(tags) ? tags : [])].filter(
    (text) => typeof text === 'string',
  );
}

type Counts = Pick<ShopRow, 'sold' | 'commentCount'>;

/** Rises by one each time that sales and comments quadruple, so it seldom changes. */
export function popularityLevel({ sold, commentCount }: Counts): number {
  return Math.max(0, sold + commentCount).toString(4).length - 1;
}

export function termRows(shop: Searchable & Counts & { readonly id: number }): TermRow[] {
  const terms = new Map<string, number>();
  const add = (tier: number, more: readonly string[]): void => {
    for (const term of more) if (!terms.has(term) && terms.size < MAX_TERMS) terms.set(term, tier);
  };
  const nameTier = Math.max(0, POPULARITY_LEVELS - 1 - popularityLevel(shop));
  const otherTier = nameTier + POPULARITY_LEVELS;

  const name = readWords(shop.name);
  add(nameTier, [wholeNameTerm(name.whole), ...name.words, ...name.aliases]);
  if (shop.typeId !== null) add(otherTier, [typeTerm(shop.typeId)]);
  for (const { words, aliases } of otherTexts(shop).map(readWords)) {
    add(otherTier, [...words, ...aliases]);
  }
  return Array.from(terms, ([term, tier]) => ({ shopId: shop.id, term, tier }));
}
