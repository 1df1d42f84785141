import { BloomFilter } from 'bloomfilter';
import { describe, MAX_TIMER_MS } from '../check.ts';
import { sleep, within } from '../clock.ts';
import type { Stamp } from '../coherence/change-log.ts';
import { CacheUnavailableError, CacheUsageError } from '../errors.ts';
import { wholeCacheName } from '../names.ts';
import type { BloomSource } from '../options.ts';
import { Entry, NEVER } from '../tiers/entry.ts';
import type { CacheParts } from './parts.ts';

const FALSE_POSITIVE_RATE = 0.01;
const MIN_CAPACITY = 10_000;
/** Room for the keys that are created before the next rebuild. */
const HEADROOM = 1.25;
/** Requests get a turn after this many keys, which is a millisecond or two. */
const KEYS_PER_TURN = 4_000;
const RETRY_MS = 2_000;
/** However short the TTL, a scan is followed by a rest of this many times its length. */
const REST_FACTOR = 10;

interface Filter {
  readonly bits: BloomFilter;
  readonly stamp: Stamp;
  readonly startedAt: number;
}

/**
 * A Bloom filter of the keys that exist. It holds every key that existed at its stamp, because
 * its scan began after that, and every key named since, because it follows the log from then on.
 * A change that names no keys (a tag, the whole cache, a gap) is held to the rule like any other.
 */
export class KnownKeys<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #source: BloomSource<K>;
  readonly #wholeCache: readonly number[];
  #current: Filter | undefined;
  #next: Filter | undefined;
  /** While a build is under way, and for a while after one has failed. */
  #busy = false;
  #cancelNextBuild: (() => void) | undefined;

  constructor(parts: CacheParts<K, V>, source: BloomSource<K>) {
    this.#parts = parts;
    this.#source = source;
    this.#wholeCache = [parts.coherence.follower.slot(wholeCacheName(parts.definition.name))];
  }

  get isReady(): boolean {
    const { follower } = this.#parts.coherence;
    return this.#current !== undefined && follower.accepts(this.#current.stamp, this.#wholeCache);
  }

  /** The log names a key when it is created, changed or deleted, and we cannot tell which. */
  learn(text: string): void {
    this.#current?.bits.add(text);
    this.#next?.bits.add(text);
  }

  /** A null that no tier keeps, if the key surely does not exist. */
  deny(key: K, now: number): Entry<V> | undefined {
    const { coherence, definition, tiers } = this.#parts;
    const filter = this.#current;
    if (!filter || !this.isReady) return this.rebuild();

    const text = definition.text(key);
    if (filter.bits.test(text)) return undefined;
    const address = tiers.address(key, text);
    // The first slot is the key's own, which `learn` has taken care of.
    if (!coherence.follower.accepts(filter.stamp, address.slots.slice(1))) return undefined;
    const lifetime = {
      mode: 'ttl',
      refreshAt: NEVER,
      expiresAt: now + definition.nullTtlMs(key),
    } as const;
    return new Entry<V>(address, filter.stamp, null, filter.startedAt, lifetime, 0);
  }

  /** Starts a build in the background, unless one is under way or has just failed. */
  rebuild(): undefined {
    const { background, clock, closing } = this.#parts;
    if (closing.aborted || this.#busy) return;
    this.#busy = true;
    this.#cancelNextBuild?.();
    const startedAt = clock.monotonicMs();
    const againAfter = (delayMs: number): void => {
      if (closing.aborted) return;
      this.#cancelNextBuild = clock.after(Math.min(delayMs, MAX_TIMER_MS), () => {
        this.#busy = false;
        this.rebuild();
      });
    };
    const build = this.#build().then(
      () => {
        this.#busy = false;
        const restMs = (clock.monotonicMs() - startedAt) * REST_FACTOR;
        if (this.isReady) againAfter(Math.max(this.#source.everyMs, restMs));
        else this.rebuild();
      },
      (error: unknown) => {
        this.#next = undefined;
        againAfter(RETRY_MS);
        if (!closing.aborted) throw error;
      },
    );
    void background.run('build the Bloom filter', build);
  }

  /** The timer of the next build would keep the whole client in memory for up to a TTL. */
  close(): void {
    this.#cancelNextBuild?.();
  }

  async #build(): Promise<void> {
    const { clock, closing, coherence, definition } = this.#parts;
    const count = await this.#inTime(this.#source.count());
    if (!Number.isFinite(count)) throw this.#wrong('count must resolve to a number', count);
    const capacity = Math.ceil(Math.max(count * HEADROOM, MIN_CAPACITY));
    const filter: Filter = {
      bits: BloomFilter.withTargetError(capacity, FALSE_POSITIVE_RATE),
      stamp: coherence.follower.cursor,
      startedAt: clock.wallMs(),
    };
    this.#next = filter;

    const pages = this.#source.keys()[Symbol.asyncIterator]();
    try {
      let added = 0;
      for (;;) {
        const { done, value: keys } = await this.#inTime(pages.next());
        if (done) break;
        if (!Array.isArray(keys)) throw this.#wrong('keys must yield arrays of keys', keys);
        for (const key of keys) {
          filter.bits.add(definition.text(key));
          if (++added % KEYS_PER_TURN === 0) await sleep(clock, 0);
        }
        closing.throwIfAborted();
      }
    } catch (error) {
      pages.return?.().catch(() => {});
      throw error;
    }
    this.#current = filter;
    this.#next = undefined;
  }

  #inTime<T>(step: Promise<T>): Promise<T> {
    const { name, loadTimeoutMs } = this.#parts.definition;
    const late = (): Error =>
      new CacheUnavailableError(
        `Cache "${name}": bloom did not answer within ${loadTimeoutMs} ms.`,
      );
    return within(this.#parts.clock, loadTimeoutMs, Promise.resolve(step), late);
  }

  #wrong(expected: string, got: unknown): Error {
    const message = `Cache "${this.#parts.definition.name}": bloom.${expected}, but gave ${describe(got)}.`;
    return new CacheUsageError('INVALID_LOADER_RESULT', message);
  }
}
