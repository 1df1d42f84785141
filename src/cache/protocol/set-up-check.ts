import type { Events } from '../observe/events.ts';
import type { Clock } from '../ports.ts';

/** `reset` takes a lease, so no operator changes the logId this often. */
const TOO_MANY_LOG_IDS = 6;
const WITHIN_MS = 4_000;
const REMEMBERED_LOG_IDS = 100;

/** Tells two wrong set-ups from the logIds that an instance meets. Neither makes an answer stale. */
export class SetUpCheck {
  readonly #clock: Clock;
  readonly #events: Events;
  #changedAt: number[] = [];
  #known: string[] = [];

  constructor(clock: Clock, events: Events) {
    this.#clock = clock;
    this.#events = events;
  }

  logIdChanged(from: string): void {
    const now = this.#clock.monotonicMs();
    this.#remember(from);
    this.#changedAt = [...this.#changedAt.filter((at) => now - at < WITHIN_MS), now];
    if (this.#changedAt.length < TOO_MANY_LOG_IDS) return;
    this.#changedAt = [];
    this.#events.emit.warning?.({
      code: 'TWO_WRITABLE_SERVERS',
      message:
        'The change log keeps moving between servers, so nothing stays cached. The database ' +
        'address must lead to one writable server: make every other read-only, or stop it.',
    });
  }

  /** A message had this logId, and the log, read since, has another. Returns whether that is news. */
  heardOtherLog(logId: string): boolean {
    if (this.#known.includes(logId)) return false;
    this.#remember(logId);
    this.#events.emit.warning?.({
      code: 'SHARED_PREFIX',
      message:
        'A deployment with another database uses the same Redis and key prefix. Answers stay ' +
        "right, but each overwrites the other's entries. Give each a prefix of its own.",
    });
    return true;
  }

  #remember(logId: string): void {
    this.#known = [...this.#known.slice(-REMEMBERED_LOG_IDS), logId];
  }
}
