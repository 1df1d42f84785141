import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { TOKEN } from '../../chaos/client.ts';
import { allStarted, startMysql, startRedis } from '../../src/local-stack/index.ts';
import { makeCertificates } from '../support/certificates.ts';
import { runCli } from '../support/cli.ts';
import { eventually, expectWriteToShow, LONG, readShop, serve, subscribers } from './fleet.ts';

/** It has to be escaped in a URL. */
const password = 'p@ss:/w?rd#100%';

async function startServers() {
  const [tls, stranger] = await Promise.all([makeCertificates(), makeCertificates()]);
  const [mysql, redis] = await allStarted([
    startMysql({ tls, password, durable: false }),
    startRedis({ tls, password }),
  ]);
  const env = {
    DATABASE_URL: mysql.url,
    DATABASE_SSL: 'verify',
    DATABASE_CA_FILE: tls.caFile,
    REDIS_URL: redis.url,
    REDIS_CA_FILE: tls.caFile,
    ADMIN_TOKEN: TOKEN,
    PORT: '0',
  };
  return { mysql, redis, env, strangeCaFile: stranger.caFile };
}

let servers: Awaited<ReturnType<typeof startServers>>;

beforeAll(async () => {
  servers = await startServers();
  for (const args of [['migrate'], ['seed', '--shops', '50']]) {
    expect(await runCli(args, { env: servers.env })).toMatchObject({ exitCode: 0 });
  }
}, LONG.timeout);

afterAll(() => Promise.all([servers.mysql.stop(), servers.redis.stop()]));

describe.concurrent('with TLS and a password on both servers', LONG, () => {
  it('instances share entries and see each other’s writes', async (context) => {
    const { env, redis } = servers;
    const [a, b] = await Promise.all([serve(context, env), serve(context, env)]);

    let id = 0;
    const tierOnTheOther = () => readShop(a, ++id).then(async () => (await readShop(b, id)).tier);
    await eventually(async () => expect(await tierOnTheOther()).toBe('redis'));
    await eventually(async () => expect(await subscribers([redis], 'cache:changes')).toBe(2));
    await expectWriteToShow(a, [a, b], id);
  });

  it('a wrong Redis password stops the start, and is not shown', async () => {
    const REDIS_URL = Object.assign(new URL(servers.redis.url), { password: 'mistyped' }).href;
    const { exitCode, stdout, stderr } = await runCli(['serve'], {
      env: { ...servers.env, REDIS_URL },
    });

    expect(exitCode).toBe(1);
    expect(stderr).toContain('Redis refused the user name or password');
    expect(`${stdout}${stderr}`).not.toContain('mistyped');
  });

  it('a Redis whose certificate is not trusted is not used', async (context) => {
    const { env, redis, strangeCaFile } = servers;
    const wary = { ...env, REDIS_CA_FILE: strangeCaFile, CACHE_PREFIX: 'wary:' };
    const instance = await serve(context, wary);

    await eventually(() => expect(instance.output).toContain('Redis is unreachable'));
    expect((await readShop(instance, 50)).tier).toBe('mysql');
    expect(await redis.command('KEYS', 'wary:*')).toEqual([]);
  });
});
