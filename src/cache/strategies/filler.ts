import type { Stamp } from '../coherence/change-log.ts';
import { Entry } from '../tiers/entry.ts';
import type { LockOwner } from '../tiers/shared-tier.ts';
import type { Flight } from './flight.ts';
import { Loader } from './loader.ts';
import type { CacheParts } from './parts.ts';
import type { Policy } from './policy.ts';

interface Made<K, V> {
  readonly flight: Flight<K, V>;
  readonly entry: Entry<V>;
  readonly json: string;
}

export interface FillOptions {
  /** Which tiers get the entries. */
  readonly keep: 'both' | 'lru' | 'neither';
  /** Who holds their locks, if anyone. They are released. */
  readonly owner?: LockOwner | undefined;
  readonly spentMs?: number;
}

/** Ends flights, with what the shared tier had or else with what the source has. */
export class Filler<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #policy: Policy<K, V>;
  readonly #loader: Loader<K, V>;

  constructor(parts: CacheParts<K, V>, policy: Policy<K, V>) {
    this.#parts = parts;
    this.#policy = policy;
    this.#loader = new Loader(parts);
  }

  /** Lands the flight if the text is an entry that it can accept. */
  fromShared(flight: Flight<K, V>, text: string | null | undefined, now: number): boolean {
    if (!text) return false;
    const { tiers } = this.#parts;
    const entry = tiers.format.read(flight.address, text, flight.logId);
    if (!entry || !flight.accepts(entry, now) || !this.#policy.isAlive(entry, now)) return false;
    tiers.keepLocally(entry, now);
    flight.land(entry, 'redis');
    return true;
  }

  /** One load for all of them. It never rejects: each flight lands or fails. */
  async fromSource(flights: readonly Flight<K, V>[], options: FillOptions): Promise<void> {
    const { clock, locks, tiers } = this.#parts;
    const { keep, owner } = options;
    let made: Made<K, V>[] = [];
    let stored: Made<K, V>[] = [];
    try {
      const { stamp, values } = await this.#loader.load(
        flights.map(({ key }) => key),
        flights.map(({ address }) => address.text),
        options.spentMs ?? 0,
      );
      const now = clock.wallMs();
      made = flights.flatMap((each) => this.#make(each, values.get(each.address.text), stamp, now));
      // A renewal's entry is stored even if it has expired, because it must displace the old one.
      const kept = made.filter(({ flight, entry }) => entry.expiresAt > now || flight.renewal);
      if (keep !== 'neither') for (const { entry } of kept) tiers.keepLocally(entry, now);
      if (keep === 'both') stored = kept;
      // Awaited, so that once a reader has its answer no other instance has to load it.
      await tiers.share(stored, owner);
    } catch (error) {
      for (const flight of flights) flight.fail(error);
    }
    for (const { flight, entry } of made) flight.land(entry, 'source');
    if (owner) {
      await locks.release(owner, new Set(stored.map(({ entry }) => tiers.sharedKey(entry.text))));
    }
  }

  /** A value that cannot be kept fails its own flight, and no other. */
  #make(
    flight: Flight<K, V>,
    loaded: V | null | undefined,
    stamp: Stamp,
    now: number,
  ): Made<K, V>[] {
    const { format } = this.#parts.tiers;
    const { key, address, renewal } = flight;
    try {
      const json = format.encodeValue(address.name, loaded ?? null);
      const value = format.decodeValue(JSON.parse(json));
      const lifetime = this.#policy.lifetime(key, address.name, value, now, renewal?.wish);
      return [
        { flight, json, entry: new Entry(address, stamp, value, now, lifetime, json.length) },
      ];
    } catch (error) {
      flight.fail(error);
      return [];
    }
  }
}
