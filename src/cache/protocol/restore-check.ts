/**
 * A restore, or a server that loses commits, takes the log back. No record can then outdate what the
 * lost commits left in the shared store, and an instance that starts afterwards remembers nothing.
 *
 * So the store keeps the highest position that any instance has applied under each `logId`. An
 * instance takes no entry from the store before it has found that position in the log.
 */
import type {
  Claim,
  Clock,
  LockOwner,
  LockRequest,
  Position,
  SharedStore,
  Stamp,
  StoredEntry,
} from '../ports.ts';
import { within } from '../runtime/timers.ts';
import type { Follower } from './follower.ts';
import { sharedRead } from './shared-read.ts';
import { NOWHERE } from './validity.ts';

/** After this long a read goes on as if the store were down. */
const WAIT_MS = 500;

export class RestoreCheckedStore implements SharedStore {
  /** Compares the store's highest position with the log, and raises it to our cursor. It never rejects. */
  readonly check: () => Promise<void> = sharedRead(() => this.#check());

  readonly #clock: Clock;
  readonly #store: SharedStore;
  readonly #follower: Follower;
  #checkedLogId: string | undefined;
  #raisedTo: Position = NOWHERE;

  constructor(clock: Clock, store: SharedStore, follower: Follower) {
    this.#clock = clock;
    this.#store = store;
    this.#follower = follower;
  }

  get clockOffsetMs(): number {
    return this.#store.clockOffsetMs;
  }

  get prefix(): string {
    return this.#store.prefix;
  }

  read(keys: readonly string[]): Promise<(string | null)[] | undefined> {
    return this.#onceChecked(() => this.#store.read(keys));
  }

  claim(requests: readonly LockRequest[], owner: LockOwner): Promise<Claim[] | undefined> {
    return this.#onceChecked(() => this.#store.claim(requests, owner));
  }

  store(entries: readonly StoredEntry[], owner?: LockOwner): Promise<unknown> {
    // Ahead of the entries, in case this process dies before its next check.
    if (this.#raisedTo !== this.#follower.cursor) void this.#check();
    return this.#store.store(entries, owner);
  }

  renew(keys: readonly string[], owner: LockOwner): Promise<unknown> {
    return this.#store.renew(keys, owner);
  }

  release(keys: readonly string[], owner: LockOwner): Promise<unknown> {
    return this.#store.release(keys, owner);
  }

  drop(keys: readonly string[], stamp: Stamp): Promise<string[] | undefined> {
    return this.#store.drop(keys, stamp);
  }

  raiseHighest(position: Position): Promise<Position | null | undefined> {
    return this.#store.raiseHighest(position);
  }

  get #isChecked(): boolean {
    return this.#checkedLogId === this.#follower.cursor.logId;
  }

  #onceChecked<T>(read: () => Promise<T>): Promise<T | undefined> {
    if (this.#isChecked) return read();
    const readIfChecked = (): Promise<T> | undefined => (this.#isChecked ? read() : undefined);
    return within(this.#clock, WAIT_MS, this.check(), Error).then(readIfChecked, readIfChecked);
  }

  async #check(): Promise<void> {
    const { cursor } = this.#follower;
    if (cursor === NOWHERE) return;
    // The first look raises nothing, or it could hide the evidence from instances that start with us.
    const raisesTo = this.#isChecked ? cursor : { ...cursor, seq: 0 };
    this.#raisedTo = raisesTo;
    const highest = await this.#store.raiseHighest(raisesTo);
    if (highest === undefined) return;
    try {
      if (highest) await this.#follower.rotateIfLost(highest);
    } catch {
      return; // The log cannot be read, which its own check reports.
    }
    if (this.#follower.cursor.logId !== cursor.logId) return this.#check();
    this.#checkedLogId = cursor.logId;
  }
}
