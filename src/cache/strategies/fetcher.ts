import type { Standing } from '../coherence/coherence.ts';
import { Filler } from './filler.ts';
import type { Flight } from './flight.ts';
import { Mutex } from './mutex.ts';
import type { CacheParts } from './parts.ts';
import type { Policy } from './policy.ts';

/** Takes a batch of the LRU's misses to Redis, and what Redis lacks to the source. */
export class Fetcher<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #policy: Policy<K, V>;
  readonly #filler: Filler<K, V>;
  readonly #mutex: Mutex<K, V> | undefined;
  #inFlight = new Map<string, Flight<K, V>>();

  constructor(parts: CacheParts<K, V>, policy: Policy<K, V>) {
    const { shared } = parts.tiers;
    this.#parts = parts;
    this.#policy = policy;
    this.#filler = new Filler(parts, policy);
    this.#mutex = shared && new Mutex(parts, shared, this.#filler);
  }

  /**
   * A flight under way that a reader may join in place of its own. One that took off before a
   * write which the reader must see will not do.
   */
  joinable(own: Flight<K, V>): Flight<K, V> | undefined {
    const other = this.#inFlight.get(own.address.text);
    return other && !other.isOver && other.serves(own) ? other : undefined;
  }

  /** Resolves when every flight is over, and never rejects. Keys must differ. */
  async fly(flights: Flight<K, V>[], standing: Standing): Promise<void> {
    // Without a log nobody can tell whether an entry, or even a load in flight, is recent enough.
    if (standing === 'uncached') return this.#filler.fromSource(flights, { keep: 'neither' });

    for (const flight of flights) this.#inFlight.set(flight.address.text, flight);
    try {
      await this.#fetch(flights, standing);
    } catch (error) {
      for (const flight of flights) flight.fail(error);
    }
    for (const flight of flights) {
      const { text } = flight.address;
      if (this.#inFlight.get(text) === flight) this.#inFlight.delete(text);
    }
    // V8 links each table that a Map outgrows to the next, so an old Map keeps finished flights
    // alive until a full collection.
    if (this.#inFlight.size === 0) this.#inFlight = new Map();
  }

  async #fetch(flights: Flight<K, V>[], standing: Standing): Promise<void> {
    const { clock, tiers } = this.#parts;
    const texts = await tiers.shared?.read(
      flights.map(({ address }) => tiers.sharedKey(address.text)),
    );
    if (!texts || !this.#mutex) {
      if (tiers.shared) for (const flight of flights) this.#missed(flight);
      return this.#filler.fromSource(flights, { keep: 'lru' });
    }

    const now = clock.wallMs();
    const locked: Flight<K, V>[] = [];
    const unlocked: Flight<K, V>[] = [];
    flights.forEach((flight, i) => {
      if (this.#filler.fromShared(flight, texts[i], now)) return;
      this.#missed(flight);
      const takesLock = flight.renewal !== undefined || this.#policy.takesLock(flight.key);
      (takesLock && standing === 'sure' ? locked : unlocked).push(flight);
    });
    if (locked.length > 0) await this.#mutex.fill(locked, unlocked);
    else if (unlocked.length > 0) await this.#filler.fromSource(unlocked, { keep: 'both' });
  }

  #missed({ address, renewal }: Flight<K, V>): void {
    if (renewal) return;
    const { counts, definition, events } = this.#parts;
    counts.redisMisses++;
    events.emit.miss?.({ cache: definition.name, key: address.name, tier: 'redis' });
  }
}
