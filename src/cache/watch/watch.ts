/**
 * A function that runs again whenever something that it read has changed. What always holds:
 *
 * - Runs never overlap, so results never go back in time.
 * - A result is either indexed under the names that it read, with a timer for its expiry, or it is
 *   outdated. An outdated watch runs again as soon as its pause is over and a watcher is waiting.
 * - A watcher's first result has a receipt that holds when it asks, or comes from a run that began
 *   afterwards. So it keeps the promise, as a read would.
 */
import { isDeepStrictEqual } from 'node:util';
import { MAX_TIMER_MS } from '../api/check.ts';
import { CacheBusyError, CacheUnavailableError } from '../api/errors.ts';
import type { ReadScope, Receipt } from '../api/types.ts';
import type { Events } from '../observe/events.ts';
import type { Clock } from '../ports.ts';
import type { NameHash } from '../protocol/names.ts';
import type { Protocol } from '../protocol/protocol.ts';
import type { Stamped } from '../protocol/validity.ts';
import { Scope } from '../read/scope.ts';
import type { Background } from '../runtime/background.ts';
import { sleep } from '../runtime/timers.ts';
import type { Group, Queues, RunQueue } from './queues.ts';

/** The pause between two runs. It doubles each time that a result is outdated within it. */
const MIN_PAUSE_MS = 20;
const MAX_PAUSE_MS = 250;
/** The longest pause after runs that had no receipt, which no record can wake. */
const MAX_RETRY_MS = 5_000;
/** A watch whose run took this long, or whose pause has grown past it, goes to the busy queue. */
const BUSY_MS = 50;
/** Handing a result to many watchers lets the event loop turn this often. */
const SLICE_MS = 4;

export interface WatchHost {
  readonly clock: Clock;
  readonly protocol: Protocol;
  readonly events: Events;
  readonly background: Background;
  readonly queues: Queues;
  index(watch: Watch<unknown>, names: readonly NameHash[]): void;
  unindex(watch: Watch<unknown>, names: readonly NameHash[]): void;
  remove(key: string | symbol): void;
}

export interface Result<T> {
  readonly value: T;
  /** Goes up by one with each run whose value differs from the one before. */
  readonly version: number;
}

export interface Listener<T> {
  readonly group: Group;
  /** Returns false if it has had this result already, and goes on waiting. */
  offer(result: Result<T>): boolean;
  fail(error: unknown): void;
}

export class Watch<T> {
  readonly #host: WatchHost;
  readonly #key: string | symbol;
  readonly #read: (scope: ReadScope) => T | Promise<T>;
  readonly #listeners = new Set<Listener<T>>();
  /** The listeners that want a result, each with the number of the first run that it accepts. */
  readonly #waiting = new Map<Listener<T>, number>();

  #state: 'current' | 'outdated' | 'queued' | 'running' | 'publishing' | 'ended' = 'outdated';
  #result: Result<T> | undefined;
  /** Set only while the result is being published or is current. */
  #receipt: Receipt | undefined;
  /** Set only while the result is current. */
  #inputs: Stamped | undefined;
  #names: readonly NameHash[] = [];
  #runs = 0;
  #restarted = false;
  #hasNewcomer = false;
  #pauseMs = 0;
  #endedAt = 0;
  #tookMs = 0;
  /** The expiry of a current result, or the end of an outdated one's pause. */
  #cancelTimer: (() => void) | undefined;
  /** Lets the run that is queued take a listener's turn. */
  #giveTurn: ((listener: Listener<T>) => void) | undefined;

  constructor(host: WatchHost, key: string | symbol, read: (scope: ReadScope) => T | Promise<T>) {
    this.#host = host;
    this.#key = key;
    this.#read = read;
  }

  /** Offers results to the listener until it takes one. */
  request(listener: Listener<T>): void {
    const isNew = !this.#listeners.has(listener);
    this.#listeners.add(listener);
    const mustRun = isNew && !this.#receipt?.holds();
    if (mustRun) this.outdate();
    const isLatest = this.#state === 'current' || this.#state === 'publishing';
    if (!mustRun && isLatest && this.#result && listener.offer(this.#result)) return;
    this.#waiting.set(listener, mustRun ? this.#runs + 1 : 0);
    this.#hasNewcomer ||= mustRun;
    if (this.#state === 'queued') this.#giveTurn?.(listener);
    else if (mustRun || !this.#cancelTimer) this.#schedule();
  }

  leave(listener: Listener<T>): void {
    this.#waiting.delete(listener);
    if (!this.#listeners.delete(listener) || this.#listeners.size > 0) return;
    this.#stopWatching();
    this.#state = 'ended';
    this.#host.remove(this.#key);
  }

  fail(error: unknown): void {
    for (const listener of this.#listeners) listener.fail(error);
  }

  /** A record has one of its names, but may be about other rows. */
  check(): void {
    if (this.#inputs && !this.#host.protocol.validity.isValid(this.#inputs)) this.outdate();
  }

  outdate(): void {
    if (this.#state !== 'current') return;
    const wasQuiet = this.#host.clock.monotonicMs() - this.#endedAt > this.#pauseMs;
    this.#stopWatching();
    this.#backOff(wasQuiet ? MIN_PAUSE_MS : MAX_PAUSE_MS);
  }

  /** Outdates the result, or that of the run in flight, and forgets the pause. */
  restart(): void {
    this.#restarted = true;
    if (this.#state !== 'current' && this.#state !== 'outdated') return;
    this.#stopWatching();
    this.#backOff(MIN_PAUSE_MS);
  }

  #backOff(maxMs: number): void {
    this.#pauseMs = Math.min(Math.max(2 * this.#pauseMs, MIN_PAUSE_MS), maxMs);
    this.#state = 'outdated';
    this.#receipt = undefined;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#state !== 'outdated' || this.#waiting.size === 0) return;
    const { clock, background } = this.#host;
    const enqueue = (): void => {
      this.#cancelTimer = undefined;
      this.#state = 'queued';
      const queue = this.#queue();
      const run = (): Promise<void> => this.#run();
      this.#giveTurn = ({ group }): void => queue.add(run, group);
      for (const listener of this.#waiting.keys()) this.#giveTurn(listener);
    };
    const pauseMs = this.#hasNewcomer ? Math.min(this.#pauseMs, MAX_PAUSE_MS) : this.#pauseMs;
    const leftMs = this.#endedAt + pauseMs - clock.monotonicMs();
    this.#cancelTimer?.();
    if (leftMs > 0) this.#cancelTimer = background.after(leftMs, enqueue);
    else enqueue();
  }

  #queue(): RunQueue {
    const { first, busy, quick } = this.#host.queues;
    if (this.#hasNewcomer) return first;
    return Math.max(this.#pauseMs, this.#tookMs) > BUSY_MS ? busy : quick;
  }

  async #run(): Promise<void> {
    if (this.#state !== 'queued') return;
    const { clock, protocol, events } = this.#host;
    const startedAt = clock.monotonicMs();
    const scope = new Scope(clock, protocol);
    this.#state = 'running';
    this.#runs++;
    this.#restarted = false;
    this.#hasNewcomer = false;
    try {
      const value = await this.#read(scope);
      this.#receipt = scope.receipt();
      await this.#publish(value);
    } catch (error) {
      const mayPass = error instanceof CacheBusyError || error instanceof CacheUnavailableError;
      if (!mayPass) return this.fail(error);
      events.emit.backgroundError?.({ task: 'run a watch', error });
      scope.bypassed();
    }
    this.#endedAt = clock.monotonicMs();
    this.#tookMs = this.#endedAt - startedAt;
    if (this.#listeners.size > 0) this.#startWatching(scope);
  }

  async #publish(value: T): Promise<void> {
    const { clock } = this.#host;
    const last = this.#result;
    const result =
      last && isDeepStrictEqual(last.value, value)
        ? last
        : { value, version: (last?.version ?? 0) + 1 };
    this.#result = result;
    if (this.#state === 'running') this.#state = 'publishing';

    let sliceEndsAt = clock.monotonicMs() + SLICE_MS;
    for (const [listener, firstRun] of this.#waiting) {
      if (firstRun > this.#runs || !listener.offer(result)) continue;
      this.#waiting.delete(listener);
      // The listener's own work is done in microtasks, which count towards the slice.
      await undefined;
      if (clock.monotonicMs() < sliceEndsAt) continue;
      await sleep(clock, 0);
      sliceEndsAt = clock.monotonicMs() + SLICE_MS;
    }
  }

  /** Checks and indexes in one tick: a record may have been applied while the run was in flight. */
  #startWatching(scope: Scope): void {
    const { clock, protocol, background } = this.#host;
    const inputs: Stamped = { ...scope.stamp, ...scope.inputs(), validAt: undefined };
    const leftMs = scope.expiresAt - clock.wallMs();
    if (this.#restarted) {
      this.#backOff(MIN_PAUSE_MS);
    } else if (!this.#receipt || leftMs <= 0) {
      this.#backOff(MAX_RETRY_MS);
    } else if (!protocol.validity.isValid(inputs)) {
      this.#backOff(MAX_PAUSE_MS);
    } else {
      this.#state = 'current';
      this.#inputs = inputs;
      this.#names = [
        ...inputs.dependsOn,
        ...inputs.matchers.flatMap(({ gates }) => gates[0] ?? []),
      ];
      this.#host.index(this, this.#names);
      this.#cancelTimer = background.after(Math.min(leftMs + 1, MAX_TIMER_MS), () =>
        this.outdate(),
      );
      if (this.#hasNewcomer) this.outdate();
    }
  }

  #stopWatching(): void {
    this.#host.unindex(this, this.#names);
    this.#names = [];
    this.#inputs = undefined;
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
  }
}
