/** Counts each client's requests in fixed windows, across all instances. */
import type { IncomingMessage } from 'node:http';
import type { GraphQLError } from 'graphql';
import { LRUCache } from 'lru-cache';
import type { SharedRedis } from '../process/shared-redis.ts';
import type { Settings } from '../settings/settings.ts';
import type { Rate } from '../settings/values.ts';
import { type ClientOf, clientAddresses } from './client-address.ts';
import { exceeded } from './exceeded.ts';

const COUNT = `
-- Counts a request, and opens a window with the first.
-- KEYS[1]  the client's counter
-- ARGV[1]  length of a window, in ms
-- Returns  { requests in this window, ms left of it }
local count = redis.call('INCR', KEYS[1])
if count == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
return { count, redis.call('PTTL', KEYS[1]) }`;

type Window = [count: number, leftMs: number];

const MAX_LOCAL_CLIENTS = 10_000;

export class RateLimit {
  readonly #redis: SharedRedis;
  readonly #rate: Rate;
  readonly #clientOf: ClientOf;
  /** While Redis is down each instance counts alone, so the limit loosens but does not vanish. */
  readonly #local: LRUCache<string, { count: number }>;

  constructor(redis: SharedRedis, rate: Rate, trustProxy: Settings['trustProxy']) {
    this.#clientOf = clientAddresses(trustProxy);
    this.#redis = redis;
    this.#rate = rate;
    this.#local = new LRUCache({ max: MAX_LOCAL_CLIENTS, ttl: rate.windowMs });
  }

  /** Counts a request, and returns an error if its client is now over the limit. */
  async count(request: IncomingMessage): Promise<GraphQLError | undefined> {
    const { requests: max, windowMs } = this.#rate;
    const client = this.#clientOf(request);
    const key = this.#redis.key(`rate-limit:${client}`);
    const shared = await this.#redis.attempt((redis) => redis.eval(COUNT, 1, key, windowMs));
    const [actual, leftMs] = (shared as Window | undefined) ?? this.#countLocally(client);
    if (actual <= max) return undefined;
    return exceeded(
      `This client has sent ${actual} requests within ${windowMs / 1000} s`,
      { name: 'RATE_LIMIT', max, actual },
      { code: 'BUSY', retryAfterMs: Math.max(1, Math.ceil(leftMs)) },
    );
  }

  #countLocally(client: string): Window {
    const window = this.#local.get(client) ?? { count: 0 };
    if (window.count++ === 0) this.#local.set(client, window);
    return [window.count, this.#local.getRemainingTTL(client)];
  }
}
