import type { Events } from '../observe/events.ts';
import { inSpan, startSpan } from '../observe/tracing.ts';
import { type ChangeLog, type Clock, LEASE_MS, type Roster, type Stamp } from '../ports.ts';
import { sharedRead } from './shared-read.ts';
import { covers } from './validity.ts';

const REREAD_MS = 25;

/** Given the first roster that is read, resolves to the position to wait for, which may be later. */
type Extend = (roster: Roster) => Promise<Stamp>;

interface Waiter {
  position: Stamp;
  /** Set until it has been applied to a roster. */
  extend: Extend | undefined;
  /** Each member's cursor, as it last confirmed it. */
  readonly confirmed: Map<string, Stamp>;
  roster?: Roster;
  release(timedOut: boolean): void;
}

/**
 * Holds a write's acknowledgement back until every instance that holds a lease has applied it.
 * Waiting one lease is always enough. Confirmations and the roster only end the wait sooner.
 */
export class Barrier {
  passed = 0;
  timeouts = 0;

  readonly #clock: Clock;
  readonly #events: Events;
  readonly #readRoster: () => Promise<Roster>;
  readonly #waiters = new Set<Waiter>();

  constructor(clock: Clock, log: ChangeLog, events: Events) {
    this.#clock = clock;
    this.#events = events;
    this.#readRoster = sharedRead(() => log.roster());
  }

  /** Call it after `position` has committed. It never rejects. */
  wait(position: Stamp, extend?: Extend): Promise<void> {
    const startedAt = this.#clock.monotonicMs();
    const span = startSpan('cache.barrier', { 'shopgraph.seq': position.seq });
    return new Promise((resolve) => {
      // Timers can fire a millisecond early.
      const cancel = this.#clock.after(LEASE_MS + 1, () => waiter.release(true));
      const waiter: Waiter = {
        position,
        extend,
        confirmed: new Map(),
        release: (timedOut) => {
          if (!this.#waiters.delete(waiter)) return;
          cancel();
          this.passed++;
          if (timedOut) this.timeouts++;
          const durationMs = this.#clock.monotonicMs() - startedAt;
          this.#events.emit.barrier?.({ seq: position.seq, durationMs, timedOut });
          span?.setAttribute('shopgraph.timed_out', timedOut).end();
          resolve();
        },
      };
      this.#waiters.add(waiter);
      void inSpan(span, () => this.#watchRoster(waiter));
    });
  }

  confirmed(memberId: string, cursor: Stamp): void {
    for (const waiter of this.#waiters) {
      if (!covers(cursor, waiter.position)) continue;
      waiter.confirmed.set(memberId, cursor);
      if (allHaveApplied(waiter)) waiter.release(false);
    }
  }

  async #watchRoster(waiter: Waiter): Promise<void> {
    if (!this.#waiters.has(waiter)) return;
    try {
      const roster = await this.#readRoster();
      if (waiter.extend) waiter.position = await waiter.extend(roster);
      waiter.extend = undefined;
      waiter.roster = roster;
    } catch {
      // While the log cannot tell, the write just waits out the lease.
    }
    if (allHaveApplied(waiter)) waiter.release(false);
    else this.#clock.after(REREAD_MS, () => void this.#watchRoster(waiter));
  }
}

function allHaveApplied({ roster, confirmed, position }: Waiter): boolean {
  return (
    roster?.complete === true &&
    roster.members.every(({ id, cursor }) =>
      [cursor, confirmed.get(id)].some((each) => each && covers(each, position)),
    )
  );
}
