import type { Stamp } from '../coherence/change-log.ts';

/** One attempt to fill some keys. */
export interface LockOwner {
  readonly token: string;
  /** The least stamp that its result will have. */
  readonly stamp: Stamp;
  readonly ttlMs: number;
}

export interface Claim {
  readonly locked: boolean;
  /** The entry as of the moment of the claim. */
  readonly text: string | null;
}

export interface StoredEntry {
  readonly key: string;
  readonly text: string;
  /** Infinity for never. */
  readonly ttlMs: number;
}

/**
 * The tier that instances share. Nothing here rejects: undefined means that it is down. Nothing
 * here is trusted either, since every entry is held to the rule by whoever reads it.
 */
export interface SharedTier {
  /** Its clock minus ours. */
  readonly clockOffsetMs: number;
  /** The key that the other methods take. */
  key(cache: string, version: string | number | undefined, text: string): string;
  read(keys: readonly string[]): Promise<(string | null)[] | undefined>;
  /** Takes each lock that is free, or whose holder is of no use to a reader with this `need`. */
  claim(
    wanted: readonly { key: string; need: number }[],
    owner: LockOwner,
  ): Promise<Claim[] | undefined>;
  renew(keys: readonly string[], owner: LockOwner): Promise<unknown>;
  release(keys: readonly string[], owner: LockOwner): Promise<unknown>;
  /** Stores each entry, unless a newer one is there, and releases the owner's lock on it. */
  store(entries: readonly StoredEntry[], owner?: LockOwner): Promise<unknown>;
  /** Deletes the entries that are older than the stamp. Resolves to their modes, or ''. */
  drop(keys: readonly string[], stamp: Stamp): Promise<string[] | undefined>;
}
