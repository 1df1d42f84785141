import type { WriteOptions } from './api.ts';
import type { Background } from './background.ts';
import { ChangeSet } from './change-set.ts';
import { checkOptions, describe, invalid } from './check.ts';
import { type Clock, sleep } from './clock.ts';
import type { ChangeLog, Position } from './coherence/change-log.ts';
import type { Coherence } from './coherence/coherence.ts';
import { CacheUnavailableError, closedError } from './errors.ts';
import { WRITE_RULES } from './options.ts';

export interface WriterParts {
  readonly clock: Clock;
  readonly log: ChangeLog;
  readonly coherence: Coherence;
  /** The work that `close` waits for. */
  readonly owed: Background;
}

/** The path of a write: commit with its record, delete from both tiers, pass the barrier. */
export class Writer {
  readonly #parts: WriterParts;
  #closed = false;

  constructor(parts: WriterParts) {
    this.#parts = parts;
  }

  async write<T>(fn: (changes: ChangeSet) => Promise<T>, options: WriteOptions = {}): Promise<T> {
    const { log, owed } = this.#parts;
    if (this.#closed) throw closedError();
    if (typeof fn !== 'function') throw invalid(`write takes a function, but got ${describe(fn)}.`);
    checkOptions('write', options, WRITE_RULES);

    const changes = new ChangeSet(log);
    let result: T;
    try {
      result = await fn(changes);
    } catch (error) {
      changes.close();
      // What `fn` did before it threw may stand, unless it all hung on a commit that failed.
      if (changes.record || (!changes.inTransaction && changes.names().length > 0)) {
        await owed.run('invalidate after a failed write', this.#finish(changes, options));
      }
      // Drizzle hides a failed commit behind the rollback that fails after it.
      throw changes.commitUnknown ?? error;
    }
    changes.close();
    const finished = this.#finish(changes, options);
    void owed.run('write', Promise.allSettled([finished]));
    await finished;
    return result;
  }

  /** Takes no new writes, and resolves once those that have committed are through. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#parts.owed.idle();
  }

  async #finish(changes: ChangeSet, { wait = true, repeatAfterMs }: WriteOptions): Promise<void> {
    const { clock, owed } = this.#parts;
    const spread = this.#spread(
      changes,
      changes.record ?? (await this.#logAfterwards(changes)),
      wait,
    );
    if (repeatAfterMs !== undefined) {
      const again = sleep(clock, repeatAfterMs).then(async () =>
        this.#spread(changes, await this.#logAfterwards(changes), false),
      );
      void owed.run('repeat an invalidation', again);
    }
    if (wait) await spread;
    else void owed.run('delete replaced entries', spread);
  }

  async #logAfterwards(changes: ChangeSet): Promise<Position> {
    const { log } = this.#parts;
    const names = changes.names();
    try {
      // A write that changed nothing may be the retry of one that committed but was never
      // acknowledged. Its caller will take that one as done, so it waits for the whole log.
      return await (names.length > 0 ? log.append(names) : log.head());
    } catch (error) {
      const cause = Object(error).code === 'COMMIT_UNKNOWN' ? Object(error).cause : error;
      throw new CacheUnavailableError(
        `The change could not be logged, so old values may still be served: ${Object(cause).message}`,
        { cause },
      );
    }
  }

  async #spread(changes: ChangeSet, position: Position, wait: boolean): Promise<void> {
    const { coherence, owed } = this.#parts;
    const evictions = Promise.all(
      [...changes.keysByCache].map(([cache, keys]) => cache.evictor.evict(keys, position)),
    );
    const { applied, passed } = coherence.publish(position, wait);
    const rewarmed = Promise.all([evictions, applied]).then(([rewarms, isApplied]) => {
      if (isApplied) for (const rewarm of rewarms) rewarm();
    });
    void owed.run('warm replaced entries', rewarmed);
    await Promise.all([evictions, passed]);
  }
}
