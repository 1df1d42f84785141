import { describe, expect, it } from 'vitest';
import { parseRedisUrl } from '../../src/cache/adapters/redis/url.ts';
import { CacheClient, CacheUsageError, mysqlChangeLog } from '../../src/cache/index.ts';
import { redisUrl } from '../support/servers.ts';
import { startFleet } from './fleet.ts';

const load = async () => new Map();

describe('a mistake gets an error that says what was expected', () => {
  it('in the options of define', async () => {
    const { client } = await (await startFleet('redis')).join();
    const cases: [object, string][] = [
      [{ load }, 'define: name must be up to 64 letters'],
      [{ name: 'a:b', load }, 'but was "a:b"'],
      [{ name: 'x' }, 'Cache "x": load must be a function, but was undefined.'],
      [{ name: 'x', load, ttlMs: '5m' }, 'ttlMs must be a whole number from 1, but was "5m".'],
      [{ name: 'x', load, ttl: 5 }, 'there is no option "ttl". The options are name, load,'],
      [{ name: 'x', load, strategy: 'lazy' }, 'strategy must be "pass-through", "mutex"'],
      [
        { name: 'x', load, bloom: true },
        'bloom must be an object with count (a function) and keys',
      ],
      [{ name: 'x', load, sliding: 5 }, 'sliding must be true, false or an object with maxAgeMs'],
      [{ name: 'item', load }, 'Cache "item" is already defined on this client.'],
    ];
    for (const [options, message] of cases) {
      expect(() => client.define(options as never)).toThrow(message);
      expect(() => client.define(options as never)).toThrow(CacheUsageError);
    }
  });

  it('in a call', async () => {
    const { client, items, pool } = await (await startFleet('mysql')).join();
    const cases: [() => Promise<unknown>, string][] = [
      [() => items.getMany(1 as never), 'expected an array of keys, but got 1.'],
      [() => items.invalidate([1], { repeatAfterMs: -1 }), 'repeatAfterMs must be a whole number'],
      [() => client.invalidate(['x'] as never), 'expected an object of options, but got an array.'],
      [() => client.invalidate({ tags: 'x' as never }), 'tags must be an array of strings'],
      [() => client.getOrSet('x', 5 as never), 'getOrSet takes a key and a function, but got 5.'],
      [() => client.write((changes) => changes.commit(pool)), 'but got an instance of PromisePool'],
      [() => client.write(async (c) => c.keys('item' as never, [1])), 'a cache made by define'],
      [async () => client.on('hits' as never, () => {}), 'on takes one of hit, miss,'],
      [async () => mysqlChangeLog('mysql://' as never), 'takes a pool from mysql2/promise'],
      [() => CacheClient.connect({ redis: redisUrl() }), 'give a log, such as'],
      [() => CacheClient.connect({} as never), 'redis must be a Redis URL or an ioredis client'],
      [() => CacheClient.connect({ redis: redisUrl(), prefix: '{a}' }), 'a string without braces'],
    ];
    for (const [call, message] of cases) {
      await expect(call()).rejects.toMatchObject({
        code: 'INVALID_ARGUMENT',
        message: expect.stringContaining(message),
      });
    }
  });

  it.each([
    [[{ id: 1 }], 'must resolve to a Map of key to value, but gave an array.'],
    [undefined, 'must resolve to a Map of key to value, but gave undefined.'],
    [new Map([['item-1', {}]]), 'must give only keys that it was asked for, but gave "item-1".'],
  ])('in what a loader returns', async (result, message) => {
    const fleet = await startFleet('redis');
    const a = await fleet.join({ load: async () => result as never });
    await expect(a.items.get(1)).rejects.toMatchObject({
      code: 'INVALID_LOADER_RESULT',
      message: `Cache "item": load ${message}`,
    });
    expect(await fleet.stored(1)).toBeNull();
  });

  it('when the tables of the SQL log are missing', async () => {
    const fleet = await startFleet('mysql');
    await fleet.db.query('DROP TABLE cache_log');
    await expect(fleet.join()).rejects.toThrow(/cache_log' doesn't exist.*mysqlChangeLogDdl/);
  });

  it('when Redis refuses the password, without repeating it', async () => {
    const url = new URL(redisUrl());
    url.password = 'hunter2';
    const error = await CacheClient.connect({ redis: url.href, prefix: 'mine:' }).catch(
      (thrown) => thrown,
    );
    expect(error.message).toContain('Redis refused the user name or password');
    expect(error.message).not.toContain('hunter2');
  });

  it('when commit is called with the Redis log', async () => {
    const { client, pool } = await (await startFleet('redis')).join();
    await expect(client.write((changes) => changes.commit(pool))).rejects.toThrow(
      'needs a SQL log',
    );
  });
});

describe('a Redis URL', () => {
  it.each([
    [
      'redis://cache',
      { topology: 'single', tls: false, nodes: [{ host: 'cache', port: 6379 }], db: 0 },
    ],
    ['rediss://me:p%40s:s@[::1]:7000/3', { tls: true, username: 'me', password: 'p@s:s', db: 3 }],
    [
      'redis+cluster://:pw@a:1,b:2',
      { password: 'pw', nodes: [{ port: 1 }, { host: 'b', port: 2 }] },
    ],
    [
      'rediss+sentinel://a,b:2/main/1?sentinelPassword=s',
      { masterName: 'main', db: 1, sentinelPassword: 's', nodes: [{ port: 26379 }, { port: 2 }] },
    ],
  ])('%s is understood', (url, address) => {
    expect(parseRedisUrl(url)).toMatchObject(address);
  });

  it.each([
    ['localhost:6379', 'must look like redis://host:port'],
    ['redis://:secret@a:1,b:2', 'must start with redis+cluster or redis+sentinel'],
    ['redis://:secret@a:99999', 'a port up to 65535'],
    ['redis://:secret%@a', 'must be written as %25'],
    ['redis://:secret@a/zero', 'must be a database number'],
    ['redis://:secret@a?tls=true', 'takes no parameters but family'],
    ['redis+cluster://:secret@a/1', 'a cluster has only 0'],
    ['redis+sentinel://:secret@a', "must end with the master's name"],
  ])('%s is refused', (url, message) => {
    expect(() => parseRedisUrl(url)).toThrow(message);
    expect(() => parseRedisUrl(url)).not.toThrow('secret');
  });
});
