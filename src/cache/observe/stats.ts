/** The public types of what the library reports about itself: events, counters and status. */
import type { Tier } from '../api/types.ts';
import type { Change } from '../rows/types.ts';

interface KeyEvent {
  readonly cache: string;
  /** The key's name, as in `shop:7`. */
  readonly key: string;
}

interface BatchEvent {
  readonly cache: string;
  /** How many keys the batch had. */
  readonly keys: number;
  readonly durationMs: number;
}

export interface CacheEvents {
  hit: KeyEvent & { readonly tier: Exclude<Tier, 'source'> };
  /** A tier had nothing that the read could accept. */
  miss: KeyEvent & { readonly tier: Exclude<Tier, 'source'> };
  /** A read was answered with null. */
  null: KeyEvent & { readonly from: Tier | 'bloom' };
  /** A read was answered while the log could not be read. */
  stale: KeyEvent;
  /** A call of `load` ended. */
  load: BatchEvent & { readonly error?: unknown };
  /** A reader stopped waiting for other instances' locks. */
  lockWait: BatchEvent & { readonly timedOut: boolean };
  /** A background rebuild ended. */
  rebuild: BatchEvent & { readonly error?: unknown };
  /** Redis was given up on (`open`), or answers again (`closed`). */
  breaker: { readonly state: 'open' | 'closed'; readonly error?: unknown };
  /** The change log could not be read, or can be again. */
  log: { readonly reachable: boolean; readonly error?: unknown };
  /** This instance's lease lapsed (`sure` is false), or was regained. */
  lease: { readonly sure: boolean };
  /** A write finished waiting: for every member, or for a whole lease if `timedOut`. */
  barrier: { readonly seq: number; readonly durationMs: number; readonly timedOut: boolean };
  /**
   * A change was applied here. Without `change`, anything in the table may have changed, and without
   * `table`, anything at all. A cache that is invalidated whole is reported like a table.
   */
  change: { readonly table?: string; readonly change?: Change };
  /** The log has a new `logId`, so everything cached before is invalid. */
  reset: { readonly logId: string };
  /** The set-up is wrong. `message` names the cause, and `code` stays the same between releases. */
  warning: { readonly code: string; readonly message: string };
  /** Work that no caller was waiting for failed. None of it is needed for correctness. */
  backgroundError: { readonly task: string; readonly error: unknown };
}

/** Counts since the cache was defined, except where a field says "now". */
export interface CacheStats {
  lruHits: number;
  lruMisses: number;
  redisHits: number;
  redisMisses: number;
  /** Reads answered with null, those of the Bloom filter included. */
  nulls: number;
  bloomRejections: number;
  stale: number;
  /** Calls of `load`. */
  loads: number;
  loadFailures: number;
  /** Loads and lock waits that ended in `BUSY`. */
  busy: number;
  lockWaits: number;
  /** Keys rebuilt in the background. */
  rebuilds: number;
  /** Keys waiting for a rebuild now. */
  rebuildQueue: number;
  /** Whether the Bloom filter is built and current now. */
  bloomReady: boolean;
}

export interface ClientStats {
  readonly caches: Readonly<Record<string, Readonly<CacheStats>>>;
  /** The shared LRU and those of `localOnly` caches, together. */
  readonly lru: {
    readonly bytes: number;
    readonly maxBytes: number;
    readonly entries: number;
    readonly evictions: number;
  };
  readonly redis: {
    readonly breaker: 'open' | 'closed';
    readonly commands: number;
    readonly failures: number;
    /** Whether Redis answers but takes no new entries, as when it is full and cannot evict. */
    readonly refusesWrites: boolean;
    /** What is wrong with Redis's set-up now. Each is also emitted once, as a `warning`. */
    readonly warnings: readonly CacheEvents['warning'][];
  };
  readonly log: {
    readonly logId: string;
    readonly cursor: number;
    /** Whether this instance holds a lease. */
    readonly sure: boolean;
    readonly reachable: boolean;
    /** Whether `reachable` is false only because the log's server is read-only. */
    readonly readOnly: boolean;
    /** Time since the start of the last log read that caught up. */
    readonly lagMs: number;
    readonly lapsedLeases: number;
    readonly barriers: number;
    readonly barrierTimeouts: number;
  };
  /** The keys that `auto` considers hot now, hottest first; at most 1,000 a cache. */
  readonly hotKeys: readonly { readonly key: string; readonly reads: number }[];
}

/** The state of the whole deployment, read from the log and from Redis. */
export interface CacheStatus {
  readonly log: { readonly logId: string; readonly seq: number; readonly records: number };
  readonly members: readonly {
    readonly id: string;
    /** Host name and process id. */
    readonly label: string;
    readonly port?: number;
    readonly cursor: number;
    /** How many records its row is behind the log. */
    readonly lag: number;
    readonly expiresInMs: number;
  }[];
  /** Members that fell silent in the last ten minutes without leaving. A Redis log lists none. */
  readonly lost: readonly {
    readonly id: string;
    readonly label: string;
    readonly port?: number;
    readonly silentMs: number;
  }[];
  /** Summed over the masters of a cluster. Null when Redis cannot be reached. */
  readonly redis: {
    readonly usedBytes: number;
    /** 0 when there is no limit. */
    readonly maxBytes: number;
    readonly evictionPolicy: string;
    readonly keys: number;
    readonly keysWithExpiry: number;
    readonly expiredKeys: number;
    readonly evictedKeys: number;
  } | null;
}
