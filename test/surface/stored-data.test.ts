import { readdirSync, readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { StoredCache } from '../../scripts/stored-data/write.ts';
import { packagePath } from '../../src/package-root.ts';
import { startTestServer } from '../support/server.ts';
import { createDatabase, redisUrl, uniquePrefix } from '../support/servers.ts';

describe.each(readdirSync(packagePath('test/surface/fixtures')))('the data of %s', (version) => {
  const read = (file: string) =>
    readFileSync(packagePath('test/surface/fixtures', version, file), 'utf8');
  const stored: StoredCache = JSON.parse(read('cache.json'));

  /** Moves an entry's times forward, as if it had been written just now. */
  function freshened(entry: string) {
    const ageMs = Date.now() - Date.parse(stored.writtenAt);
    const times = /(?<="(?:loadedAt|refreshAt|expiresAt)":)\d+/g;
    return entry.replaceAll(times, (time) => String(Number(time) + ageMs));
  }

  /** Restores the data, migrates it and serves it. */
  async function upgrade(entries: Record<string, string>) {
    const databaseUrl = await createDatabase();
    const connection = await createConnection({ uri: databaseUrl, multipleStatements: true });
    await connection.query(read('database.sql'));
    // Or the log would be pruned, which invalidates the entries.
    await connection.query('UPDATE cache_log SET created_at = UTC_TIMESTAMP(6)');
    await connection.end();

    const prefix = uniquePrefix();
    const redis = new Redis(redisUrl());
    for (const [key, entry] of Object.entries(entries)) {
      await redis.set(key.replace(/^cache:/, prefix), freshened(entry));
    }
    await redis.quit();

    const server = await startTestServer({ databaseUrl, prefix });
    onTestFinished(() => server.close());
    return server;
  }

  it('gives the same answers from MySQL, and takes writes', async () => {
    const server = await upgrade({});
    for (const { query, data } of stored.reads) {
      expect((await server.graphql(query)).data).toEqual(data);
    }

    const write = 'mutation { updateShop(id: 1, input: { sold: 9 }) { shop { sold version } } }';
    expect((await server.graphql(write, {}, { token: true })).data).toEqual({
      updateShop: { shop: { sold: 9, version: 3 } },
    });
  });

  /** The version in a key such as `cache:shop@1f3a:7`. The first release's keys have none. */
  const versionIn = (redisKey: string) => /@(\w+\+?):/.exec(redisKey)?.[1];

  it('takes its Redis entries for misses if they have no version, and gives the same answers', async () => {
    const server = await upgrade(stored.entries);
    for (const { query, data } of stored.reads) {
      const response = await server.graphql(query);
      expect(response.data).toEqual(data);
      if (!versionIn(stored.replaced.key)) expect(response.tier).toBe('mysql');
    }
  });

  it('takes an entry that a logged write replaced for a miss, or at the same version refuses it', async () => {
    const server = await upgrade({ [stored.replaced.key]: stored.replaced.entry });
    const [{ query, data }] = stored.reads;

    const { redisKey, redis } = await server.services.catalog.inspect('shop:1');
    expect(versionIn(redisKey)).toBeDefined();
    const isSameVersion = versionIn(redisKey) === versionIn(stored.replaced.key);
    expect(redis).toEqual(isSameVersion ? expect.objectContaining({ valid: false }) : null);
    expect((await server.graphql(query)).data).toEqual(data);
  });
});
