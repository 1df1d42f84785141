import type {
  Claim,
  LockOwner,
  LockRequest,
  Position,
  SharedStore,
  Stamp,
  StoredEntry,
} from '../../ports.ts';
import type { RedisLink } from './link.ts';
import type { Call, Script } from './script.ts';
import {
  claimLock,
  dropEntry,
  raiseHighest,
  releaseLock,
  renewLock,
  storeEntry,
} from './store-scripts.ts';

/** Each round trip has the same timeout, so each must be a bounded amount of work. */
const KEYS_PER_TRIP = 500;

/** The shared store on Redis. To its callers, any failure of Redis is just a miss. */
export class RedisStore implements SharedStore {
  readonly prefix: string;
  readonly #link: RedisLink;

  constructor(link: RedisLink, prefix: string) {
    this.#link = link;
    this.prefix = prefix;
  }

  get clockOffsetMs(): number {
    return this.#link.clockOffsetMs;
  }

  read(keys: readonly string[]): Promise<(string | null)[] | undefined> {
    return inTrips(keys, (some) =>
      this.#link.attempt(1, async (redis) => {
        if (!redis.isCluster) return redis.mget(some as string[]);
        // MGET cannot span slots. Unlike GET, it takes a key of the wrong type for a miss.
        return (await Promise.all(some.map((key) => redis.mget(key)))).flat();
      }),
    );
  }

  async claim(requests: readonly LockRequest[], owner: LockOwner): Promise<Claim[] | undefined> {
    const lock = lockValue(owner);
    const claims = await this.#runEach(claimLock, requests, ({ key, minSeq }) => [
      [key, this.#lockKey(key)],
      lock,
      owner.ttlMs,
      owner.stamp.logId,
      minSeq,
    ]);
    return claims?.map(([locked, text]) => ({ locked: locked === 1, text }));
  }

  renew(keys: readonly string[], owner: LockOwner): Promise<unknown> {
    const lock = lockValue(owner);
    return this.#runEach(renewLock, keys, (key) => [[this.#lockKey(key)], lock, owner.ttlMs]);
  }

  release(keys: readonly string[], owner: LockOwner): Promise<unknown> {
    const lock = lockValue(owner);
    return this.#runEach(releaseLock, keys, (key) => [[this.#lockKey(key)], lock]);
  }

  store(entries: readonly StoredEntry[], owner?: LockOwner): Promise<unknown> {
    const lock = owner ? lockValue(owner) : '';
    return this.#runEach(storeEntry, entries, ({ key, text, ttlMs }) => [
      [key, this.#lockKey(key)],
      text,
      Number.isFinite(ttlMs) ? Math.max(Math.ceil(ttlMs), 1) : 0,
      lock,
    ]);
  }

  drop(keys: readonly string[], { logId, seq }: Stamp): Promise<string[] | undefined> {
    return this.#runEach(dropEntry, keys, (key) => [[key], logId, seq]);
  }

  raiseHighest({ logId, seq, nonce }: Position): Promise<Position | null | undefined> {
    return this.#link.attempt(1, async (redis) => {
      const key = `${this.prefix}{log}:highest:${logId}`;
      const highest = await raiseHighest.run(redis, [key], seq, nonce);
      return highest && { logId, seq: Number(highest[0]), nonce: highest[1] };
    });
  }

  /** The braces put a lock in its entry's Cluster slot, so that one script can use both. */
  #lockKey(key: string): string {
    return `${this.prefix}lock:{${key}}`;
  }

  #runEach<Item, Args extends (string | number)[], Result>(
    script: Script<Args, Result>,
    items: readonly Item[],
    call: (item: Item) => NoInfer<Call<Args>>,
  ): Promise<Result[] | undefined> {
    return inTrips(items, (some) =>
      this.#link.attempt(some.length, (redis) => script.runEach(redis, some.map(call))),
    );
  }
}

function lockValue({ token, stamp, ttlMs }: LockOwner): string {
  return `${token} ${stamp.logId} ${stamp.seq} ${ttlMs}`;
}

async function inTrips<Item, Result>(
  items: readonly Item[],
  trip: (some: readonly Item[]) => Promise<Result[] | undefined>,
): Promise<Result[] | undefined> {
  // Nearly every batch takes one trip, and need not be copied on the way there and back.
  if (items.length > 0 && items.length <= KEYS_PER_TRIP) return await trip(items);
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += KEYS_PER_TRIP) {
    const some = await trip(items.slice(start, start + KEYS_PER_TRIP));
    if (some === undefined) return undefined;
    results.push(...some);
  }
  return results;
}
