import { AsyncResource } from 'node:async_hooks';
import { closedError } from '../api/errors.ts';
import type { ReadScope, WatchOptions } from '../api/types.ts';
import type { Events } from '../observe/events.ts';
import type { Clock } from '../ports.ts';
import { hashName, type NameHash } from '../protocol/names.ts';
import type { Protocol } from '../protocol/protocol.ts';
import type { Background } from '../runtime/background.ts';
import { createQueues, type Queues } from './queues.ts';
import { Watch, type WatchHost } from './watch.ts';
import { Watcher } from './watcher.ts';

/** An instance's watches, indexed by the names that they read, so a record wakes only its own. */
export class Watches implements WatchHost {
  readonly clock: Clock;
  readonly protocol: Protocol;
  readonly events: Events;
  readonly background: Background;
  readonly queues: Queues;

  /** A watch that is not shared has a symbol for its key. */
  readonly #byKey = new Map<string | symbol, Watch<unknown>>();
  readonly #byName = new Map<NameHash, Set<Watch<unknown>>>();

  constructor(clock: Clock, protocol: Protocol, events: Events, background: Background) {
    this.clock = clock;
    this.protocol = protocol;
    this.events = events;
    this.background = background;
    this.queues = createQueues(clock);
    events.on('log', () => this.wakeAll());
    // The log can be lost while the lease still holds. Reads turn stale only when both are gone.
    events.on('lease', ({ sure }) => !sure && !protocol.stats().reachable && this.wakeAll());
  }

  watch<T>(read: (scope: ReadScope) => T | Promise<T>, options: WatchOptions): Watcher<T> {
    const { key = Symbol() } = options;
    // Bound, or a later run would be in the async context of the write that woke it.
    const run = AsyncResource.bind((scope: ReadScope) => scope.run(() => read(scope)));
    return new Watcher(options, () => {
      this.background.throwIfClosed();
      const watch = this.#byKey.get(key) ?? new Watch<unknown>(this, key, run);
      this.#byKey.set(key, watch);
      return watch as Watch<T>;
    });
  }

  changed(names: Iterable<string>): void {
    if (this.#byName.size === 0) return;
    for (const name of names) {
      for (const watch of this.#byName.get(hashName(name)) ?? []) watch.check();
    }
  }

  /** For a gap in the log, a new `logId`, and the loss or return of the log. */
  wakeAll(): void {
    for (const watch of this.#byKey.values()) watch.restart();
  }

  index(watch: Watch<unknown>, names: readonly NameHash[]): void {
    for (const name of names) {
      this.#byName.set(name, (this.#byName.get(name) ?? new Set()).add(watch));
    }
  }

  unindex(watch: Watch<unknown>, names: readonly NameHash[]): void {
    for (const name of names) {
      const watches = this.#byName.get(name);
      if (watches?.delete(watch) && watches.size === 0) this.#byName.delete(name);
    }
  }

  remove(key: string | symbol): void {
    this.#byKey.delete(key);
  }

  close(): void {
    for (const watch of this.#byKey.values()) watch.fail(closedError());
  }
}
