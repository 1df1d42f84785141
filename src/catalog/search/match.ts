/** Which shops a search matches, as plain JSON and as SQL. */
import { and, inArray, like, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/mysql-core';
import { searchTerms, shops } from '../../db/index.ts';
import { TIERS } from './terms.ts';

/** Some terms, and all that start with `prefix`. */
export interface TermSet {
  readonly terms: readonly string[];
  readonly prefix?: string | undefined;
}

/** The shops that have a term from at least `least` of the sets. */
export interface Match {
  /** One for each word, the rarest first. */
  readonly sets: readonly TermSet[];
  readonly least: number;
}

const own = alias(searchTerms, 'own');
const ALL_TIERS = sql.raw(`(${TIERS.join()})`);

/** Every match has one of these words, so they are where to start looking. */
export function leadingWords<T>(words: readonly T[], least: number): T[] {
  return words.slice(0, words.length - least + 1);
}

/** The match as a condition on `shops`. */
export function isMatch(match: Match): SQL | undefined {
  if (match.sets.length === 0) return sql`false`;
  const leading = hasTerm(...leadingWords(match.sets, match.least));
  return and(
    sql`${shops.id} in (select ${searchTerms.shopId} from ${searchTerms} where ${leading})`,
    match.least > 1 ? hasWords(shops.id, match) : undefined,
  );
}

/** Rows of `search_terms`. Listing the tiers lets the index skip to the terms in each of them. */
export function hasTerm(...sets: readonly TermSet[]): SQL {
  const inSets = or(...sets.map((set) => isIn(searchTerms.term, set)));
  return sql`${searchTerms.tier} in ${ALL_TIERS} and ${inSets}`;
}

/** The match as a test of one shop at a time, by that shop's own terms. */
export function hasWords(shopId: SQLWrapper, { sets, least }: Match): SQL | undefined {
  if (least === 0) return undefined;
  if (least < sets.length) return sql`${countWords(shopId, sets)} >= ${least}`;
  // Most shops fail the first of these, and are spared the others.
  return and(
    ...sets.map(
      (set) => sql`(select 1 from ${searchTerms} own force index (primary)
        where ${own.shopId} = ${shopId} and ${isIn(own.term, set)} limit 1)`,
    ),
  );
}

/**
 * Tests a shop against a list of all that have the word, which MySQL makes once. A row of that list
 * costs a tenth of what `hasWords` does for a shop. Adding 0 keeps it from becoming a join.
 */
export function isAmongThoseWith(shopId: SQLWrapper, set: TermSet): SQL {
  return sql`(${shopId} in (select ${own.shopId} from ${searchTerms} own
    where ${own.tier} in ${ALL_TIERS} and ${isIn(own.term, set)})) + 0`;
}

/** How many of the sets a shop has a term from. Its terms lie together, so this is one lookup. */
export function countWords(shopId: SQLWrapper, sets: readonly TermSet[]): SQL {
  const found = sets.map((set) => sql`max(${isIn(own.term, set)})`);
  return sql`(select ${sql.join(found, sql` + `)} from ${searchTerms} own force index (primary)
    where ${own.shopId} = ${shopId})`;
}

/** No word holds a character that means something to LIKE. */
function isIn(term: typeof searchTerms.term | typeof own.term, set: TermSet): SQL | undefined {
  return or(
    set.terms.length > 0 ? inArray(term, [...set.terms]) : undefined,
    set.prefix === undefined ? undefined : like(term, `${set.prefix}%`),
  );
}
