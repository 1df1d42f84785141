import {
  type Claim,
  type Clock,
  type LockOwner,
  type LockRequest,
  MEMBER_TTL_MS,
  type Position,
  type SharedStore,
  type Stamp,
  type StoredEntry,
} from '../../ports.ts';
import { covers } from '../../protocol/validity.ts';

type Header = Stamp & { readonly mode: string; readonly loadedAt: number };

/** The shared store in this process's memory. Instances share it by sharing the object. */
export class MemoryStore implements SharedStore {
  readonly clockOffsetMs = 0;
  readonly prefix = '';

  protected entries = new Map<string, Header & { text: string; expiresAt: number }>();
  protected highest = new Map<string, Position>();
  protected readonly locks = new Map<string, LockOwner & { renewedAt: number }>();
  readonly #clock: Pick<Clock, 'monotonicMs'>;

  constructor(clock: Pick<Clock, 'monotonicMs'>) {
    this.#clock = clock;
  }

  async read(keys: readonly string[]): Promise<(string | null)[]> {
    return keys.map((key) => this.#entry(key)?.text ?? null);
  }

  async claim(requests: readonly LockRequest[], owner: LockOwner): Promise<Claim[]> {
    const now = this.#clock.monotonicMs();
    return requests.map(({ key, minSeq }) => {
      const holder = this.locks.get(key);
      const locked =
        !holder ||
        !covers(holder.stamp, { logId: owner.stamp.logId, seq: minSeq }) ||
        now - holder.renewedAt > Math.min(holder.ttlMs, MEMBER_TTL_MS);
      if (locked) this.locks.set(key, { ...owner, renewedAt: now });
      return { locked, text: this.#entry(key)?.text ?? null };
    });
  }

  async renew(keys: readonly string[], owner: LockOwner): Promise<void> {
    const now = this.#clock.monotonicMs();
    for (const lock of keys.map((key) => this.locks.get(key))) {
      if (lock?.token === owner.token && now - lock.renewedAt <= lock.ttlMs) lock.renewedAt = now;
    }
  }

  async release(keys: readonly string[], owner?: LockOwner): Promise<void> {
    for (const key of keys) if (this.locks.get(key)?.token === owner?.token) this.locks.delete(key);
  }

  async store(entries: readonly StoredEntry[], owner?: LockOwner): Promise<void> {
    for (const { key, text, ttlMs } of entries) {
      void this.release([key], owner);
      const { logId, seq, mode, loadedAt }: Header = JSON.parse(text);
      const old = this.#entry(key);
      if (old?.logId === logId && (old.seq - seq || old.loadedAt - loadedAt) > 0) continue;
      const expiresAt = this.#clock.monotonicMs() + ttlMs;
      this.entries.set(key, { logId, seq, mode, loadedAt, text, expiresAt });
    }
  }

  async drop(keys: readonly string[], write: Stamp): Promise<string[]> {
    return keys.map((key) => {
      const entry = this.#entry(key);
      return entry && !covers(entry, write) && this.entries.delete(key) ? entry.mode : '';
    });
  }

  async raiseHighest(position: Position): Promise<Position | null> {
    const highest = this.highest.get(position.logId) ?? null;
    if (position.seq > (highest?.seq ?? 0)) this.highest.set(position.logId, position);
    return highest;
  }

  #entry(key: string): (Header & { text: string }) | undefined {
    const entry = this.entries.get(key);
    if (entry && entry.expiresAt <= this.#clock.monotonicMs()) this.entries.delete(key);
    return this.entries.get(key);
  }
}
