import { BloomFilter as Bits } from 'bloomfilter';
import { describe, MAX_TIMER_MS } from '../api/check.ts';
import { CacheUnavailableError, CacheUsageError } from '../api/errors.ts';
import type { Definition } from '../api/options.ts';
import { untraced } from '../observe/tracing.ts';
import type { Clock, Stamp } from '../ports.ts';
import { Entry, NEVER } from '../protocol/entry.ts';
import type { Protocol } from '../protocol/protocol.ts';
import { UNFOLLOWED, type Validity } from '../protocol/validity.ts';
import type { Addresses } from '../read/addresses.ts';
import { inNoRequest } from '../read/context.ts';
import { LoadScope } from '../read/proof.ts';
import type { Background } from '../runtime/background.ts';
import { sleep, within } from '../runtime/timers.ts';

const FALSE_POSITIVE_RATE = 0.01;
const MIN_CAPACITY = 10_000;
/** Room for the keys that are created before the next rebuild. */
const HEADROOM = 1.25;
/** A build yields to requests after this many keys, which take a millisecond or two. */
const KEYS_PER_TURN = 4_000;
const RETRY_MS = 2_000;
/** However short the TTL, a scan is followed by a pause of this many times its length. */
const PAUSE_FACTOR = 10;

type Source<K> = NonNullable<Definition<K, unknown>['bloom']>;

interface Filter {
  readonly bits: Bits;
  readonly stamp: Stamp;
  readonly startedAt: number;
}

/**
 * A Bloom filter of the keys that exist. It holds every key that existed at its stamp, because
 * its scan began after that, and every key named since, because it follows the log from then on.
 * A change that names no keys (a tag, the whole cache or table, a gap) invalidates it like any entry.
 */
export class BloomFilter<K, V> {
  readonly #definition: Definition<K, V>;
  readonly #source: Source<K>;
  readonly #clock: Clock;
  readonly #validity: Validity;
  readonly #protocol: Protocol;
  readonly #addresses: Addresses<K, V>;
  readonly #background: Background;
  #current: Filter | undefined;
  #next: Filter | undefined;
  /** True while a build is under way, and for a while after one has failed. */
  #busy = false;
  #cancelNextBuild: (() => void) | undefined;

  constructor(
    definition: Definition<K, V>,
    addresses: Addresses<K, V>,
    clock: Clock,
    protocol: Protocol,
    background: Background,
  ) {
    this.#definition = definition;
    this.#source = definition.bloom as Source<K>;
    this.#clock = clock;
    this.#validity = protocol.validity;
    this.#protocol = protocol;
    this.#addresses = addresses;
    this.#background = background;
  }

  get isReady(): boolean {
    const stamp = this.#current?.stamp;
    return stamp !== undefined && this.#validity.accepts(stamp, this.#addresses.common);
  }

  /** The log names a key when it is created, changed or deleted, and we cannot tell which. */
  add(keyString: string): void {
    this.#current?.bits.add(keyString);
    this.#next?.bits.add(keyString);
  }

  /** If the key cannot exist, returns a null entry, which no tier keeps. */
  ruleOut(key: K, now: number): Entry<never> | undefined {
    const filter = this.#current;
    if (!filter || !this.isReady) return this.rebuild();
    if (filter.bits.test(this.#definition.keyToString(key))) return undefined;

    const address = this.#addresses.of(key);
    // The first name is the key's own, and `add` has taken care of writes to that.
    const others = { dependsOn: address.dependsOn.slice(1), matchers: address.matchers };
    if (!this.#validity.accepts(filter.stamp, others)) return undefined;
    const expiresAt = now + this.#definition.nullTtlMs;
    const lifetime = { mode: 'ttl', refreshAt: NEVER, expiresAt } as const;
    return new Entry<never>(address, filter.stamp, null, filter.startedAt, lifetime, 0);
  }

  /** Starts a build in the background, unless one is under way or has just failed. */
  rebuild(): undefined {
    if (this.#background.closed || this.#busy) return;
    this.#busy = true;
    this.#cancelNextBuild?.();
    if (this.#validity.minStamp(this.#addresses.common).seq === UNFOLLOWED) {
      return void this.#rebuildAfter(RETRY_MS);
    }
    const startedAt = this.#clock.monotonicMs();
    const build = untraced(() => inNoRequest(() => this.#build())).then(
      () => {
        this.#busy = false;
        const pauseMs = (this.#clock.monotonicMs() - startedAt) * PAUSE_FACTOR;
        if (this.isReady) this.#rebuildAfter(Math.max(this.#source.everyMs, pauseMs));
        else this.rebuild();
      },
      (error: unknown) => {
        this.#next = undefined;
        this.#rebuildAfter(RETRY_MS);
        if (!this.#background.closed) throw error;
      },
    );
    void this.#background.run('build the Bloom filter', build);
  }

  #rebuildAfter(delayMs: number): void {
    this.#cancelNextBuild = this.#background.after(Math.min(delayMs, MAX_TIMER_MS), () => {
      this.#busy = false;
      this.rebuild();
    });
  }

  async #build(): Promise<void> {
    const count = await this.#inTime(this.#source.count());
    if (!Number.isFinite(count)) throw this.#wrong('count must resolve to a number', count);
    const capacity = Math.ceil(Math.max(count * HEADROOM, MIN_CAPACITY));
    const filter: Filter = {
      bits: Bits.withTargetError(capacity, FALSE_POSITIVE_RATE),
      stamp: this.#validity.cursor,
      startedAt: this.#clock.wallMs(),
    };
    this.#next = filter;

    // The log adds only keys named from now on, so the scan must reflect all before.
    const scope = new LoadScope(this.#clock, this.#protocol, [filter.stamp]);
    const pages = this.#source.keys(scope)[Symbol.asyncIterator]();
    try {
      let added = 0;
      for (;;) {
        const { done, value: keys } = await this.#inTime(pages.next());
        if (!(scope.accepted ?? !this.#definition.proven)) throw this.#unproven();
        if (done) break;
        if (!Array.isArray(keys)) throw this.#wrong('keys must yield arrays of keys', keys);
        for (const key of keys) {
          filter.bits.add(this.#definition.keyToString(key));
          if (++added % KEYS_PER_TURN === 0) await sleep(this.#clock, 0);
        }
        this.#background.throwIfClosed();
      }
    } catch (error) {
      pages.return?.().catch(() => {});
      throw error;
    }
    this.#current = filter;
    this.#next = undefined;
  }

  #inTime<T>(step: Promise<T>): Promise<T> {
    const { name, loadTimeoutMs } = this.#definition;
    const message = `Cache "${name}": bloom did not answer within ${loadTimeoutMs} ms.`;
    const late = (): Error => new CacheUnavailableError(message);
    return within(this.#clock, loadTimeoutMs, Promise.resolve(step), late);
  }

  #unproven(): Error {
    const message = `Cache "${this.#definition.name}": no proof of bloom.keys was accepted.`;
    return new CacheUnavailableError(message);
  }

  #wrong(expected: string, got: unknown): Error {
    const message = `Cache "${this.#definition.name}": bloom.${expected}, but gave ${describe(got)}.`;
    return new CacheUsageError('INVALID_LOADER_RESULT', message);
  }
}
