import { invalid } from '../api/check.ts';
import type { Definition } from '../api/options.ts';
import { Lru } from '../local/lru.ts';
import type { ClientStats } from '../observe/stats.ts';
import type { Effects } from '../protocol/inputs.ts';
import { keyName } from '../protocol/names.ts';
import { Protocol, type ProtocolOptions } from '../protocol/protocol.ts';
import { Locks } from '../read/locks.ts';
import { Scope } from '../read/scope.ts';
import { pinPrefix } from '../rows/tables.ts';
import type { Change } from '../rows/types.ts';
import { Background } from '../runtime/background.ts';
import { within } from '../runtime/timers.ts';
import { Watches } from '../watch/watches.ts';
import { Writer } from '../write/writer.ts';
import { DefinedCache } from './cache.ts';

/** How long `close` waits for work that nothing depends on. */
const CLOSE_GRACE_MS = 500;

export interface InstanceOptions extends ProtocolOptions {
  readonly lruMaxBytes: number;
  readonly member: boolean;
}

/**
 * One process's caches, on whichever adapters it is given. `CacheClient` runs it on Redis and a
 * real log, and the simulation runs it on the memory adapters.
 */
export class Instance {
  readonly protocol: Protocol;
  readonly writer: Writer;
  readonly background: Background;
  readonly watches: Watches;

  readonly #options: InstanceOptions;
  readonly #locks: Locks;
  /** By their caches' `localOnly`, which most lack. */
  readonly #lrus = new Map<object | undefined, Lru>();
  readonly #caches = new Map<string, DefinedCache<never, unknown>>();
  /** By how the names of their keys begin: `shop:`, and for rows `shops.id=` too. */
  readonly #byPrefix = new Map<string, DefinedCache<never, unknown>[]>();

  constructor(options: InstanceOptions) {
    const { clock, events } = options;
    this.#options = options;
    this.background = new Background(clock, events);
    this.protocol = new Protocol(options, this.background, {
      changed: (effects) => this.#changed(effects),
      skipped: () => {
        this.watches.wakeAll();
        events.emit.change?.({});
      },
      logIdChanged: (logId) => {
        for (const cache of this.#caches.values()) cache.changed('*');
        events.emit.reset?.({ logId });
      },
    });
    this.writer = new Writer(clock, this.protocol, events, this.#caches);
    this.watches = new Watches(clock, this.protocol, events, this.background);
    this.#locks = new Locks(clock, this.protocol.store);
    this.#lrus.set(undefined, new Lru(options.lruMaxBytes));
  }

  start(): Promise<void> {
    return this.protocol.start(this.#options.member);
  }

  define<K, V>(definition: Definition<K, V>): DefinedCache<K, V> {
    const { background, protocol, writer } = this;
    const { clock, events, member } = this.#options;
    const { store } = protocol;
    background.throwIfClosed();
    if (this.#caches.has(definition.name)) {
      throw invalid(`Cache "${definition.name}" is already defined on this client.`);
    }
    if (definition.proven && !protocol.log.proof) {
      throw invalid(`Cache "${definition.name}": proven needs a SQL log. Pass log to connect.`);
    }
    const { localOnly } = definition;
    const lru = this.#lrus.get(localOnly) ?? new Lru(localOnly?.maxBytes as number);
    this.#lrus.set(localOnly, lru);
    const cache = new DefinedCache(
      // A one-shot command would scan every key for the sake of a few reads.
      member ? definition : { ...definition, bloom: undefined },
      { clock, protocol, writer, lru, store, locks: this.#locks, events, background },
    );
    const { name, rows } = definition;
    const any = cache as unknown as DefinedCache<never, unknown>;
    this.#caches.set(name, any);
    for (const prefix of [keyName(name, ''), rows && pinPrefix(rows.table, rows.column)]) {
      if (prefix) this.#byPrefix.set(prefix, [...(this.#byPrefix.get(prefix) ?? []), any]);
    }
    return cache;
  }

  cacheNames(): string[] {
    return [...this.#caches.keys()];
  }

  scope(trace: boolean): Scope {
    return new Scope(this.#options.clock, this.protocol, trace);
  }

  stats(): Omit<ClientStats, 'redis'> {
    const caches = [...this.#caches.values()];
    return {
      caches: Object.fromEntries(caches.map((cache) => [cache.name, cache.stats()])),
      lru: Lru.stats(this.#lrus.values()),
      log: this.protocol.stats(),
      hotKeys: caches.flatMap((cache) => cache.hotKeys()).sort((a, b) => b.reads - a.reads),
    };
  }

  async close(): Promise<void> {
    const { clock, bus, log } = this.#options;
    await this.writer.close();
    this.background.close();
    this.watches.close();
    await this.background.run('leave the members', this.protocol.stop());
    await within(clock, CLOSE_GRACE_MS, this.background.idle(), () => new Error()).catch(() => {});
    await this.#locks.releaseAll();
    bus.close();
    log.close?.();
  }

  #changed({ names, details }: Effects): void {
    const { emit } = this.#options.events;
    for (const name of names) {
      const start = name.search(/[:=]/) + 1;
      const caches = start > 0 ? this.#byPrefix.get(name.slice(0, start)) : undefined;
      for (const cache of caches ?? []) cache.changed(name.slice(start));
      if (!name.endsWith(':*')) continue;
      const table = name.slice(0, -2);
      for (const cache of this.#caches.values())
        if (cache.rows?.table === table) cache.changed('*');
      emit.change?.({ table });
    }
    for (const { table, detail } of details) {
      if (table) emit.change?.({ table, change: detail as Change });
    }
    this.watches.changed(names);
  }
}
