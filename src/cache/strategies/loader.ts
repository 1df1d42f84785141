import pLimit, { type LimitFunction } from 'p-limit';
import { describe } from '../check.ts';
import { within } from '../clock.ts';
import type { Stamp } from '../coherence/change-log.ts';
import { CacheBusyError, CacheUnavailableError, CacheUsageError } from '../errors.ts';
import type { CacheParts } from './parts.ts';

const RETRY_AFTER_MS = 250;

export interface Loaded<V> {
  readonly stamp: Stamp;
  /** By the text of their keys. */
  readonly values: ReadonlyMap<string, V | null | undefined>;
}

/** Calls a cache's `load`: a bounded number at once, from a bounded queue, for a bounded time. */
export class Loader<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #limit: LimitFunction;
  #admitted = 0;
  #successes = 0;

  constructor(parts: CacheParts<K, V>) {
    this.#parts = parts;
    this.#limit = pLimit(parts.definition.loadConcurrency);
  }

  /** `spentMs` is taken off the time limit. */
  async load(keys: K[], texts: readonly string[], spentMs: number): Promise<Loaded<V>> {
    const { clock, definition } = this.#parts;
    const { loadConcurrency, loadQueueLimit, loadTimeoutMs } = definition;
    if (this.#admitted >= loadConcurrency + loadQueueLimit) {
      throw this.#overloaded(`${loadQueueLimit} loads are already waiting`);
    }
    const deadline = clock.monotonicMs() + Math.max(loadTimeoutMs - spentMs, loadTimeoutMs / 4);
    const successesBefore = this.#successes;
    const queued = this.#admitted++ >= loadConcurrency;

    // If others were answered while we queued, the source is overloaded rather than away.
    const late = (): Error =>
      queued && this.#successes > successesBefore
        ? this.#overloaded(`a load waited too long for its turn`)
        : new CacheUnavailableError(
            `Cache "${definition.name}": load did not answer within ${loadTimeoutMs} ms.`,
          );
    try {
      // Loads ahead of us have earlier deadlines, so our turn comes before ours has passed.
      return await this.#limit(() => this.#run(keys, texts, deadline, late));
    } finally {
      this.#admitted--;
    }
  }

  async #run(
    keys: K[],
    texts: readonly string[],
    deadline: number,
    late: () => Error,
  ): Promise<Loaded<V>> {
    const { clock, coherence, counts, definition, events } = this.#parts;
    const startedAt = clock.monotonicMs();
    if (startedAt >= deadline) throw late();
    const report = (outcome: { error?: unknown }): void =>
      events.emit.load?.({
        cache: definition.name,
        keys: texts.length,
        durationMs: clock.monotonicMs() - startedAt,
        ...outcome,
      });

    counts.loads++;
    try {
      // Stamp first. Otherwise we could read the old row, apply a write's record, and then stamp
      // that row as if it were newer.
      const stamp = coherence.follower.cursor;
      const loading = Promise.resolve(definition.load(keys));
      const values = this.#byText(await within(clock, deadline - startedAt, loading, late), texts);
      this.#successes++;
      report({});
      return { stamp, values };
    } catch (error) {
      counts.loadFailures++;
      report({ error });
      throw error;
    }
  }

  #byText(result: unknown, texts: readonly string[]): Loaded<V>['values'] {
    const { name, loadedText } = this.#parts.definition;
    const wrong = (problem: string): Error =>
      new CacheUsageError('INVALID_LOADER_RESULT', `Cache "${name}": load ${problem}.`);
    if (!(result instanceof Map)) {
      throw wrong(`must resolve to a Map of key to value, but gave ${describe(result)}`);
    }
    const asked = new Set(texts);
    const values = new Map<string, V>();
    for (const [key, value] of result) {
      const text = loadedText(key);
      // Ignoring a stray key would cache a null for the key that the loader meant by it.
      if (text === undefined || !asked.has(text)) {
        throw wrong(`must give only keys that it was asked for, but gave ${describe(key)}`);
      }
      values.set(text, value);
    }
    return values;
  }

  #overloaded(reason: string): Error {
    const { clock, coherence, counts, definition } = this.#parts;
    const outage = coherence.sourceOutage();
    if (outage) return outage;
    counts.busy++;
    const retryAfterMs = Math.round(RETRY_AFTER_MS * (1 + clock.random()));
    return new CacheBusyError(`Cache "${definition.name}" is busy: ${reason}.`, retryAfterMs);
  }
}
