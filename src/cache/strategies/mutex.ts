import { randomId, sleep } from '../clock.ts';
import { CacheBusyError } from '../errors.ts';
import type { LockOwner, SharedTier } from '../tiers/shared-tier.ts';
import type { Filler } from './filler.ts';
import type { Flight } from './flight.ts';
import type { CacheParts } from './parts.ts';

const FIRST_PAUSE_MS = 3;
const MAX_PAUSE_MS = 50;

/**
 * Lets one instance load a key while the others wait for its entry. The lock only saves work: each
 * waiter holds what it finds to its own `need`, and with Redis down everybody just loads.
 */
export class Mutex<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #shared: SharedTier;
  readonly #filler: Filler<K, V>;

  constructor(parts: CacheParts<K, V>, shared: SharedTier, filler: Filler<K, V>) {
    this.#parts = parts;
    this.#shared = shared;
    this.#filler = filler;
  }

  /** Ends every flight. Those in `unlocked` need no lock, and share the first load. */
  async fill(flights: Flight<K, V>[], unlocked: Flight<K, V>[]): Promise<void> {
    const { clock, counts, definition, events } = this.#parts;
    // Our own keys are filled before we wait for others', or two overlapping batches would each
    // hold what the other is waiting for.
    let waiting = await this.#claimAndFill(flights, unlocked, 0);
    if (waiting.length === 0) return;

    const { name, lockWaitMs } = definition;
    const keys = waiting.length;
    const startedAt = clock.monotonicMs();
    const waitedMs = (): number => clock.monotonicMs() - startedAt;
    counts.lockWaits++;
    for (
      let pauseMs = FIRST_PAUSE_MS;
      waiting.length > 0 && waitedMs() < lockWaitMs;
      pauseMs *= 2
    ) {
      pauseMs = Math.min(pauseMs, MAX_PAUSE_MS);
      await sleep(clock, pauseMs * (0.5 + clock.random() / 2));
      if (this.#parts.coherence.sourceOutage()) {
        // The holder is about to fail. Taking turns after it would only multiply the delay.
        await this.#filler.fromSource(waiting, { keep: 'both', spentMs: waitedMs() });
        waiting = [];
      } else {
        waiting = await this.#claimAndFill(waiting, [], waitedMs());
      }
    }
    const timedOut = waiting.length > 0;
    events.emit.lockWait?.({ cache: name, keys, durationMs: waitedMs(), timedOut });
    if (!timedOut) return;
    counts.busy++;
    throw new CacheBusyError(
      `Cache "${name}" is busy: another instance has been loading for over ${lockWaitMs} ms.`,
      Math.round(500 * (1 + clock.random())),
    );
  }

  /** Returns the flights whose locks others hold. Time spent waiting comes off the load's. */
  async #claimAndFill(
    flights: Flight<K, V>[],
    unlocked: Flight<K, V>[],
    spentMs: number,
  ): Promise<Flight<K, V>[]> {
    const { clock, coherence, definition, locks, tiers } = this.#parts;
    const owner: LockOwner = {
      token: randomId(),
      stamp: coherence.follower.cursor,
      ttlMs: definition.lockTtlMs,
    };
    const wanted = flights.map(({ address, need }) => ({
      key: tiers.sharedKey(address.text),
      need,
    }));
    const claims = await this.#shared.claim(wanted, owner);

    // A claim that timed out may still have been carried out, so its locks count as ours.
    const isOurs = (i: number): boolean => claims?.[i]?.locked ?? true;
    const ourKeys = wanted.filter((_, i) => isOurs(i)).map(({ key }) => key);
    const now = clock.wallMs();
    const toLoad = [...unlocked];
    const waiting: Flight<K, V>[] = [];
    flights.forEach((flight, i) => {
      // The second look matters even with the lock in hand: we miss, the holder stores its entry
      // and releases the lock, and only then do we take it.
      if (this.#filler.fromShared(flight, claims?.[i]?.text, now)) return;
      (isOurs(i) ? toLoad : waiting).push(flight);
    });

    if (ourKeys.length > 0) locks.hold(ourKeys, owner);
    if (toLoad.length > 0) await this.#filler.fromSource(toLoad, { keep: 'both', owner, spentMs });
    else await locks.release(owner);
    return waiting;
  }
}
