import { hostname } from 'node:os';
import { memoryBus } from '../adapters/memory/bus.ts';
import { LoneLog } from '../adapters/memory/lone-log.ts';
import { MemoryStore } from '../adapters/memory/store.ts';
import { RedisBus } from '../adapters/redis/bus.ts';
import { createRedis, sameAddress } from '../adapters/redis/connect.ts';
import { readRedisInfo } from '../adapters/redis/info.ts';
import { RedisLink } from '../adapters/redis/link.ts';
import { RedisLog } from '../adapters/redis/log.ts';
import { RedisStore } from '../adapters/redis/store.ts';
import { systemClock } from '../adapters/system-clock.ts';
import { checkGivenOptions, checkOptions, describe, invalid } from '../api/check.ts';
import { CacheError, CacheUnavailableError } from '../api/errors.ts';
import {
  CONNECT_RULES,
  GET_OR_SET_RULES,
  TARGET_RULES,
  toDefinition,
  WATCH_RULES,
} from '../api/options.ts';
import type {
  Cache,
  CacheOptions,
  Changes,
  ConnectOptions,
  GetOrSetOptions,
  InvalidateTarget,
  ReadScope,
  WatchOptions,
  WriteOptions,
} from '../api/types.ts';
import { Events } from '../observe/events.ts';
import type { CacheEvents, CacheStatus, ClientStats } from '../observe/stats.ts';
import type { ChangeLog } from '../ports.ts';
import { randomId } from '../protocol/names.ts';
import type { Schemas } from '../rows/types.ts';
import { type Computation, computationsDefinition } from './get-or-set.ts';
import { Instance, type InstanceOptions } from './instance.ts';

/** 8 MiB. With the 200,000 records that the log keeps, about one key in six shares a slot. */
const NAME_SLOTS = 2 ** 20;

/** By each driver's code for a table that does not exist. */
const DDL_BY_ERROR: Record<string, string> = {
  ER_NO_SUCH_TABLE: 'mysqlChangeLogDdl',
  '42P01': 'postgresChangeLogDdl',
};

const WITHOUT_REDIS: ClientStats['redis'] = {
  breaker: 'closed',
  commands: 0,
  failures: 0,
  refusesWrites: false,
  warnings: [],
};

/**
 * A two-tier cache that never returns a value that an acknowledged write replaced. Make one for
 * each process, and define its caches on it.
 */
export class CacheClient {
  readonly #events: Events;
  readonly #link: RedisLink | undefined;
  readonly #log: ChangeLog;
  readonly #instance: Instance;
  readonly #isMember: boolean;
  #computations: Cache<Computation, unknown> | undefined;
  #closed: Promise<void> | undefined;

  private constructor(
    adapters: Pick<InstanceOptions, 'log' | 'bus' | 'store' | 'events' | 'alone'>,
    id: string,
    options: Pick<ConnectOptions, 'lruMaxBytes' | 'member' | 'port'>,
    link?: RedisLink,
  ) {
    const { port } = options;
    this.#events = adapters.events;
    this.#link = link;
    this.#log = adapters.log;
    this.#isMember = options.member ?? true;
    this.#instance = new Instance({
      ...adapters,
      clock: systemClock,
      nameSlots: NAME_SLOTS,
      identity: { id, label: `${hostname().slice(0, 200)}:${process.pid}`, ...(port && { port }) },
      lruMaxBytes: options.lruMaxBytes ?? 128 * 2 ** 20,
      member: this.#isMember,
    });
  }

  /** A client with no servers, for tests. It shares nothing with other clients, and never waits. */
  static memory(): CacheClient {
    const id = randomId();
    const [bus, store] = [memoryBus(new Map(), id), new MemoryStore(systemClock)];
    const adapters = { log: new LoneLog(), bus, store, events: new Events(), alone: true };
    const client = new CacheClient(adapters, id, {});
    void client.#instance.start();
    return client;
  }

  /** Redis may be down, and is picked up when it comes. A SQL log must be readable. */
  static async connect(options: ConnectOptions): Promise<CacheClient> {
    checkOptions('connect', options, CONNECT_RULES);
    if (!options.log && options.prefix === undefined) {
      throw invalid(
        'connect: give a log, such as mysqlChangeLog(pool), or a prefix that no other service on ' +
          "this Redis has. Otherwise two services that define the same cache would read each other's.",
      );
    }
    const { redis, redisTls, redisTimeoutMs = 200, prefix = 'cache:' } = options;
    const [id, events] = [randomId(), new Events()];
    const connection =
      typeof redis === 'string' ? createRedis(redis, redisTls) : sameAddress(redis);
    const link = new RedisLink(connection, redisTimeoutMs, events, prefix);
    const log: ChangeLog = options.log ?? new RedisLog(link, prefix);
    const [bus, store] = [new RedisBus(link, prefix, id), new RedisStore(link, prefix)];
    const client = new CacheClient({ log, bus, store, events }, id, options, link);
    log.open?.({
      definedCaches: () => client.#instance.cacheNames(),
      warn(code, message): void {
        if (events.emit.warning) events.emit.warning({ code, message });
        else process.emitWarning(message, { code });
      },
    });
    try {
      await link.connect();
      await client.#usingLog(() => client.#instance.start());
      // Last, so that the caller can be listening by the time that the breaker opens.
      link.watch();
      return client;
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  define<K, V>(options: CacheOptions<K, V>): Cache<K, V> {
    return this.#instance.define(toDefinition(options));
  }

  /**
   * Caches one computation under a key. Its result depends on all that it reads from caches, and
   * undefined comes back as null. It runs in no request's async context.
   */
  getOrSet<V>(
    key: string,
    compute: (scope: ReadScope) => V | Promise<V>,
    options?: GetOrSetOptions<NonNullable<V>>,
  ): Promise<undefined extends V ? NonNullable<V> | null : V>;
  async getOrSet(
    key: string,
    compute: (scope: ReadScope) => unknown,
    options: Computation['options'] = {},
  ): Promise<unknown> {
    if (typeof compute !== 'function') {
      throw invalid(`getOrSet takes a key and a function, but got ${describe(compute)}.`);
    }
    checkGivenOptions('getOrSet', options, GET_OR_SET_RULES);
    return await this.#computed().get({ key, compute, options }, options.scope);
  }

  /** Call it after your own commit. Resolves once every instance has applied it. */
  async invalidate(target: InvalidateTarget, options?: WriteOptions): Promise<void> {
    checkOptions('invalidate', target, TARGET_RULES);
    const { tags = [], caches = [], tables = [], keys } = target;
    await this.#instance.writer.write(async (changes) => {
      changes.tags(tags);
      for (const table of tables) changes.table(table);
      for (const name of caches) changes.allNamed(name);
      const computations = keys?.map((key) => ({ key, options: {} }));
      if (computations) changes.keys(this.#computed(), computations);
    }, options);
  }

  /**
   * Runs a whole transaction. `fn` names what it changed and, with a SQL log, ends the transaction
   * with `changes.commit`. Resolves to `fn`'s result once every instance has applied it.
   */
  write<T>(fn: (changes: Changes) => Promise<T>, options?: WriteOptions): Promise<T> {
    return this.#instance.writer.write(fn, options);
  }

  /**
   * Resolves once all that was committed before the call shows on every instance, the changes that
   * triggers noted included. Without it, those show within a second.
   */
  async sync(): Promise<void> {
    if (this.#log instanceof RedisLog) {
      throw invalid(
        'sync needs a SQL log, since triggers cannot reach Redis. Pass log to connect.',
      );
    }
    await this.#usingLog(async () => this.#log.checkTables?.());
    await this.#instance.writer.write(async () => {});
  }

  /** The watched tables, as this instance last saw them. */
  tables(): Schemas {
    return this.#instance.protocol.tables.schemas;
  }

  /** A scope to pass to the reads of one request. */
  scope(options?: { trace?: boolean | undefined }): ReadScope {
    return this.#instance.scope(options?.trace === true);
  }

  /**
   * Yields what `read` returns: at once, and again whenever that differs. It runs again when one of
   * its reads is outdated. A slow consumer gets only the latest result. `BUSY` and
   * `UNAVAILABLE` are tried again, and any other error ends the iteration.
   */
  watch<T>(
    read: (scope: ReadScope) => T | Promise<T>,
    options: WatchOptions = {},
  ): AsyncIterableIterator<T> {
    if (typeof read !== 'function') {
      throw invalid(`watch takes a function, but got ${describe(read)}.`);
    }
    checkOptions('watch', options, WATCH_RULES);
    if (!this.#isMember) {
      throw invalid('watch needs a client that follows the log, but this one has member: false.');
    }
    return this.#instance.watches.watch(read, options);
  }

  /** Returns a function that stops the listening. */
  on<E extends keyof CacheEvents>(event: E, listener: (event: CacheEvents[E]) => void): () => void {
    const known = Object.keys(this.#events.emit);
    if (!known.includes(event) || typeof listener !== 'function') {
      throw invalid(
        `on takes one of ${known.join(', ')} and a function, but got ${describe(event)}.`,
      );
    }
    return this.#events.on(event, listener);
  }

  /** This instance's counters, without I/O. */
  stats(): ClientStats {
    return { ...this.#instance.stats(), redis: this.#link?.stats() ?? WITHOUT_REDIS };
  }

  status(): Promise<CacheStatus> {
    return this.#usingLog(async () => {
      const [roster, lost = [], { logId, seq }, records, redis] = await Promise.all([
        this.#log.roster(),
        this.#log.lostMembers?.(),
        this.#instance.protocol.head(),
        this.#log.countRecords(),
        this.#link?.attempt(1, readRedisInfo),
      ]);
      const members = roster.members.map(({ cursor, ...member }) => ({
        ...member,
        cursor: cursor.seq,
        lag: Math.max(seq - cursor.seq, 0),
      }));
      return {
        log: { logId, seq, records },
        members,
        lost,
        redis: redis ?? null,
      };
    });
  }

  /** Invalidates everything that any instance has cached. It takes one lease. */
  reset(): Promise<void> {
    return this.#usingLog(() => this.#instance.protocol.reset());
  }

  /** Finishes its writes and repeats, leaves the members, frees its locks and disconnects. */
  close(): Promise<void> {
    this.#closed ??= this.#instance.close().finally(() => this.#link?.close());
    return this.#closed;
  }

  #computed(): Cache<Computation, unknown> {
    this.#computations ??= this.#instance.define(computationsDefinition());
    return this.#computations;
  }

  async #usingLog<T>(use: () => Promise<T>): Promise<T> {
    this.#instance.background.throwIfClosed();
    try {
      return await use();
    } catch (cause) {
      if (cause instanceof CacheError) throw cause;
      const { code, message } = Object(cause);
      const hint =
        code in DDL_BY_ERROR
          ? `. Its tables are in ${DDL_BY_ERROR[code]}, and installTriggers creates them.`
          : '';
      throw new CacheUnavailableError(`The change log cannot be used: ${message || code}${hint}`, {
        cause,
      });
    }
  }
}
