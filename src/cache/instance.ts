import { Background } from './background.ts';
import { DefinedCache, type SharedParts } from './cache.ts';
import { invalid } from './check.ts';
import { within } from './clock.ts';
import { Coherence, type CoherenceParts } from './coherence/coherence.ts';
import { closedError } from './errors.ts';
import type { ClientStats } from './observe.ts';
import type { Definition } from './options.ts';
import { Scope } from './scope.ts';
import { HeldLocks } from './strategies/lock.ts';
import { Lru } from './tiers/lru.ts';
import type { SharedTier } from './tiers/shared-tier.ts';
import { Writer } from './writer.ts';

/** How long `close` waits for work that nothing depends on. */
const CLOSE_GRACE_MS = 500;

export interface InstanceParts extends Omit<CoherenceParts, 'background'> {
  readonly shared: SharedTier;
  readonly lruMaxBytes: number;
  readonly member: boolean;
}

/**
 * One process's share of the cache, with no I/O and no clock of its own. `CacheClient` runs it on
 * Redis and a real log, and the simulation runs the same code on stand-ins.
 */
export class Instance {
  readonly coherence: Coherence;
  readonly writer: Writer;

  readonly #parts: InstanceParts;
  readonly #shared: SharedParts;
  readonly #closing = new AbortController();
  readonly #caches = new Map<string, DefinedCache<never, unknown>>();

  constructor(parts: InstanceParts) {
    const { clock, events, log, shared } = parts;
    const background = new Background(events);
    const closing = this.#closing.signal;
    const coherence = new Coherence(
      { ...parts, background },
      { changed: (names) => this.#changed(names), voided: (logId) => this.#voided(logId) },
    );
    this.#parts = parts;
    this.coherence = coherence;
    this.writer = new Writer({ clock, log, coherence, owed: new Background(events) });
    this.#shared = {
      clock,
      events,
      shared,
      background,
      closing,
      coherence,
      follower: coherence.follower,
      writer: this.writer,
      lru: new Lru(parts.lruMaxBytes),
      locks: new HeldLocks(clock, shared),
    };
  }

  start(): Promise<void> {
    return this.coherence.start(this.#parts.member);
  }

  define<K, V>(definition: Definition<K, V>): DefinedCache<K, V> {
    this.checkOpen();
    if (this.#caches.has(definition.name)) {
      throw invalid(`Cache "${definition.name}" is already defined on this client.`);
    }
    // A one-shot command would scan every key for the sake of a few reads.
    const bloom = this.#parts.member ? definition.bloom : undefined;
    const cache = new DefinedCache({ ...definition, bloom }, this.#shared);
    this.#caches.set(definition.name, cache as unknown as DefinedCache<never, unknown>);
    cache.buildFilter();
    return cache;
  }

  scope(trace: boolean): Scope {
    return new Scope(this.#parts.clock, this.coherence, trace);
  }

  checkOpen(): void {
    this.#closing.signal.throwIfAborted();
  }

  stats(): Omit<ClientStats, 'redis'> {
    const caches = [...this.#caches].map(([name, cache]) => ({ name, ...cache.stats() }));
    const lrus = [this.#shared.lru.stats(), ...caches.flatMap(({ ownLru }) => ownLru)];
    const total = (field: keyof ClientStats['lru']): number =>
      lrus.reduce((sum, lru) => sum + lru[field], 0);
    return {
      caches: Object.fromEntries(caches.map(({ name, counts }) => [name, counts])),
      lru: {
        bytes: total('bytes'),
        maxBytes: total('maxBytes'),
        entries: total('entries'),
        evictions: total('evictions'),
      },
      log: this.coherence.stats(),
      hotKeys: caches.flatMap(({ hotKeys }) => hotKeys).sort((a, b) => b.reads - a.reads),
    };
  }

  async close(): Promise<void> {
    const { background, clock, locks } = this.#shared;
    await this.writer.close();
    this.#closing.abort(closedError());
    for (const cache of this.#caches.values()) cache.close();
    await background.run('leave the members', this.coherence.stop());
    await within(clock, CLOSE_GRACE_MS, background.idle(), () => new Error()).catch(() => {});
    await locks.releaseAll();
    this.#parts.bus.close();
    this.#parts.log.close();
  }

  #changed(names: readonly string[]): void {
    for (const name of names) {
      const colon = name.indexOf(':');
      const cache = colon > 0 ? this.#caches.get(name.slice(0, colon)) : undefined;
      if (!cache) continue;
      const text = name.slice(colon + 1);
      if (text === '*') cache.allChanged();
      else cache.changed(text);
    }
  }

  #voided(logId: string): void {
    for (const cache of this.#caches.values()) cache.allChanged();
    this.#parts.events.emit.reset?.({ logId });
  }
}
