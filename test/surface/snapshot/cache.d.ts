import { Cluster, Redis } from "ioredis";
import { Connection, Pool } from "mysql2/promise";
import { ConnectionOptions } from "node:tls";

//#region src/cache/ports.d.ts
interface Stamp {
  readonly logId: string;
  readonly seq: number;
}
interface Position extends Stamp {
  readonly nonce: string;
}
interface LogRecord extends Position {
  readonly previousNonce: string;
  readonly names: readonly string[];
}
/** The log's last position and some of its records, read at one moment. */
interface LogPage {
  readonly head: Position;
  /** The next records of the head's `logId`. A `seq` that is missing, a gap, names everything. */
  readonly records: readonly LogRecord[];
  /** Set if other writers' changes were waiting in the inbox, so the head does not cover them. */
  readonly inboxWaiting?: true;
  /** Set if the server was read-only. It may have been replaced, so the page vouches for nothing. */
  readonly readOnly?: true;
}
interface Member {
  readonly id: string;
  readonly label: string;
  readonly cursor: Stamp;
}
interface LostMember {
  readonly id: string;
  readonly label: string;
  /** Since its last heartbeat. */
  readonly silentMs: number;
}
interface Roster {
  /** The members whose rows have not expired. */
  readonly members: readonly (Member & {
    readonly expiresInMs: number;
  })[];
  /** False if the log may have lost the row of a member that still holds a lease. */
  readonly complete: boolean;
}
/** A driver's connection, a transaction of Drizzle, Knex or TypeORM, or a function that runs SQL in one. */
type SqlTransaction = {
  query(sql: string): Promise<unknown>;
} | {
  execute(sql: string): Promise<unknown>;
} | {
  raw(sql: string): PromiseLike<unknown>;
} | ((sql: string) => PromiseLike<unknown>);
/** Which connection to use. Heartbeats write, so they can stall, and must not hold up readers. */
type Lane = 'heartbeat' | 'reader';
/**
 * Where changes are logged. Get one from `mysqlChangeLog` or `postgresChangeLog`: the methods are for
 * the library's own use, and may change. Each of them settles within seconds.
 */
interface ChangeLog {
  /** Whether it lives in the database that loaders read, so that the two fail together. */
  readonly inSource: boolean;
  open?(): void;
  close?(): void;
  /** A log that finds itself on another writable server takes a new `logId` first. */
  read(afterSeq: number, lane: Lane): Promise<LogPage>;
  append(names: readonly string[]): Promise<LogRecord>;
  /** Appends within the caller's transaction, and commits it. Only a log `inSource` can. */
  commit?(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord>;
  /** Logs every change that was in the inbox at the call, if the log still has this `logId`. */
  drain?(logId: string): Promise<void>;
  /** How a loader reads the log's position along with its rows. Only a log `inSource` has one. */
  readonly proof?: {
    readonly sql: string;
    positionIn(rows: unknown): Stamp | undefined;
  };
  /** Gives the log a new `logId`, unless somebody has already replaced this one. */
  rotateLogId(logId: string): Promise<void>;
  /** Writes the member's row, to expire `MEMBER_TTL_MS` from now by the log's own clock. */
  renew(member: Member): Promise<void>;
  leave(memberId: string): Promise<void>;
  roster(): Promise<Roster>;
  /** The members whose rows have expired, but have not been pruned. */
  lostMembers?(): Promise<LostMember[]>;
  /** Deletes old records, but never the newest, and the rows of dead members. */
  prune(): Promise<void>;
  countRecords(): Promise<number>;
}
//#endregion
//#region src/cache/adapters/mysql/log.d.ts
/** The statements that create the tables of `mysqlChangeLog`. They can be run more than once. */
declare const mysqlChangeLogDdl: readonly string[];
/**
 * Logs changes in MySQL or MariaDB, inside the transactions that make them.
 *
 * @param pool The pool that those transactions come from. The log takes none of its connections,
 * but opens three of its own with the same address. With `multipleStatements: true`, logging and
 * committing take one round trip.
 */
declare function mysqlChangeLog(pool: Pool): ChangeLog;
//#endregion
//#region src/cache/errors.d.ts
/** What went wrong, for programs. The message says it for people. */
type CacheErrorCode = 'BUSY' | 'UNAVAILABLE' | 'COMMIT_UNKNOWN' | 'CLOSED' | UsageErrorCode;
type UsageErrorCode = 'INVALID_ARGUMENT' | 'INVALID_LOADER_RESULT' | 'INVALID_VALUE' | 'VALUE_TOO_LARGE';
/** The base of every error that the library raises. A loader's own error is passed on as it is. */
declare class CacheError extends Error {
  readonly name: string;
  readonly code: CacheErrorCode;
  constructor(code: CacheErrorCode, message: string, options?: ErrorOptions);
}
/** The source is being shielded: too many loads are waiting, or a lock was held for too long. */
declare class CacheBusyError extends CacheError {
  readonly name: string;
  /** How long to wait before trying again. */
  readonly retryAfterMs: number;
  constructor(message: string, retryAfterMs: number);
}
/** The change log could not be reached, or a loader did not answer in time. */
declare class CacheUnavailableError extends CacheError {
  readonly name: string;
  constructor(message: string, options?: ErrorOptions);
}
/** The connection failed during a commit. If it did commit, it shows everywhere within a lease. */
declare class CacheCommitUnknownError extends CacheError {
  readonly name: string;
  constructor(options: ErrorOptions);
}
/** The calling program made a mistake, and trying again will not help. */
declare class CacheUsageError extends CacheError {
  readonly name: string;
  constructor(code: UsageErrorCode, message: string, options?: ErrorOptions);
}
//#endregion
//#region src/cache/adapters/trigger-install.d.ts
interface TriggerStatus {
  /** `outdated` means that there are triggers, but not exactly those of this declaration. */
  readonly state: 'installed' | 'outdated' | 'missing';
  /** The triggers of this declaration that the database has, and those that it lacks. */
  readonly current: readonly string[];
  readonly missing: readonly string[];
  /** Those of another declaration. MySQL shows them only to an account with the TRIGGER privilege. */
  readonly outdated: readonly string[];
}
//#endregion
//#region src/cache/adapters/trigger-tables.d.ts
/** Tables by their names in SQL. Columns, too, go by their names in SQL. */
type TriggerTables = Readonly<Record<string, TriggerTable>>;
/**
 * An INSERT or a DELETE invalidates all of the row's keys, tags and caches. So does an UPDATE, for
 * the old row and the new, unless `columns` or `when` narrows it.
 *
 * In a template such as `category:{category_id}`, braces stand for the column's value as text. If
 * that is NULL, the row has no such key or tag.
 */
interface TriggerTable {
  /** For each cache, the column that holds its key, or a template such as `{tenant}:{id}`. */
  readonly keys?: Readonly<Record<string, string | {
    readonly key: string;
    readonly when: readonly string[];
  }>>;
  /**
   * Templates of tags. With `when`, an UPDATE invalidates a tag or a key only if it changes one of
   * those columns, or one in the template.
   */
  readonly tags?: readonly (string | {
    readonly tag: string;
    readonly when: readonly string[];
  })[];
  /** Caches that any change invalidates whole. */
  readonly caches?: readonly string[];
  /** The columns that are cached. Without this list, even an UPDATE that changes nothing counts. */
  readonly columns?: readonly string[];
  /**
   * The table's foreign keys that cascade or set NULL, as in `{ order_id: 'orders.id' }`. MySQL
   * fires no trigger for what they do, so the other table's triggers must speak for these rows.
   * Postgres does fire them, and ignores this.
   */
  readonly cascades?: Readonly<Record<string, string>>;
  /** A column to raise by one in an UPDATE that counts, unless the statement changes it. */
  readonly version?: string;
  /** A column to set to the time in UTC, on the same terms. */
  readonly updatedAt?: string;
}
//#endregion
//#region src/cache/adapters/mysql/triggers.d.ts
interface TriggerOptions {
  /** Starts each trigger's name. Declarations that share a database need one each. Default `cache`. */
  readonly prefix?: string;
  /**
   * A user variable, without its `@`. The triggers skip a connection that has set it, so set it only
   * on one whose every write, for as long as it is open, names its changes through `write`.
   */
  readonly skipIfSet?: string;
}
/** Each method takes a pool or a connection from `mysql2/promise`. */
interface MysqlTriggers {
  /** Creates the inbox and the triggers, for a migration tool. They can be run more than once. */
  readonly statements: readonly string[];
  /** The same for the `mysql` client. It ends by listing outdated triggers to drop. */
  readonly script: string;
  /** Creates what is missing, and only then drops what is outdated. Gives the status from before. */
  install(mysql: Pool | Connection): Promise<TriggerStatus>;
  status(mysql: Pool | Connection): Promise<TriggerStatus>;
  /** Drops the triggers and leaves the inbox. Gives the status from before. */
  remove(mysql: Pool | Connection): Promise<TriggerStatus>;
}
/**
 * Triggers that invalidate the caches after any writer's commit, with or without `write`.
 *
 * @example
 * await mysqlTriggers({
 *   products: { keys: { product: 'id' }, tags: ['category:{category_id}'] },
 * }).install(pool);
 */
declare function mysqlTriggers(tables: TriggerTables, options?: TriggerOptions): MysqlTriggers;
//#endregion
//#region src/cache/adapters/postgres/session.d.ts
/** A `Pool` or a `Client` of `pg`. */
interface PostgresQueryable {
  query(sql: string): Promise<unknown>;
}
/** A `Pool` of `pg`. */
interface PostgresPool extends PostgresQueryable {
  readonly totalCount: number;
}
//#endregion
//#region src/cache/adapters/postgres/log.d.ts
/** The statements that create the tables of `postgresChangeLog`. They can be run more than once. */
declare const postgresChangeLogDdl: readonly string[];
/**
 * Logs changes in Postgres, inside the transactions that make them.
 *
 * @param pool A `Pool` of `pg` for the database that those transactions run in. The log takes none
 * of its connections, but opens three of its own in the same way.
 */
declare function postgresChangeLog(pool: PostgresPool): ChangeLog;
//#endregion
//#region src/cache/adapters/postgres/triggers.d.ts
/** Each method takes a `Pool` of `pg`, or a `Client` that is not inside a transaction. */
interface PostgresTriggers {
  /** What `install` does, for a migration tool. They can be run more than once. */
  readonly statements: readonly string[];
  /** The same for `psql`. */
  readonly script: string;
  /** Creates what is missing, and only then drops what is outdated. Gives the status from before. */
  install(postgres: PostgresQueryable): Promise<TriggerStatus>;
  /** A trigger that is disabled, or that a new partition lacks, counts as missing. */
  status(postgres: PostgresQueryable): Promise<TriggerStatus>;
  /** Drops the triggers and leaves the inbox. Gives the status from before. */
  remove(postgres: PostgresQueryable): Promise<TriggerStatus>;
}
/**
 * Triggers that invalidate the caches after any writer's commit, with or without `write`.
 *
 * @param options `prefix` starts each trigger's name. Declarations that share a schema need one each.
 * @example
 * await postgresTriggers({
 *   products: { keys: { product: 'id' }, tags: ['category:{category_id}'] },
 * }).install(pool);
 */
declare function postgresTriggers(tables: TriggerTables, options?: {
  readonly prefix?: string;
}): PostgresTriggers;
//#endregion
//#region src/cache/adapters/redis/connect.d.ts
/**
 * An ioredis client for any URL that `CacheClient.connect` takes. Its commands fail at once while
 * Redis is down, and it reconnects by itself. It is not connected yet: call `connect()`.
 */
declare function createRedis(url: string, tlsOptions?: ConnectionOptions): Redis | Cluster;
//#endregion
//#region src/cache/api.d.ts
interface ConnectOptions {
  /**
   * A `redis://`, `rediss://`, `redis+cluster://h:p,h:p` or `redis+sentinel://h:p,h:p/name` URL,
   * or an ioredis client. Only a client's settings are copied: it is never used or closed.
   */
  redis: string | Redis | Cluster;
  /** TLS options for a `redis` URL, such as `ca`. Giving them turns TLS on. */
  redisTls?: ConnectionOptions | undefined;
  /** A Redis command that takes longer is a miss, and counts towards the breaker. Default 200. */
  redisTimeoutMs?: number | undefined;
  /** Starts every key, lock, stream and channel in Redis. Default `cache:`. */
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
type Strategy = 'pass-through' | 'mutex' | 'logical' | 'pinned' | 'auto';
/** A key that needs no `key` function. Keys are matched by their string form. */
type PlainKey = string | number | bigint;
/** Turns values into data that the default codec keeps (JSON, `Date`, `bigint`), and back. */
interface Codec<V> {
  encode(value: V): unknown;
  decode(data: unknown): V;
}
interface BloomOptions<K> {
  /** Roughly how many keys exist. It sizes the filter. */
  count(): Promise<number>;
  /** Every key that exists, a page at a time, read from the primary. */
  keys(): AsyncIterable<readonly K[]>;
}
/** Shows which server answered a load, and how far it had got. */
interface Proof {
  /** One SELECT. Run it before your own, on the same connection. */
  readonly sql: string;
  /** Takes its rows. If false, throw yours away, and ask the primary on a new connection. */
  accepts(rows: unknown): boolean;
}
interface LoadContext {
  readonly proof: Proof;
}
/**
 * A cache whose `load` and `bloom.keys` use their `proof`. The promise then holds through a
 * failover, and they may read a replica. It needs a SQL log.
 */
interface ProvenCacheOptions<K, V> extends Omit<CacheOptions<K, V>, 'load' | 'bloom'> {
  proven: true;
  load(keys: K[], context: LoadContext): ReturnType<CacheOptions<K, V>['load']>;
  bloom?: {
    count(): Promise<number>;
    keys(context: LoadContext): AsyncIterable<readonly K[]>;
  } | undefined;
}
/** A cache whose values depend on what `load` reads from other caches through `scope`. */
interface TrackedCacheOptions<K, V> extends Omit<CacheOptions<K, V>, 'load'> {
  tracked: true;
  load(keys: K[], scope: ReadScope): ReturnType<CacheOptions<K, V>['load']>;
}
interface CacheOptions<K, V> {
  /** Letters, digits, `_`, `.` and `-`. The key 7 of the cache `shop` is named `shop:7`. */
  name: string;
  /** Reads a batch from the source, outside any transaction. A key left out is cached as null. */
  load(keys: K[]): Promise<ReadonlyMap<K | PlainKey, V | null | undefined>>;
  /**
   * The reads of one tick share a load, as do rebuilds. So `load` may run in the async context of a
   * request that asked for only some of its keys, or wrote one. Default false.
   */
  batch?: boolean | undefined;
  /** The most keys that one call of `load` is given. Default: no limit, or 100 if `tracked`. */
  maxBatchSize?: number | undefined;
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
  sliding?: boolean | {
    maxAgeMs: number;
  } | undefined;
  /** Answers most unknown keys without I/O. Whoever creates a key must invalidate it. */
  bloom?: BloomOptions<K> | undefined;
  /** While a SQL log cannot be read, answer from cache, marked stale. Default false: reject. */
  allowStale?: boolean | undefined;
  /** Keeps values in an LRU of their own, not in Redis. For unbounded key spaces, like searches. */
  localOnly?: {
    maxBytes: number;
  } | undefined;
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
type PerCall = 'jitterMs' | 'codec' | 'maxValueBytes' | 'lockWaitMs' | 'loadTimeoutMs';
interface GetOrSetOptions<V = never> extends Pick<CacheOptions<string, V>, PerCall> {
  /** Default 30 minutes. Up to `jitterMs` more is added at random. */
  ttlMs?: number | undefined;
  /** The result depends on these, and on the tags of the call that computed it. */
  tags?: readonly string[] | undefined;
  scope?: ReadScope | undefined;
}
interface WriteOptions {
  /** With false, resolves once the change is logged; it shows within one lease. Default true. */
  wait?: boolean | undefined;
  /** Invalidates again after this long, for loaders that read a lagging replica. */
  repeatAfterMs?: number | undefined;
}
interface WatchOptions {
  /**
   * Watches with the same key share their runs, which use the function of the first. So the key
   * must hold everything that decides the result.
   */
  key?: string | undefined;
  /** Aborting it ends the iteration, as `break` does. */
  signal?: AbortSignal | undefined;
}
interface InvalidateTarget {
  tags?: readonly string[] | undefined;
  /** Names of whole caches. */
  caches?: readonly string[] | undefined;
  /** Keys of `getOrSet`. */
  keys?: readonly string[] | undefined;
}
/** One kind of cached thing, made by `CacheClient.define`. Values are deep-frozen copies. */
interface Cache<K, V> {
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
interface Changes {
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
type Tier = 'lru' | 'redis' | 'source';
/** What the reads of one request have in common. Make it before the first of them. */
interface ReadScope {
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
   * Says that the request used only a part of a value that it has read from a cache with `affectedBy`.
   * Its receipt then outlives the details that this function finds not to affect the part. Call it
   * at most once for each read.
   */
  usedPart(value: object, affectedBy: (detail: unknown) => boolean): void;
  /** Undefined if anything was stale or bypassed the cache. */
  receipt(): Receipt | undefined;
}
interface TracedRead {
  readonly key: string;
  readonly tier: Tier;
  readonly strategy: Exclude<Strategy, 'auto'>;
  /** Time since the value was loaded from the source. */
  readonly ageMs: number;
}
/** Stands for everything that a scope read, without holding on to the values. */
interface Receipt {
  /** Roughly how much memory it takes. */
  readonly bytes: number;
  /**
   * Whether the same reads, begun now, could give the same answers. It is false while the instance
   * holds no lease. A sample of the calls that say true count as reads of the keys.
   */
  holds(): boolean;
}
interface Inspection<V> {
  /** The key's name, as in `shop:7`. */
  readonly key: string;
  readonly redisKey: string;
  readonly strategy: Exclude<Strategy, 'auto'>;
  readonly local: InspectedCopy<V> | null;
  /** Null too when Redis cannot be reached. */
  readonly redis: InspectedCopy<V> | null;
}
interface InspectedCopy<V> {
  readonly value: V | null;
  /** Whether a read would accept it now. */
  readonly valid: boolean;
  readonly stamp: {
    readonly logId: string;
    readonly seq: number;
  };
  readonly loadedAt: Date;
  /** When a logical entry is due to be rebuilt. */
  readonly refreshAt: Date | null;
  /** Null for a pinned entry. */
  readonly expiresAt: Date | null;
}
//#endregion
//#region src/cache/apollo.d.ts
interface ResponseCacheOptions<Context> {
  /** The names of the queries to cache, or a function that chooses them. */
  operations: readonly string[] | ((operationName: string | null, context: Context) => boolean);
  /** Whose response it is. Requests with the same session, null included, share responses. */
  session(context: Context): Session | Promise<Session>;
  /** The scope that was made for this request, and that all its reads are given. */
  scope(context: Context): ReadScope;
  /** Default 64 MiB. */
  maxBytes?: number | undefined;
}
type Session = string | number | bigint | null | undefined;
/** What the plugin uses of Apollo's types, so that the library needs none of Apollo's packages. */
interface Request<Context> {
  readonly contextValue: Context;
  readonly queryHash?: string | undefined;
  readonly operationName?: string | null | undefined;
  readonly operation?: {
    readonly operation: string;
  } | undefined;
  readonly requestIsBatched: boolean;
  readonly request: {
    readonly variables?: object | undefined;
  };
  readonly response: {
    readonly http: unknown;
    readonly body?: {
      readonly kind: string;
      readonly singleResult?: {
        data?: unknown;
        errors?: unknown;
      };
    } | undefined;
  };
}
interface Response<Head> {
  http: Head;
  body: {
    kind: 'single';
    singleResult: {
      data: Record<string, unknown>;
    };
  };
}
interface Listener<Context> {
  responseForOperation<R extends Request<Context>>(request: R): Promise<Response<R['response']['http']> | null>;
  executionDidStart(request: Request<Context>): Promise<{
    executionDidEnd(): Promise<void>;
  }>;
}
declare function apolloResponseCache<Context>(options: ResponseCacheOptions<Context>): {
  requestDidStart(): Promise<Listener<Context>>;
};
//#endregion
//#region src/cache/observe.d.ts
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
interface CacheEvents {
  hit: KeyEvent & {
    readonly tier: Exclude<Tier, 'source'>;
  };
  /** A tier had nothing that the read could accept. */
  miss: KeyEvent & {
    readonly tier: Exclude<Tier, 'source'>;
  };
  /** A read was answered with null. */
  null: KeyEvent & {
    readonly from: Tier | 'bloom';
  };
  /** A read was answered while the log could not be read. */
  stale: KeyEvent;
  /** A call of `load` ended. */
  load: BatchEvent & {
    readonly error?: unknown;
  };
  /** A reader stopped waiting for other instances' locks. */
  lockWait: BatchEvent & {
    readonly timedOut: boolean;
  };
  /** A background rebuild ended. */
  rebuild: BatchEvent & {
    readonly error?: unknown;
  };
  /** Redis was given up on (`open`), or answers again (`closed`). */
  breaker: {
    readonly state: 'open' | 'closed';
    readonly error?: unknown;
  };
  /** The change log could not be read, or can be again. */
  log: {
    readonly reachable: boolean;
    readonly error?: unknown;
  };
  /** This instance's lease lapsed (`sure` is false), or was regained. */
  lease: {
    readonly sure: boolean;
  };
  /** A write finished waiting: for every member, or for a whole lease if `timedOut`. */
  barrier: {
    readonly seq: number;
    readonly durationMs: number;
    readonly timedOut: boolean;
  };
  /** The log has a new `logId`, so everything cached before is invalid. */
  reset: {
    readonly logId: string;
  };
  /** The set-up is wrong. `message` names the cause, and `code` stays the same between releases. */
  warning: {
    readonly code: string;
    readonly message: string;
  };
  /** Work that no caller was waiting for failed. None of it is needed for correctness. */
  backgroundError: {
    readonly task: string;
    readonly error: unknown;
  };
}
/** Counts since the cache was defined, except where a field says "now". */
interface CacheStats {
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
interface ClientStats {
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
    readonly failures: number; /** Whether Redis answers but takes no new entries, as when it is full and cannot evict. */
    readonly refusesWrites: boolean; /** What is wrong with Redis's set-up now. Each is also emitted once, as a `warning`. */
    readonly warnings: readonly CacheEvents['warning'][];
  };
  readonly log: {
    readonly logId: string;
    readonly cursor: number; /** Whether this instance holds a lease. */
    readonly sure: boolean;
    readonly reachable: boolean; /** Whether `reachable` is false only because the log's server is read-only. */
    readonly readOnly: boolean; /** Time since the start of the last log read that caught up. */
    readonly lagMs: number;
    readonly lapsedLeases: number;
    readonly barriers: number;
    readonly barrierTimeouts: number;
  };
  /** The keys that `auto` considers hot now, hottest first; at most 1,000 a cache. */
  readonly hotKeys: readonly {
    readonly key: string;
    readonly reads: number;
  }[];
}
/** The state of the whole deployment, read from the log and from Redis. */
interface CacheStatus {
  readonly log: {
    readonly logId: string;
    readonly seq: number;
    readonly records: number;
  };
  readonly members: readonly {
    readonly id: string; /** Host name and process id. */
    readonly label: string;
    readonly port?: number;
    readonly cursor: number; /** How many records its row is behind the log. */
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
    readonly usedBytes: number; /** 0 when there is no limit. */
    readonly maxBytes: number;
    readonly evictionPolicy: string;
    readonly keys: number;
    readonly keysWithExpiry: number;
    readonly expiredKeys: number;
    readonly evictedKeys: number;
  } | null;
}
//#endregion
//#region src/cache/client.d.ts
/**
 * A two-tier cache that never returns a value that an acknowledged write replaced. Make one for
 * each process, and define its caches on it.
 */
declare class CacheClient {
  #private;
  private constructor();
  /** A client with no servers, for tests. It shares nothing with other clients, and never waits. */
  static memory(): CacheClient;
  /** Redis may be down, and is picked up when it comes. A SQL log must be readable. */
  static connect(options: ConnectOptions): Promise<CacheClient>;
  define<K, V>(options: Omit<ProvenCacheOptions<K, V>, 'load'> & {
    tracked: true;
    load(keys: K[], scope: ReadScope & LoadContext): ReturnType<CacheOptions<K, V>['load']>;
  }): Cache<K, V>;
  define<K, V>(options: ProvenCacheOptions<K, V>): Cache<K, V>;
  define<K, V>(options: TrackedCacheOptions<K, V>): Cache<K, V>;
  define<K, V>(options: CacheOptions<K, V>): Cache<K, V>;
  /** Caches a computation whose result depends on what it reads from caches through `scope`. */
  getOrSet<V>(key: string, compute: (scope: ReadScope) => V | Promise<V>, options: GetOrSetOptions<NonNullable<V>> & {
    tracked: true;
  }): Promise<undefined extends V ? NonNullable<V> | null : V>;
  /** Caches one computation under a key. A result of undefined comes back as null. */
  getOrSet<V>(key: string, compute: () => V | Promise<V>, options?: GetOrSetOptions<NonNullable<V>>): Promise<undefined extends V ? NonNullable<V> | null : V>;
  /** Call it after your own commit. Resolves once every instance has applied it. */
  invalidate(target: InvalidateTarget, options?: WriteOptions): Promise<void>;
  /**
   * Runs a whole transaction. `fn` names what it changed and, with a SQL log, ends the transaction
   * with `changes.commit`. Resolves to `fn`'s result once every instance has applied it.
   */
  write<T>(fn: (changes: Changes) => Promise<T>, options?: WriteOptions): Promise<T>;
  /**
   * Resolves once all that was committed before the call shows on every instance, the changes that
   * triggers noted included. Without it, those show within a second.
   */
  sync(): Promise<void>;
  /** A scope to pass to the reads of one request. */
  scope(options?: {
    trace?: boolean | undefined;
  }): ReadScope;
  /**
   * Yields what `read` returns: at once, and again whenever that differs. It runs again when a read
   * that was given `scope` is outdated. A slow consumer gets only the latest result. `BUSY` and
   * `UNAVAILABLE` are tried again, and any other error ends the iteration.
   */
  watch<T>(read: (scope: ReadScope) => T | Promise<T>, options?: WatchOptions): AsyncIterableIterator<T>;
  /** Returns a function that stops the listening. */
  on<E extends keyof CacheEvents>(event: E, listener: (event: CacheEvents[E]) => void): () => void;
  /** This instance's counters, without I/O. */
  stats(): ClientStats;
  status(): Promise<CacheStatus>;
  /** Invalidates everything that any instance has cached, as after a restore. It takes one lease. */
  reset(): Promise<void>;
  /** Finishes its writes and repeats, leaves the members, frees its locks and disconnects. */
  close(): Promise<void>;
}
//#endregion
export { type BloomOptions, type Cache, CacheBusyError, CacheClient, CacheCommitUnknownError, CacheError, type CacheErrorCode, type CacheEvents, type CacheOptions, type CacheStats, type CacheStatus, CacheUnavailableError, CacheUsageError, type ChangeLog, type Changes, type ClientStats, type Codec, type ConnectOptions, type GetOrSetOptions, type InspectedCopy, type Inspection, type InvalidateTarget, type LoadContext, type MysqlTriggers, type PlainKey, type PostgresTriggers, type Proof, type ProvenCacheOptions, type ReadScope, type Receipt, type ResponseCacheOptions, type SqlTransaction, type Strategy, type Tier, type TracedRead, type TrackedCacheOptions, type TriggerOptions, type TriggerStatus, type TriggerTable, type TriggerTables, type WatchOptions, type WriteOptions, apolloResponseCache, createRedis, mysqlChangeLog, mysqlChangeLogDdl, mysqlTriggers, postgresChangeLog, postgresChangeLogDdl, postgresTriggers };