import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { createConnection } from 'mysql2/promise';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createDatabase, redisUrl, sql } from '../support/servers.ts';
import { forTest, RENAME, repeat, SHOP, sharedServer } from './helpers.ts';

const server = sharedServer({ shops: 60 });
const databaseUrl = () => server.env.DATABASE_URL as string;
const probe = async ({ url }: { url: string }, path: string) => (await fetch(url + path)).status;
const members = async () => (await sql(databaseUrl(), 'SELECT id FROM cache_members')).length;

describe('starting', () => {
  it('asks for migrations that have not been run', async () => {
    await expect(server.another({ DATABASE_URL: await createDatabase() })).rejects.toThrow(
      'Run `shopgraph migrate`',
    );
  });

  it('says that the port is taken, and leaves nothing behind', async () => {
    const { port } = new URL(server.url);
    await expect(server.another({ PORT: port })).rejects.toThrow(`PORT ${port}: another program`);
    expect(await members()).toBe(1);
  });

  it('works with Redis down, and uses it once it is back', async () => {
    const proxy = await forTest(startFaultProxy(redisUrl()));
    proxy.refuse();
    const early = await forTest(server.another({ REDIS_URL: proxy.url }));
    expect(await probe(early, '/readyz')).toBe(200);
    await early.graphql(RENAME, { id: 1, name: 'No Redis' }, { token: true });
    expect((await early.graphql(SHOP, { id: 1 })).data.shop.name).toBe('No Redis');

    await proxy.restore();
    await server.graphql(SHOP, { id: 2 });
    await expect
      .poll(async () => (await early.services.catalog.inspect('shop:2')).redis)
      .not.toBeNull();
    expect((await early.graphql(SHOP, { id: 2 })).tier).toBe('redis');
  });

  it('warms the featured shops', async () => {
    await sql(databaseUrl(), 'UPDATE shops SET featured = 1 WHERE id = 60');
    const fresh = await forTest(server.another());
    await expect
      .poll(async () => (await fresh.services.catalog.inspect('shop:60')).redis?.refreshAt)
      .toBeInstanceOf(Date);
  });
});

describe('while MySQL is down', () => {
  it('marks cached answers stale, fails the rest in place, and stays ready', async () => {
    const proxy = await forTest(startFaultProxy(databaseUrl()));
    const cutOff = await forTest(server.another({ DATABASE_URL: proxy.url }));
    const batch = 'query ($ids: [ID!]!) { shopsByIds(ids: $ids) { id } }';
    // Often enough for the query to be compiled, and the last to be memoised.
    for (let id = 10; id < 20; id++) await cutOff.graphql(batch, { ids: [id] });
    const read = () => cutOff.graphql(batch, { ids: [10] });
    expect((await repeat(read)).tier).toBe('memo');

    proxy.refuse();
    await expect.poll(async () => (await read()).extensions).toEqual({ stale: true });
    expect(await repeat(read)).toMatchObject({ tier: 'lru', extensions: { stale: true } });
    expect((await cutOff.graphql('{ shop(id: 10) { id } }')).extensions).toEqual({ stale: true });

    const mixed = await cutOff.graphql(batch, { ids: [30, 11, 31] });
    expect(mixed.data.shopsByIds).toEqual([null, { id: '11' }, null]);
    expect(mixed.errors).toEqual(
      [0, 2].map((index) => ({
        message: 'The database is not available.',
        locations: [{ line: 1, column: 24 }],
        path: ['shopsByIds', index],
        extensions: { code: 'UNAVAILABLE' },
      })),
    );
    expect([await probe(cutOff, '/healthz'), await probe(cutOff, '/readyz')]).toEqual([200, 200]);

    await proxy.restore();
    await expect.poll(async () => (await read()).tier).toBe('memo');
    expect((await read()).extensions).toBeUndefined();
  });

  it('says so when a commit may or may not have happened', async () => {
    const proxy = await forTest(
      startFaultProxy(databaseUrl(), () => ({
        fromClient(chunk) {
          if (/insert into cache_log/i.test(chunk.toString())) proxy.dropConnections();
        },
      })),
    );
    const unlucky = await forTest(server.another({ DATABASE_URL: proxy.url }));
    const { errors } = await unlucky.graphql(RENAME, { id: 3, name: 'Maybe' }, { token: true });
    expect(errors?.[0].message).toContain('may or may not');
    expect(errors?.[0].extensions).toEqual({ code: 'UNAVAILABLE', commitUnknown: true });
  });
});

describe('while a row is locked for long', () => {
  it('answers BUSY, with when to try again', async () => {
    const holder = await createConnection(databaseUrl());
    onTestFinished(() => holder.destroy());
    await holder.query('BEGIN');
    await holder.query('SELECT id FROM shops WHERE id = 4 FOR UPDATE');

    const { errors, headers } = await server.graphql(RENAME, { id: 4, name: 'x' }, { token: true });
    expect(errors?.[0].extensions).toEqual({ code: 'BUSY', retryAfterMs: 1_000 });
    expect(headers.get('retry-after')).toBe('1');
  });
});

describe('closing', () => {
  /** Unlike `fetch`, it never tries again on a new connection. */
  async function send(url: string, agent: Agent, body: string) {
    const headers = { 'content-type': 'application/json' };
    const sent = request(`${url}/graphql`, { agent, method: 'POST', headers }).end(body);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    await text(response);
    return response;
  }

  it('fails no request on busy connections, and tells each to go elsewhere', async () => {
    const leaving = await server.another();
    let answered = 0;
    const clients = [SHOP, SHOP, SHOP, '{ invalid }'].map(async (query) => {
      const agent = new Agent({ keepAlive: true });
      for (;;) {
        const body = JSON.stringify({ query, variables: { id: 5 } });
        const { statusCode, headers } = await send(leaving.url, agent, body);
        answered++;
        if (statusCode !== 200 || headers.connection === 'close') return statusCode;
      }
    });
    await expect.poll(() => answered).toBeGreaterThan(40);
    const [statuses] = await Promise.all([Promise.all(clients), leaving.close()]);
    expect(statuses).toEqual([200, 200, 200, 200]);
  });

  it('finishes a write under way, then leaves the members', async () => {
    await expect.poll(members).toBe(1);
    const leaving = await server.another();
    const holder = await createConnection(databaseUrl());
    onTestFinished(() => holder.destroy());
    await holder.query('BEGIN');
    await holder.query('SELECT id FROM shops WHERE id = 6 FOR UPDATE');

    const write = leaving.graphql(RENAME, { id: 6, name: 'Last' }, { token: true });
    await expect.poll(() => leaving.services.database.stats().write.inUse).toBe(1);
    const closed = leaving.close();
    await expect.poll(() => probe(leaving, '/healthz').catch(() => 'refused')).toBe('refused');
    await holder.query('ROLLBACK');

    expect((await write).data.updateShop.shop.name).toBe('Last');
    await closed;
    expect(await members()).toBe(1);
  });

  it('is not ready but still answers during SHUTDOWN_DELAY_MS, and waits for no idle client', async () => {
    const leaving = await server.another({
      SHUTDOWN_DELAY_MS: '1500',
      REQUEST_TIMEOUT_MS: '600000',
    });
    const idle = new Agent({ keepAlive: true });
    await send(leaving.url, idle, JSON.stringify({ query: '{ __typename }' }));
    const unused = connect(Number(new URL(leaving.url).port), '127.0.0.1');
    await once(unused, 'connect');

    const closed = leaving.close();
    const [ready, answer] = await Promise.all([
      probe(leaving, '/readyz'),
      leaving.graphql('{ __typename }'),
    ]);
    expect([ready, answer.status]).toEqual([503, 200]);
    await closed;
  });
});
