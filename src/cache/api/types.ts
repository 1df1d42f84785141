/** The library's public types: what a caller passes in, and the handles that come back. */
import type { ConnectionOptions } from 'node:tls';
import type { Cluster, Redis } from 'ioredis';
import type { ChangeLog, SqlTransaction } from '../ports.ts';
import type { Change, Dependency, RowChange } from '../rows/types.ts';

export interface ConnectOptions {
  /**
   * A `redis://`, `rediss://`, `redis+cluster://h:p,h:p` or `redis+sentinel://h:p,h:p/name` URL,
   * or an ioredis client. Only a client's settings are copied: it is never used or closed.
   */
  redis: string | Redis | Cluster;
  /** TLS options for a `redis` URL, such as `ca`. Giving them turns TLS on. */
  redisTls?: ConnectionOptions | undefined;
  /** A Redis command that takes longer is a miss, and counts towards the breaker. Default 200. */
  redisTimeoutMs?: number | undefined;
  /**
   * Starts every key, lock, stream and channel in Redis. Default `cache:`, but required without a
   * `log`, since nothing else then tells this service's entries from another's.
   */
  prefix?: string | undefined;
  /** Where changes are logged. Default: a Redis stream, whose promise is weaker. */
  log?: ChangeLog | undefined;
  /** The size of the in-process LRU that all caches share. Default 128 MiB. */
  lruMaxBytes?: number | undefined;
  /**
   * Set it to false in a one-shot command: writers then never wait for this process, and each of
   * its reads consults the log first. Default true.
   */
  member?: boolean | undefined;
  /** The port that this process serves, to tell it from others in `status()`. */
  port?: number | undefined;
}

export type Strategy = 'pass-through' | 'mutex' | 'logical' | 'pinned' | 'auto';

/** A key that needs no `key` function. Keys are matched by their string form. */
export type PlainKey = string | number | bigint;

/** Turns values into data that the default codec keeps (JSON, `Date`, `bigint`), and back. */
export interface Codec<V> {
  encode(value: V): unknown;
  decode(data: unknown): V;
}

export interface BloomOptions<K> {
  /** Roughly how many keys exist. It sizes the filter. */
  count(): Promise<number>;
  /** Every key that exists, a page at a time, read from the primary. */
  keys(context: LoadContext): AsyncIterable<readonly K[]>;
}

/** Shows which server answered a load, and how far it had got. */
export interface Proof {
  /** One SELECT. Run it before your own, on the same connection. */
  readonly sql: string;
  /** Takes its rows. If false, throw yours away, and ask the primary on a new connection. */
  accepts(rows: unknown): boolean;
}

/** What `load` is given. Its values depend on all that it reads from other caches. */
export interface LoadContext extends ReadScope {
  /** With it the promise holds through a failover, and a load may read a replica. It needs a SQL log. */
  readonly proof: Proof;
}

export interface CacheOptions<K, V> {
  /** Letters, digits, `_`, `.` and `-`. The key 7 of the cache `shop` is named `shop:7`. */
  name: string;
  /**
   * Reads a batch from the source. A key left out is cached as null. It runs in no request's async
   * context, and takes all that it needs from its keys.
   */
  load(keys: K[], context: LoadContext): Promise<ReadonlyMap<K | PlainKey, V | null | undefined>>;
  /** Says that each value is made of the rows that have its key in this column, which has an index. */
  rows?: { readonly table: string; readonly column: string } | undefined;
  /**
   * The rows that a value is computed from. Before a load it is asked without the value, and must
   * then cover whatever that may be.
   */
  dependsOn?: ((key: K, value?: V | null) => readonly Dependency[]) | undefined;
  /**
   * Is asked before a load, with this process's outdated value and every change that affects it. It
   * takes the rows' values from other caches, through `scope`, and never from the changes' images.
   * Undefined means that the value must be loaded.
   */
  mend?:
    | ((key: K, old: V, changes: readonly Change[], scope: ReadScope) => Promise<V | undefined>)
    | undefined;
  /** Says that `load` and `bloom.keys` use their `proof`, so that it is an error if they do not. */
  proven?: boolean | undefined;
  /** The reads of one tick share a load, as do rebuilds. Default true. */
  batch?: boolean | undefined;
  /** The most keys that one call of `load` is given. Default: no limit, or 100 if it reads caches. */
  maxBatchSize?: number | undefined;
  /** Says that `load` reads caches, so that even its first batch has that limit. Default false. */
  tracked?: boolean | undefined;
  /** Says that `load` reads no cache, which saves following its async context. Default false. */
  leaf?: boolean | undefined;
  /**
   * Default `mutex`. A function is asked with the key alone before a load, and with the value too
   * when it is stored.
   */
  strategy?: Strategy | ((key: K, value?: V) => Strategy) | undefined;
  /** Default 30 minutes. */
  ttlMs?: number | undefined;
  /** Up to this much is added to each TTL at random. Default: a third of `ttlMs`. */
  jitterMs?: number | undefined;
  /** How long a null is kept, plus up to half as long again. 0 keeps none. Default 2 minutes. */
  nullTtlMs?: number | undefined;
  /** The tags that a key's value depends on. Invalidating any of them invalidates the key. */
  tags?: ((key: K) => readonly string[]) | undefined;
  /**
   * Asked when a write has given one of the key's tags a detail. If it returns false, the value is
   * kept. It runs during reads, so it must be quick.
   */
  affectedBy?: ((key: K, value: V | null, detail: unknown) => boolean) | undefined;
  /** The string form of a key that is an object. */
  key?: ((key: K) => string) | undefined;
  codec?: Codec<V> | undefined;
  /** Change it when the shape of the values changes: each version has Redis keys of its own. */
  version?: string | number | undefined;
  /** Hits extend the TTL, until a value is `maxAgeMs` old (a day, for `true`). Default false. */
  sliding?: boolean | { maxAgeMs: number } | undefined;
  /** Answers most unknown keys without I/O. Whoever creates a key must invalidate it. */
  bloom?: BloomOptions<K> | undefined;
  /** While a SQL log cannot be read, answer from cache, marked stale. Default false: reject. */
  allowStale?: boolean | undefined;
  /**
   * Keeps values in an LRU of their own, not in Redis. For unbounded key spaces, like searches. Caches
   * that are given the same object share one.
   */
  localOnly?: { maxBytes: number } | undefined;
  /** A larger encoded value is refused. Default 1 MiB. */
  maxValueBytes?: number | undefined;
  /** How long a lock outlives a holder that stops renewing it. Default 10 s. */
  lockTtlMs?: number | undefined;
  /** How long a reader waits for another instance's load before `BUSY`. Default 5 s. */
  lockWaitMs?: number | undefined;
  /**
   * How many calls of `load` run at once. One that has timed out counts until it ends, or has taken
   * ten times `loadTimeoutMs`. Default 10.
   */
  loadConcurrency?: number | undefined;
  /** How many more may wait before callers get `BUSY`. Default 1,000. */
  loadQueueLimit?: number | undefined;
  /** How long a load may take, its waits for a lock and in the queue included. Default 30 s. */
  loadTimeoutMs?: number | undefined;
  /** How many background rebuilds run at once. Default 10. */
  rebuildConcurrency?: number | undefined;
  /** Under `auto`, a key is hot from this many recent reads. Default 32. */
  hotReads?: number | undefined;
  /** Under `auto`, counts of reads are halved this often. Default 10 s. */
  hotHalfLifeMs?: number | undefined;
}

type PerCall = 'jitterMs' | 'codec' | 'maxValueBytes' | 'lockWaitMs' | 'loadTimeoutMs' | 'tracked';

export interface GetOrSetOptions<V = never> extends Pick<CacheOptions<string, V>, PerCall> {
  /** Default 30 minutes. Up to `jitterMs` more is added at random. */
  ttlMs?: number | undefined;
  /** The result depends on these, and on the tags of the call that computed it. */
  tags?: readonly string[] | undefined;
  scope?: ReadScope | undefined;
}

export interface WriteOptions {
  /** With false, resolves once the change is logged; it shows within one lease. Default true. */
  wait?: boolean | undefined;
  /** Invalidates again after this long, for loaders that read a lagging replica. */
  repeatAfterMs?: number | undefined;
}

export interface WatchOptions {
  /**
   * Watches with the same key share their runs, which use the function of the first. So the key
   * must hold everything that decides the result.
   */
  key?: string | undefined;
  /** When many watches wait to run, their groups take turns. Give each client its own. */
  group?: string | undefined;
  /** Aborting it ends the iteration, as `break` does. */
  signal?: AbortSignal | undefined;
}

export interface InvalidateTarget {
  tags?: readonly string[] | undefined;
  /** Names of whole caches. */
  caches?: readonly string[] | undefined;
  /** Keys of `getOrSet`. */
  keys?: readonly string[] | undefined;
  /** Tables in which anything may have changed. */
  tables?: readonly string[] | undefined;
}

/** One kind of cached thing, made by `CacheClient.define`. Values are deep-frozen copies. */
export interface Cache<K, V> {
  readonly name: string;
  get(key: K, scope?: ReadScope): Promise<V | null>;
  /** The values in the order asked, repeats kept. All misses go to `load` in one call. */
  getMany(keys: readonly K[], scope?: ReadScope): Promise<(V | null)[]>;
  /**
   * `getMany`, for keys that the source has just listed. It trusts neither the Bloom filter nor a
   * cached null, in case whoever created a key did not invalidate it.
   */
  getExisting(keys: readonly K[], scope?: ReadScope): Promise<(V | null)[]>;
  /** The answer if this process has it, without I/O or a promise. Otherwise undefined. */
  peek(key: K, scope?: ReadScope): V | null | undefined;
  /** Loads with logical expiry those keys that lack it. Resolves to how many of the keys exist. */
  warm(keys: readonly K[]): Promise<number>;
  /** Call it after your own commit. Resolves once every instance has applied it. */
  invalidate(keys: readonly K[], options?: WriteOptions): Promise<void>;
  /** What each tier holds for a key. It loads nothing, and does not count as a read. */
  inspect(key: K): Promise<Inspection<V>>;
}

/** How the function given to `CacheClient.write` says what it changed. */
export interface Changes {
  /** What it did to a row. The cache works out what that outdates, and what cascades from it. */
  row(change: RowChange): void;
  /** Anything in this table may have changed. */
  table(table: string): void;
  keys<K>(cache: Cache<K, unknown>, keys: readonly K[]): void;
  /** `detail` is a small JSON object that says what changed, for each cache's `affectedBy`. */
  tags(tags: readonly string[], detail?: object): void;
  /** Every key of a cache. */
  all(cache: Cache<never, unknown>): void;
  /**
   * With a SQL log, the last step of the transaction: puts the record of the changes into it, and
   * commits it. What is not inside a transaction is refused.
   */
  commit(transaction: SqlTransaction): Promise<void>;
}

/** Where an answer came from: this process (its LRU or Bloom filter), Redis, or the loader. */
export type Tier = 'lru' | 'redis' | 'source';

/** What the reads of one request have in common. Make it before the first of them. */
export interface ReadScope {
  /** The farthest that any read had to go. Undefined until something is read. */
  readonly tier: Tier | undefined;
  /** Whether any answer was given while a SQL log could not be read, or was read-only. */
  readonly stale: boolean;
  /** When the shortest-lived answer is due to expire or be rebuilt, in epoch ms. */
  readonly expiresAt: number;
  /** The names of the keys that were read. */
  readonly names: readonly string[];
  /** Each read, if the scope was made with `trace: true`. */
  readonly trace: readonly TracedRead[] | undefined;
  /** Says that the request also read the source directly, so it can have no receipt. */
  bypassed(): void;
  /** Says that the request used the current time, so `expiresAt` is this (epoch ms) at the latest. */
  expireBy(time: number): void;
  /**
   * Says that the request used only a part of a value that it has read, so its receipt outlives
   * changes to the rest. Call it at most once for each read.
   */
  usedPart(value: object, part: UsedPart): void;
  /** Every read that is made inside `work` counts in this scope, though it is not passed. */
  run<T>(work: () => T | Promise<T>): Promise<T>;
  /** Undefined if anything was stale or bypassed the cache. */
  receipt(): Receipt | undefined;
}

/** The part's own dependencies or, for a cache with `affectedBy`, which details affect the part. */
export type UsedPart = readonly Dependency[] | ((detail: unknown) => boolean);

export interface TracedRead {
  readonly key: string;
  readonly tier: Tier;
  readonly strategy: Exclude<Strategy, 'auto'>;
  /** Time since the value was loaded from the source. */
  readonly ageMs: number;
}

/** Stands for everything that a scope read, without holding on to the values. */
export interface Receipt {
  /** Roughly how much memory it takes. */
  readonly bytes: number;
  /**
   * Whether the same reads, begun now, could give the same answers. It is false while the instance
   * holds no lease. A sample of the calls that say true count as reads of the keys.
   */
  holds(): boolean;
}

export interface Inspection<V> {
  /** The key's name, as in `shop:7`. */
  readonly key: string;
  readonly redisKey: string;
  readonly strategy: Exclude<Strategy, 'auto'>;
  readonly local: InspectedCopy<V> | null;
  readonly redis: InspectedCopy<V> | null;
  /** False if Redis cannot be reached, or this cache does not use it. `redis` is then null. */
  readonly redisAnswered: boolean;
}

export interface InspectedCopy<V> {
  readonly value: V | null;
  /** Whether a read would accept it now. */
  readonly valid: boolean;
  readonly stamp: { readonly logId: string; readonly seq: number };
  readonly loadedAt: Date;
  /** When a logical entry is due to be rebuilt. */
  readonly refreshAt: Date | null;
  /** Null for a pinned entry. */
  readonly expiresAt: Date | null;
}
