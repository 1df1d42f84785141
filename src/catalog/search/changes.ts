/**
 * How a change to a shop's terms is reported, and which searches it can affect. It is one change to
 * the shop's row of `derived_shops`, with all of its terms, so a search can tell that a shop with
 * one of its words lacks the others.
 */
import type { Dependency } from '../../cache/index.ts';
import { isInSet, type Match } from './match.ts';
import { isOfName, type Terms } from './terms.ts';

interface TermsChange {
  /** The terms that came or went, or moved between the name and another field. */
  readonly differing: readonly string[];
  readonly kept: readonly string[];
  /** The shop has another level of popularity. */
  readonly isReordered: boolean;
}

/** Undefined if the terms and their tiers are the same. */
export function describeTermsChange(before: Terms, after: Terms): TermsChange | undefined {
  const all = [...new Set([...before.keys(), ...after.keys()])];
  const isKept = (term: string): boolean => {
    const [was, is] = [before.get(term), after.get(term)];
    return was !== undefined && is !== undefined && isOfName(was) === isOfName(is);
  };
  const [kept, differing] = [all.filter(isKept), all.filter((term) => !isKept(term))];
  const isReordered = kept.some((term) => before.get(term) !== after.get(term));
  return isReordered || differing.length > 0 ? { differing, kept, isReordered } : undefined;
}

/** What a value has made of the shops' terms. */
interface UseOfTerms {
  /** For each word, whether a term satisfies it. */
  readonly words: readonly ((term: string) => boolean)[];
  /** A match has this many of them. */
  readonly least: number;
  /** The shops whose relevance it holds. */
  readonly ranked?: readonly number[] | undefined;
  /** It holds only some matches, picked by their popularity and by how common each word is. */
  readonly isSample?: boolean;
  /** It settled for fewer words or more typos, so any shop with one of them can change it. */
  readonly isLenient?: boolean;
}

export const ANY_TERMS: Dependency = { table: 'derived_shops' };

export function onTerms({ words, least, ranked, isSample, isLenient }: UseOfTerms): Dependency {
  return {
    ...ANY_TERMS,
    affectedBy({ after, detail }): boolean {
      if (!detail) return true;
      const { differing, kept, isReordered } = detail as TermsChange;
      if (differing.length > 0 && ranked?.includes(after?.shop_id as number)) return true;
      const isWordChanged = words.some((satisfies) => differing.some(satisfies));
      if (isWordChanged && (isSample || isLenient)) return true;
      if (!isWordChanged && !(isReordered && isSample)) return false;
      return words.filter((word) => differing.some(word) || kept.some(word)).length >= least;
    },
  };
}

/** For a list or a count of a text's matches, besides what it depends on in `shops`. */
export function matchDependencies(match: Match): Dependency[] {
  return 'ids' in match ? [] : [onTerms({ words: match.sets.map(isInSet), least: match.least })];
}
