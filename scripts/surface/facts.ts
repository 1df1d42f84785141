/**
 * A part of the public surface, as lines of text. An offer is something that users can use, and a
 * demand is something that they must supply to use it. A change is breaking if it removes an offer,
 * or adds a demand to an existing one.
 */
export interface Facts {
  readonly offers: string[];
  /** What must be supplied, under the offer that wants it. */
  readonly demands: Record<string, string[]>;
}

export function noFacts(): Facts {
  return { offers: [], demands: {} };
}

export function demand(facts: Facts, offer: string, what: string): void {
  facts.demands[offer] = [...(facts.demands[offer] ?? []), what];
}

export function brokenFacts(before: Facts, after: Facts): string[] {
  const lost = before.offers.filter((offer) => !after.offers.includes(offer));
  const imposed = before.offers.flatMap((offer) =>
    (after.demands[offer] ?? [])
      .filter((what) => !before.demands[offer]?.includes(what))
      .map((what) => `${offer} now requires ${what}`),
  );
  return [...lost.map((offer) => `${offer} was removed or changed`), ...imposed];
}
