/** How a change to a shop's terms is reported, and which searches it can affect. */
import { isOfName, type Terms } from './terms.ts';

/** The detail of a change to `derived_shops`. Terms are joined by spaces. */
interface TermsChange {
  /** The terms that came or went, or moved between the name and another field. */
  readonly differing: string;
  /** The shop's other terms. If no term differs, these have moved to another tier. */
  readonly kept: string;
}

/** Undefined if the terms and their tiers are the same. */
export function describeTermsChange(before: Terms, after: Terms): TermsChange | undefined {
  const all = [...new Set([...before.keys(), ...after.keys()])];
  if (all.every((term) => before.get(term) === after.get(term))) return undefined;
  const isKept = (term: string): boolean => {
    const [was, is] = [before.get(term), after.get(term)];
    return was !== undefined && is !== undefined && isOfName(was) === isOfName(is);
  };
  return {
    differing: all.filter((term) => !isKept(term)).join(' '),
    kept: all.filter(isKept).join(' '),
  };
}
