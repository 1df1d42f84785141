import { badInput } from '../graphql/errors.ts';

/** How many ids one argument may hold. */
const MAX_IDS = 250;

const DIGITS = /^\d+$/;

/**
 * The number that an id stands for, or undefined if nothing can have it. Every id from outside
 * passes through here, so that "007" and "7", which MySQL takes for the same, are one cache key.
 */
export function parseId(text: string): number | undefined {
  if (!DIGITS.test(text)) return undefined;
  const id = Number(text);
  return id >= 1 && id <= Number.MAX_SAFE_INTEGER ? id : undefined;
}

export function checkIdCount(ids: readonly string[], argument = 'ids'): void {
  if (ids.length > MAX_IDS) {
    throw badInput(`${argument} may hold at most ${MAX_IDS} ids, but holds ${ids.length}.`);
  }
}

/** Parses an argument's ids, and drops repeats and those that nothing can have. */
export function distinctIds(ids: readonly string[], argument?: string): number[] {
  checkIdCount(ids, argument);
  return [...new Set(ids.map(parseId))].filter((id) => id !== undefined);
}
