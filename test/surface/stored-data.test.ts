import { readdirSync, readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { StoredCache } from '../../scripts/stored-data/write.ts';
import { packagePath } from '../../src/package-root.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, redisUrl } from '../support/servers.ts';

function closedAfterTest(server: TestServer) {
  onTestFinished(() => server.close());
  return server;
}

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

  /** Restores the database, migrates it and serves it. */
  async function upgrade() {
    const databaseUrl = await createDatabase();
    const connection = await createConnection({ uri: databaseUrl, multipleStatements: true });
    await connection.query(read('database.sql'));
    // Or the log would be pruned, which invalidates the entries.
    await connection.query('UPDATE cache_log SET created_at = UTC_TIMESTAMP(6)');
    await connection.end();
    return closedAfterTest(await startTestServer({ databaseUrl }));
  }

  /** Another instance, whose LRU is empty and whose Redis holds the release's entries. */
  async function withEntries(server: TestServer, entries: Record<string, string>) {
    const prefix = server.env.CACHE_PREFIX;
    const redis = new Redis(redisUrl());
    for (const [key, entry] of Object.entries(entries)) {
      await redis.set(key.replace(/^cache:/, prefix), freshened(entry));
    }
    await redis.quit();
    return closedAfterTest(await server.another());
  }

  async function answersOf(server: TestServer) {
    const answers = [];
    for (const { query } of stored.reads) answers.push((await server.graphql(query)).data);
    return answers;
  }

  async function write(server: TestServer) {
    const mutation = `mutation {
      updateShop(id: 1, input: { sold: 9, score: 5 }) { shop { sold version } }
      createShop(input: { name: "Corner Two", externalId: "B" }) { userErrors { message } }
    }`;
    return (await server.graphql(mutation, {}, { token: true })).data;
  }

  it('gives the same answers from MySQL, and takes writes', async () => {
    const server = await upgrade();
    expect(await answersOf(server)).toEqual(stored.reads.map(({ data }) => data));
    expect(await write(server)).toEqual({
      updateShop: { shop: { sold: 9, version: 3 } },
      createShop: { userErrors: [] },
    });
  });

  it('misreads none of its Redis entries, whichever release wrote over their rows', async () => {
    const server = await upgrade();
    const entries = { ...stored.entries, [stored.replaced.key]: stored.replaced.entry };
    const before = await answersOf(await withEntries(server, entries));
    expect(before).toEqual(stored.reads.map(({ data }) => data));

    // An old entry may be a miss, so show that this Redis is read at all.
    const [{ query, data }] = stored.reads;
    const reader = closedAfterTest(await server.another());
    expect(await reader.graphql(query)).toMatchObject({ tier: 'redis', data });

    await write(server);
    const after = await answersOf(server);
    expect(after).not.toEqual(before);
    expect(await answersOf(await withEntries(server, stored.entries))).toEqual(after);
  });
});
