import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { CacheClient, createRedis } from '../../src/cache/index.ts';
import { type LocalRedis, startRedis } from '../../src/local-stack/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { capturedLog, forTest, RENAME, SHOP, sharedServer } from '../server/helpers.ts';
import { makeCertificates } from '../support/certificates.ts';
import { runCli } from '../support/cli.ts';
import { uniquePrefix } from '../support/servers.ts';

let redis: LocalRedis;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.stop());

const server = sharedServer({ shops: 300 });
const PATIENT = { timeout: 20_000 };

/** An instance on a Redis URL, and the warnings that it has logged. */
async function serveOn(REDIS_URL: string, env = {}) {
  const { logger, lines } = capturedLog('warn');
  const instance = await forTest(server.another({ REDIS_URL, ...env }, logger));
  const warnings = () => lines.filter(({ code }) => String(code).startsWith('REDIS_'));
  return { instance, lines, warnings };
}

async function userWith(...rules: string[]) {
  const name = uniquePrefix().slice(0, -1);
  await redis.command('ACL', 'SETUSER', name, 'on', '>secret', ...rules);
  return `redis://${name}:secret@127.0.0.1:${redis.port}`;
}

async function configure(name: string, value: string | number, normal: string | number) {
  await redis.command('CONFIG', 'SET', name, value);
  onTestFinished(async () => void (await redis.command('CONFIG', 'SET', name, normal)));
}

describe('a database number that Redis does not have', () => {
  it('is refused, in a URL and in a client', async () => {
    const url = `${redis.url}/99`;
    for (const given of [url, new Redis(url, { lazyConnect: true })]) {
      await expect(CacheClient.connect({ prefix: 'cache:', redis: given })).rejects.toThrow(
        'Redis refused the database number: ERR DB index is out of range',
      );
    }
    await expect(server.another({ REDIS_URL: url })).rejects.toThrow('database number');
    await forTest(CacheClient.connect({ prefix: 'cache:', redis: `${redis.url}/15` }));
  });

  it('never becomes database 0 when Redis comes up later', async () => {
    const client = createRedis(`${redis.url}/99`).on('error', () => {});
    onTestFinished(() => client.disconnect());
    client.connect().catch(() => {});
    const statuses: string[] = [];
    for (const status of ['ready', 'close']) client.on(status, () => statuses.push(status));
    await expect.poll(() => statuses.slice(0, 2), PATIENT).toEqual(['close', 'close']);
  });
});

describe('an instance starts, answers and names the cause', () => {
  it.each([
    ['-@scripting', "'eval'"],
    ['-evalsha', "'evalsha'"],
    ['-info', "'info'"],
    ['-time', "'time'"],
    ['-subscribe', "'subscribe'"],
    ['-getrange', 'GETRANGE'],
    ['resetchannels', 'channel'],
    ['resetkeys', 'key'],
  ])('with an ACL of %s', async (rule, named) => {
    const { instance, warnings } = await serveOn(await userWith('~*', '&*', '+@all', rule));
    expect(warnings()).toContainEqual(
      expect.objectContaining({
        code: 'REDIS_COMMAND_DENIED',
        msg: expect.stringMatching(new RegExp(`NOPERM.*${named}.*Allow|script.*${named}.*Allow`)),
      }),
    );
    expect((await instance.graphql(SHOP, { id: 1 })).data.shop.id).toBe('1');
  });

  it('on a node of a Cluster', async () => {
    const node = await startRedis({ config: [['cluster-enabled', 'yes']] });
    onTestFinished(() => node.stop());
    const { instance, warnings } = await serveOn(node.url);
    expect(warnings()).toMatchObject([{ code: 'REDIS_CLUSTER_NODE' }]);
    expect((await instance.graphql(SHOP, { id: 1 })).data.shop.id).toBe('1');
  });

  it('with a Cluster URL for a single server', async () => {
    const { warnings } = await serveOn(redis.url.replace('redis:', 'redis+cluster:'));
    expect(warnings()).toMatchObject([{ code: 'REDIS_NOT_A_CLUSTER' }]);
  });

  it('on a Redis with too few replicas', async () => {
    await configure('min-replicas-to-write', 1, 0);
    const { warnings } = await serveOn(redis.url);
    expect(warnings()).toMatchObject([{ msg: expect.stringContaining('NOREPLICAS') }]);
  });
});

it('needs no more than the ACL that the manual gives', async () => {
  const manual = readFileSync(packagePath('docs', 'production.md'), 'utf8');
  const rules = /^ACL SETUSER shopgraph on >PASSWORD (.*)/m.exec(manual)?.[1]?.split(' ') ?? [];
  const forLog = /Redis log also needs `(.*?)`/.exec(manual)?.[1]?.split(' ') ?? [];
  await redis.command('ACL', 'LOG', 'RESET');

  const env = { CACHE_PREFIX: 'cache:', RATE_LIMIT: '100/s' };
  const { instance, warnings } = await serveOn(`${await userWith(...rules)}/1`, env);
  await instance.graphql(SHOP, { id: 2 });
  await instance.graphql(RENAME, { id: 2, name: 'Allowed' }, { token: true });
  const client = await forTest(
    CacheClient.connect({ prefix: 'cache:', redis: await userWith(...rules, ...forLog) }),
  );
  await client.getOrSet('a', () => 1);
  await client.invalidate({ keys: ['a'] });
  await client.status();

  expect(warnings()).toEqual([]);
  // ioredis names itself with CLIENT SETINFO where it may.
  const denied = (await redis.command('ACL', 'LOG')) as string[][];
  const objects = denied.map((entry) => entry[entry.indexOf('object') + 1]);
  expect(objects.filter((name) => !name?.startsWith('client'))).toEqual([]);
});

describe('a full Redis that cannot evict', () => {
  it('is reported while it lasts', async () => {
    const { instance, warnings } = await serveOn(redis.url);
    const refusesWrites = async () => {
      const headers = { authorization: `Bearer ${instance.token}` };
      const response = await fetch(`${instance.url}/dashboard/data`, { headers });
      return Object(await response.json()).health.redisRefusesWrites;
    };
    expect(await refusesWrites()).toBe(false);

    await configure('maxmemory', 1, 0);
    let id = 100;
    const afterMiss = () => instance.graphql(SHOP, { id: id++ }).then(refusesWrites);
    await expect.poll(afterMiss, PATIENT).toBe(true);
    await expect.poll(warnings).toMatchObject([{ code: 'REDIS_REFUSES_WRITES' }]);

    await redis.command('CONFIG', 'SET', 'maxmemory', 0);
    await expect.poll(refusesWrites, PATIENT).toBe(false);
  });

  it('makes `cache warm` fail', async () => {
    await configure('maxmemory', 1, 0);
    const env = { ...server.env, REDIS_URL: redis.url, CACHE_PREFIX: uniquePrefix() };
    const { exitCode, stdout, stderr } = await runCli(['cache', 'warm', '--all'], { env });
    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '' });
    expect(stderr).toContain('Redis is full');
  }, 120_000);
});

it('names the host of each TLS connection, unless it is an address', async () => {
  const files = await makeCertificates();
  const [ca, cert, key] = [files.caFile, files.certFile, files.keyFile].map((f) => readFileSync(f));
  const tlsServer = createServer({ cert, key });
  await once(tlsServer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void tlsServer.close());
  const { port } = tlsServer.address() as AddressInfo;

  const names: unknown[] = [];
  tlsServer.on('secureConnection', (socket) => {
    names.push(socket.servername);
    // As a sentinel, it says that the master is itself.
    socket.on('error', () => {});
    socket.on('data', (data) => {
      for (const command of String(data).split(/^\*/m).slice(1)) {
        const master = `*2\r\n$9\r\nlocalhost\r\n:${port}\r\n`;
        socket.write(command.includes('get-master-addr') ? master : '+OK\r\n');
      }
    });
  });

  for (const [url, expected] of [
    [`rediss://localhost:${port}`, ['localhost']],
    [`rediss://127.0.0.1:${port}`, [false]],
    [`rediss+cluster://localhost:${port}`, ['localhost']],
    [`rediss+sentinel://localhost:${port}/name`, ['localhost', 'localhost']],
  ] as const) {
    names.length = 0;
    const client = createRedis(`${url}?family=4`, { ca }).on('error', () => {});
    client.connect().catch(() => {});
    await expect.poll(() => names.slice(0, expected.length), PATIENT).toEqual(expected);
    client.disconnect();
  }
});
