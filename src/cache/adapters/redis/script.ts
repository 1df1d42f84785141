import type { ChainableCommander } from 'ioredis';
import type { RedisClient } from './connect.ts';

/** A Lua script with the types of its arguments and its result. */
export interface Script<Args extends (string | number)[], Result> {
  run(redis: RedisClient, keys: readonly string[], ...args: Args): Promise<Result>;
  /** Runs it once for each call, in one round trip to each node. */
  runEach(redis: RedisClient, calls: readonly Call<Args>[]): Promise<Result[]>;
}

export type Call<Args extends unknown[]> = readonly [keys: readonly string[], ...args: Args];

export function script<Args extends (string | number)[], Result>(
  name: string,
  numberOfKeys: number,
  lua: string,
): Script<Args, Result> {
  function define(redis: RedisClient): void {
    if (!(name in redis)) redis.defineCommand(name, { numberOfKeys, lua });
  }

  function send(target: RedisClient | ChainableCommander, [keys, ...args]: Call<Args>): unknown {
    return Reflect.get(target, name).call(target, ...keys, ...args);
  }

  return {
    run(redis, keys, ...args): Promise<Result> {
      define(redis);
      return send(redis, [keys, ...args]) as Promise<Result>;
    },
    async runEach(redis, calls): Promise<Result[]> {
      define(redis);
      // A pipeline cannot span Cluster nodes. There, the commands are all sent before any answer.
      if (redis.isCluster || calls.length === 1) {
        return Promise.all(calls.map((call) => send(redis, call) as Promise<Result>));
      }
      const pipeline = redis.pipeline();
      for (const call of calls) send(pipeline, call);
      return ((await pipeline.exec()) ?? []).map(([error, result]) => {
        if (error) throw error;
        return result as Result;
      });
    },
  };
}
