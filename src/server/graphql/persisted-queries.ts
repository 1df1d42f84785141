/**
 * Automatic persisted queries. Anyone may register one, so both stores are bounded: an LRU here,
 * and one hash in Redis for all instances. A client whose query has gone just sends it again.
 */
import { LRUCache } from 'lru-cache';
import type { SharedRedis } from '../process/shared-redis.ts';

const LOCAL_MAX_BYTES = 8 * 1024 * 1024;
const SHARED_MAX_QUERIES = 1_000;
const SHARED_MAX_QUERY_BYTES = 16 * 1024;
const SHARED_TTL_MS = 24 * 60 * 60_000;

/** Apollo puts this before each hash. */
const KEY_PREFIX = 'apq:';

const STORE = `
-- Stores a query, in place of a random one if the hash is full.
-- KEYS[1]  the hash
-- ARGV[1]  the query's key
-- ARGV[2]  its text
-- ARGV[3]  how many queries the hash may hold
-- ARGV[4]  how long the hash lives from now, in ms
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 and redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[3]) then
  redis.call('HDEL', KEYS[1], redis.call('HRANDFIELD', KEYS[1]))
end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[4])`;

/** `get`, `set` and `delete` are Apollo's `KeyValueCache`. Apollo checks each hash before `set`. */
export class PersistedQueries {
  readonly #redis: SharedRedis;
  readonly #hash: string;
  readonly #local = new LRUCache<string, string>({
    maxSize: LOCAL_MAX_BYTES,
    sizeCalculation: (query, key) => 2 * (query.length + key.length),
  });

  constructor(redis: SharedRedis) {
    this.#redis = redis;
    this.#hash = redis.key('persisted-queries');
  }

  /** The query, if this process has it. */
  peek(sha256Hash: unknown): string | undefined {
    return typeof sha256Hash === 'string' ? this.#local.get(KEY_PREFIX + sha256Hash) : undefined;
  }

  async get(key: string): Promise<string | undefined> {
    const query =
      this.#local.get(key) ?? (await this.#redis.attempt((redis) => redis.hget(this.#hash, key)));
    if (!query) return undefined;
    this.#local.set(key, query);
    return query;
  }

  async set(key: string, query: string): Promise<void> {
    this.#local.set(key, query);
    if (Buffer.byteLength(query) > SHARED_MAX_QUERY_BYTES) return;
    await this.#redis.attempt((redis) =>
      redis.eval(STORE, 1, this.#hash, key, query, SHARED_MAX_QUERIES, SHARED_TTL_MS),
    );
  }

  async delete(key: string): Promise<void> {
    this.#local.delete(key);
    await this.#redis.attempt((redis) => redis.hdel(this.#hash, key));
  }
}
