import { checkOptions, describe, invalid } from '../api/check.ts';
import { CacheUnavailableError } from '../api/errors.ts';
import { WRITE_RULES } from '../api/options.ts';
import type { WriteOptions } from '../api/types.ts';
import type { Events } from '../observe/events.ts';
import type { ChangeLog, Clock, Position } from '../ports.ts';
import type { Protocol } from '../protocol/protocol.ts';
import { Background } from '../runtime/background.ts';
import { sleep } from '../runtime/timers.ts';
import { type Caches, ChangeSet } from './change-set.ts';

/** The path of a write: commit with its record, delete from both tiers, wait at the barrier. */
export class Writer {
  readonly #clock: Clock;
  readonly #log: ChangeLog;
  readonly #protocol: Protocol;
  readonly #caches: Caches;
  /** The work that `close` waits for. */
  readonly #pendingWrites: Background;

  constructor(clock: Clock, protocol: Protocol, events: Events, caches: Caches) {
    this.#clock = clock;
    this.#log = protocol.log;
    this.#caches = caches;
    this.#protocol = protocol;
    this.#pendingWrites = new Background(clock, events);
  }

  async write<T>(fn: (changes: ChangeSet) => Promise<T>, options: WriteOptions = {}): Promise<T> {
    this.#pendingWrites.throwIfClosed();
    if (typeof fn !== 'function') throw invalid(`write takes a function, but got ${describe(fn)}.`);
    checkOptions('write', options, WRITE_RULES);
    const written = this.#write(fn, options);
    void this.#pendingWrites.run('write', Promise.allSettled([written]));
    return await written;
  }

  /** Takes no new writes, and resolves once those that have begun have finished. */
  close(): Promise<void> {
    this.#pendingWrites.close();
    return this.#pendingWrites.idle();
  }

  async #write<T>(fn: (changes: ChangeSet) => Promise<T>, options: WriteOptions): Promise<T> {
    const changes = new ChangeSet(this.#protocol, this.#caches);
    let result: T;
    try {
      result = await fn(changes);
    } catch (error) {
      changes.close();
      // What `fn` wrote before it threw may have committed, unless its own commit failed.
      if (changes.record || (!changes.inTransaction && changes.names().length > 0)) {
        await this.#pendingWrites.run(
          'invalidate after a failed write',
          this.#finish(changes, options),
        );
      }
      // Drizzle hides a failed commit behind the rollback that fails after it.
      throw changes.commitUnknown ?? error;
    }
    changes.close();
    await this.#finish(changes, options);
    return result;
  }

  async #finish(changes: ChangeSet, { wait = true, repeatAfterMs }: WriteOptions): Promise<void> {
    const position = changes.record ?? (await this.#logAfterwards(changes));
    const published = this.#publish(changes, position, wait);
    if (repeatAfterMs !== undefined) {
      const again = sleep(this.#clock, repeatAfterMs).then(async () =>
        this.#publish(changes, await this.#logAfterwards(changes), false),
      );
      void this.#pendingWrites.run('repeat an invalidation', again);
    }
    if (wait) await published;
    else void this.#pendingWrites.run('delete replaced entries', published);
  }

  async #logAfterwards(changes: ChangeSet): Promise<Position> {
    const names = changes.names();
    try {
      // A write that changed nothing may repeat one that was never acknowledged, or another writer's.
      // Its caller will take that one as done, so it waits for all that has been committed.
      return await (names.length > 0 ? this.#log.append(names) : this.#protocol.latest());
    } catch (error) {
      const cause = Object(error).code === 'COMMIT_UNKNOWN' ? Object(error).cause : error;
      throw new CacheUnavailableError(
        `The change could not be logged, so old values may still be served: ${Object(cause).message}`,
        { cause },
      );
    }
  }

  async #publish(changes: ChangeSet, position: Position, wait: boolean): Promise<void> {
    const evictions = Promise.all(
      [...changes.replacedKeys].map(([cache, keys]) => cache.evict(keys, position)),
    );
    const { applied, passed } = this.#protocol.publish(position, wait);
    const rewarmed = Promise.all([evictions, applied]).then(([rewarms, isApplied]) => {
      if (isApplied) for (const rewarm of rewarms) rewarm();
    });
    void this.#pendingWrites.run('warm replaced entries', rewarmed);
    await Promise.all([evictions, passed]);
  }
}
