/**
 * Which shops a search matches, as plain JSON and as SQL. The SQL is plain text, since a query
 * builder would take longer over a long list of terms than MySQL does.
 */
import { type SQL, sql } from 'drizzle-orm';
import { escape as quote } from 'mysql2/promise';
import { TIERS } from './terms.ts';

/** Some terms, and all that start with one of `prefixes`. */
export interface TermSet {
  readonly terms: readonly string[];
  readonly prefixes: readonly string[];
}

/** The shops that have a term from at least `least` of the sets. */
export interface TermMatch {
  /** One for each word, the rarest first. */
  readonly sets: readonly TermSet[];
  readonly least: number;
}

/** A few matches are listed. */
export type Match = TermMatch | { readonly ids: readonly number[] };

export function hasPrefix(term: string, { prefixes }: Pick<TermSet, 'prefixes'>): boolean {
  return prefixes.some((prefix) => term.startsWith(prefix));
}

export function isInSet(set: TermSet): (term: string) => boolean {
  return (term) => set.terms.includes(term) || hasPrefix(term, set);
}

/** The match as a condition on `shops`. */
export function isMatch(match: Match): SQL {
  if ('ids' in match) return sql.raw(match.ids.length > 0 ? `shops.id in (${match.ids})` : 'false');
  const { sets, least } = match;
  // Every match has one of these words, so they are where to start looking.
  const leading = hasTerm(...sets.slice(0, sets.length - least + 1));
  const hasOthers = least > 1 ? hasWords('shops.id', match) : 'true';
  return sql.raw(
    `shops.id in (select shop_id from search_terms where ${leading}) and ${hasOthers}`,
  );
}

/** Rows of `search_terms`. Listing the tiers lets the index skip to the terms in each of them. */
export function hasTerm(...sets: readonly TermSet[]): string {
  return `tier in (${TIERS}) and ${isIn(...sets)}`;
}

/** The match as a test of one shop at a time, by that shop's own terms. */
export function hasWords(shopId: string, { sets, least }: TermMatch): string {
  if (least === 0) return 'true';
  if (least < sets.length) return `${countWords(shopId, sets)} >= ${least}`;
  // Most shops fail the first of these, and are spared the others.
  return sets.map((set) => `(select 1 ${termsOf(shopId)} and ${isIn(set)} limit 1)`).join(' and ');
}

/**
 * Tests a shop against a list of all that have the word, which MySQL makes once. A row of that list
 * costs a tenth of what `hasWords` does for a shop. Adding 0 keeps it from becoming a join.
 */
export function isAmongThoseWith(shopId: string, set: TermSet): string {
  return `(${shopId} in (select own.shop_id from search_terms own where ${hasTerm(set)})) + 0`;
}

/** How many of the sets a shop has a term from. Its terms lie together, so this is one lookup. */
export function countWords(shopId: string, sets: readonly TermSet[]): string {
  return `(select ${sets.map((set) => `max(${isIn(set)})`).join(' + ')} ${termsOf(shopId)})`;
}

function termsOf(shopId: string): string {
  return `from search_terms own force index (primary) where own.shop_id = ${shopId}`;
}

/** No term holds a character that means something to LIKE, or the `?` of a placeholder. */
function isIn(...sets: readonly TermSet[]): string {
  const terms = sets.flatMap((set) => set.terms);
  const tests = sets
    .flatMap((set) => set.prefixes)
    .map((start) => `term like ${quote(`${start}%`)}`);
  if (terms.length > 0) tests.push(`term in (${quote(terms)})`);
  return `(${tests.join(' or ')})`;
}
