import { afterAll, beforeAll, expect, it } from 'vitest';
import { freePort } from '../../src/local-stack/index.ts';
import { cliPath, runCli } from '../support/cli.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { unseenSql } from '../support/servers.ts';

let server: TestServer;

beforeAll(async () => {
  await cliPath();
  server = await startTestServer({ shops: 300 });
}, 120_000);
afterAll(() => server.close());

async function cache(args: string) {
  const { stdout, stderr, exitCode } = await runCli(['cache', ...args.split(' ')], {
    env: server.env,
  });
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  return String(stdout);
}
const json = async (args: string) => JSON.parse(await cache(`${args} --json`));
const read = (id: number) => server.graphql(`{ shop(id: ${id}) { name } }`);

it('status shows the log, the running instance and Redis', async () => {
  const { log, members, redis } = await json('status');
  expect(members).toMatchObject([{ label: expect.stringContaining(`${process.pid}`) }]);
  expect(redis.usedBytes).toBeGreaterThan(0);

  const text = await cache('status');
  for (const fact of [log.logId, members[0].label, 'MiB']) expect(text).toContain(fact);
});

it('inspect shows the value, the stamp and the times, and loads nothing', async () => {
  expect(await cache('inspect shop:7')).toContain('shop:7 is not in Redis');
  const { data, tier } = await read(7);
  expect(tier).toBe('mysql');

  const { entry } = await json('inspect shop:7');
  expect(entry).toMatchObject({ valid: true, value: data.shop });
  const text = await cache('inspect shop:7');
  for (const fact of [data.shop.name, entry.stamp.logId, entry.expiresAt]) {
    expect(text).toContain(fact);
  }
});

it.each([
  ['invalidate shop:11 12', 11],
  ['invalidate --all', 13],
  ['reset', 14],
])('%s shows a change that was made in SQL', async (args, id) => {
  const before = await read(id);
  await unseenSql(server.env.DATABASE_URL, 'UPDATE shops SET name = ? WHERE id = ?', [
    'By hand',
    id,
  ]);
  expect((await read(id)).data).toEqual(before.data);

  await cache(args);

  expect((await read(id)).data.shop.name).toBe('By hand');
});

it('warm loads ids, the featured shops or all of them, with logical expiry', async () => {
  expect(await json('warm 21 22 22 9999')).toEqual({ warmed: 2, missing: 1 });
  expect((await read(21)).tier).toBe('redis');
  expect((await server.services.catalog.inspect('shop:22')).redis?.refreshAt).toBeInstanceOf(Date);

  expect(await cache('warm --featured')).toBe('Warmed 3 shops.');
  expect(await cache('warm --all')).toBe('Warmed 300 shops.');
  expect((await read(299)).tier).toBe('redis');
});

it('warm fails when there is no Redis to warm', async () => {
  const env = { ...server.env, REDIS_URL: `redis://127.0.0.1:${await freePort()}` };
  expect(await runCli(['cache', 'warm', '1'], { env })).toMatchObject({
    exitCode: 1,
    stderr: 'error: Cannot reach Redis. Check REDIS_URL.',
  });
});
