import type { Clock } from '../clock.ts';
import type { Events } from '../events.ts';
import {
  type ChangeLog,
  covers,
  LEASE_MS,
  type Position,
  type Roster,
  type Stamp,
} from './change-log.ts';
import { sharedRead } from './shared-read.ts';

const REREAD_MS = 25;

interface Waiter {
  readonly position: Position;
  readonly confirmed: Set<string>;
  roster?: Roster;
  release(timedOut: boolean): void;
}

/**
 * Holds a write's acknowledgement back until no sure instance can be unaware of it. Waiting one
 * lease is always enough. Confirmations and rosters are only a way out sooner.
 */
export class Barrier {
  passed = 0;
  timeouts = 0;

  readonly #clock: Clock;
  readonly #events: Events;
  readonly #readRoster: () => Promise<Roster>;
  readonly #waiters = new Set<Waiter>();

  constructor(parts: { clock: Clock; log: ChangeLog; events: Events }) {
    this.#clock = parts.clock;
    this.#events = parts.events;
    this.#readRoster = sharedRead(() => parts.log.roster());
  }

  /** Call it after `position` has committed. It never rejects. */
  wait(position: Position): Promise<void> {
    const startedAt = this.#clock.monotonicMs();
    return new Promise((resolve) => {
      // Timers can fire a millisecond early.
      const cancel = this.#clock.after(LEASE_MS + 1, () => waiter.release(true));
      const waiter: Waiter = {
        position,
        confirmed: new Set(),
        release: (timedOut) => {
          if (!this.#waiters.delete(waiter)) return;
          cancel();
          this.passed++;
          if (timedOut) this.timeouts++;
          const durationMs = this.#clock.monotonicMs() - startedAt;
          this.#events.emit.barrier?.({ seq: position.seq, durationMs, timedOut });
          resolve();
        },
      };
      this.#waiters.add(waiter);
      void this.#watchRoster(waiter);
    });
  }

  confirmed(memberId: string, cursor: Stamp): void {
    for (const waiter of this.#waiters) {
      if (!covers(cursor, waiter.position)) continue;
      waiter.confirmed.add(memberId);
      if (everyoneKnows(waiter)) waiter.release(false);
    }
  }

  async #watchRoster(waiter: Waiter): Promise<void> {
    if (!this.#waiters.has(waiter)) return;
    // A roster that cannot be read only closes the early way out.
    waiter.roster = await this.#readRoster().catch(() => waiter.roster);
    if (everyoneKnows(waiter)) waiter.release(false);
    else this.#clock.after(REREAD_MS, () => void this.#watchRoster(waiter));
  }
}

function everyoneKnows({ roster, confirmed, position }: Waiter): boolean {
  return (
    roster?.complete === true &&
    roster.members.every(({ id, cursor }) => confirmed.has(id) || covers(cursor, position))
  );
}
