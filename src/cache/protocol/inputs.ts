/** The two sides that `Validity` compares: what a value depends on, and what a record changed. */
import type { NameHash } from './names.ts';

export interface Inputs {
  /** A write to any of these outdates the value. */
  readonly dependsOn: readonly NameHash[];
  readonly matchers: readonly Matcher[];
}

/** Depends on a table or a tag, but only on those of its changes that `isAffected` picks. */
export interface Matcher {
  /** The details that it is asked about. */
  readonly topic: NameHash;
  /**
   * A change that affects it has a name from each of these lists. So while one list is untouched, it
   * needs no details, however old it is. The first is the one that is touched least.
   */
  readonly gates: readonly (readonly NameHash[])[];
  /** The part of `isAffected` that is JSON, and so can be stored with an entry. */
  readonly filter?: object | undefined;
  /** Roughly how much memory it keeps. */
  readonly bytes: number;
  isAffected(detail: unknown): boolean;
}

/** A row's change, or what a write said of one of its tags. */
export interface Detail {
  readonly topic: NameHash;
  /** Set for a row's change. */
  readonly table?: string;
  readonly detail: unknown;
  readonly bytes: number;
}

export interface Effects {
  readonly names: Set<string>;
  readonly details: Detail[];
}

export const NO_MATCHERS: readonly Matcher[] = [];
export const NO_INPUTS: Inputs = { dependsOn: [], matchers: NO_MATCHERS };

export function mergeInputs(all: Iterable<Inputs>): Inputs {
  const dependsOn = new Set<NameHash>();
  const matchers = new Set<Matcher>();
  for (const inputs of all) {
    for (const name of inputs.dependsOn) dependsOn.add(name);
    for (const matcher of inputs.matchers) matchers.add(matcher);
  }
  return { dependsOn: [...dependsOn], matchers: matchers.size > 0 ? [...matchers] : NO_MATCHERS };
}

export function bytesOfInputs({ dependsOn, matchers }: Inputs): number {
  return matchers.reduce((sum, { bytes }) => sum + bytes, 8 * dependsOn.length);
}
