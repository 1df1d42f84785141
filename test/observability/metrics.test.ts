import { readFile } from 'node:fs/promises';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { createMetrics } from '../../src/server/monitoring/metrics/metrics.ts';
import { toPrometheus } from '../../src/server/monitoring/metrics/report.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { findOrInstall, promtool } from '../support/programs.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, redisUrl } from '../support/servers.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ shops: 50 });
});
afterAll(() => server?.close());

async function scrape({ url, token } = server) {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  return response.text();
}

/** Each series, without the prefix that they share, and its value. */
function parse(text: string): Record<string, number> {
  const samples = [...text.matchAll(/^shopgraph_(\S+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
}

async function growthDuring(work: () => Promise<unknown>, of = server) {
  const before = parse(await scrape(of));
  await work();
  const after = Object.entries(parse(await scrape(of)));
  return Object.fromEntries(
    after.map(([series, value]) => [series, value - (before[series] ?? 0)]),
  );
}

const askShop = (id: number, of = server) => of.graphql(`{ shop(id: ${id}) { name } }`);

it('needs a token', async () => {
  const refused = await fetch(`${server.url}/metrics`);
  const allowed = await fetch(`${server.url}/metrics`, {
    headers: { authorization: `Bearer ${server.token}` },
  });

  expect([refused.status, allowed.status]).toEqual([401, 200]);
  expect(refused.headers.get('cache-control')).toBe('private, no-store');
  expect(allowed.headers.get('cache-control')).toBe('private, no-store');
});

it("passes promtool's checks of format and naming", async () => {
  await askShop(1);
  const input = await scrape();
  const { all } = await execa(await findOrInstall(promtool), ['check', 'metrics'], {
    input,
    all: true,
  });

  expect(input).toContain('shopgraph_cache_load_duration_seconds_bucket');
  expect(all).toBe('');
});

it('has the series that the manual lists, and those that the alerts use', async () => {
  const served = [...(await scrape()).matchAll(/^# TYPE shopgraph_(\w+)/gm)].map(
    ([, name]) => name,
  );
  const manual = await readFile(packagePath('docs/monitoring.md'), 'utf8');
  const [tables] = manual.split('## Alerts');
  const firstColumn = tables.match(/^\| `[a-z][^|]+/gm)?.join('');
  const rules = await readFile(packagePath('ops/alerts.yml'), 'utf8');

  expect(firstColumn?.match(/\w+/g)?.sort()).toEqual(served.sort());
  for (const [, name] of rules.matchAll(/shopgraph_(\w+?)(?:_count)?\b/g)) {
    expect(served).toContain(name);
  }
});

it('counts each request under the tier that answered it', async () => {
  const other = await server.another();
  onTestFinished(() => other.close());
  await askShop(3, other);

  const growth = await growthDuring(async () => {
    await askShop(3);
    for (let i = 0; i < 10; i++) await askShop(2);
    await server.graphql('{ __typename }');
  });

  const count = (tier: string) => growth[`request_duration_seconds_count{tier="${tier}"}`];
  expect([count('redis'), count('mysql'), count('none')]).toEqual([1, 1, 1]);
  expect(count('memo')).toBeGreaterThan(0);
  expect(count('memo') + count('lru')).toBe(9);
  expect(growth).toMatchObject({
    'cache_hits_total{cache="shop",tier="lru"}': count('lru'),
    'cache_hits_total{cache="shop",tier="redis"}': 1,
    'cache_misses_total{cache="shop",tier="lru"}': 2,
    'cache_misses_total{cache="shop",tier="redis"}': 1,
    'cache_loads_total{cache="shop"}': 1,
    'cache_load_duration_seconds_count{cache="shop"}': 1,
  });
  expect(growth['mysql_queries_total{pool="read"}']).toBeGreaterThan(0);
  expect(growth.redis_commands_total).toBeGreaterThan(0);
  expect(growth.lru_bytes).toBeGreaterThan(0);
});

it('counts Bloom rejections, writes and refusals', async () => {
  await expect.poll(scrape).toContain('cache_bloom_ready{cache="shop"} 1');
  const update = 'mutation { updateShop(id: 5, input: { name: "New" }) { shop { id } } }';

  const growth = await growthDuring(async () => {
    await askShop(987_654);
    await server.graphql(update, {}, { token: server.token });
    await server.graphql(update);
  });

  expect(growth).toMatchObject({
    'cache_nulls_total{cache="shop"}': 1,
    'cache_bloom_rejections_total{cache="shop"}': 1,
    barrier_duration_seconds_count: 1,
    log_cursor: 1,
    'request_errors_total{code="UNAUTHENTICATED"}': 1,
  });
});

it('gains no series from different keys, operations or errors', async () => {
  const traffic = (n: number) =>
    Promise.all([
      server.graphql(`query Q${n} { shops(filter: { name: "n${n}" }) { totalCount } }`),
      server.graphql(`{ shopByExternalId(externalId: "e${n}") { id } }`),
      server.graphql(`{ field${n} }`),
    ]);
  await traffic(0);
  const series = Object.keys(parse(await scrape()));

  for (let n = 1; n < 20; n++) await traffic(n);

  expect(Object.keys(parse(await scrape()))).toEqual(series);
});

it('puts a request in every bucket whose bound it does not pass', async () => {
  const { cache, database } = server.services;
  const metrics = createMetrics({ cache, mysql: () => database.stats() });
  for (const durationMs of [0.01, 1, 1.5, 60_000]) metrics.observeRequest('lru', durationMs);

  expect(parse(await toPrometheus(await metrics.report()))).toMatchObject({
    'request_duration_seconds_bucket{tier="lru",le="0.000025"}': 1,
    'request_duration_seconds_bucket{tier="lru",le="0.001"}': 2,
    'request_duration_seconds_bucket{tier="lru",le="10"}': 3,
    'request_duration_seconds_bucket{tier="lru",le="+Inf"}': 4,
    'request_duration_seconds_sum{tier="lru"}': expect.closeTo(60.00251, 6),
    'request_duration_seconds_count{tier="memo"}': 0,
  });
});

it('answers through an outage of both servers, and shows it', async () => {
  const proxies = [
    await startFaultProxy(await createDatabase()),
    await startFaultProxy(redisUrl()),
  ];
  const cutOff = await startTestServer({
    shops: 5,
    databaseUrl: proxies[0].url,
    env: { REDIS_URL: proxies[1].url },
  });
  onTestFinished(async () => {
    await cutOff.close();
    for (const proxy of proxies) await proxy.close();
  });
  const now = async () => parse(await scrape(cutOff));
  await askShop(1, cutOff);
  await expect.poll(now).toMatchObject({ log_reachable: 1, lease_held: 1, redis_breaker_open: 0 });

  for (const proxy of proxies) proxy.refuse();
  await expect.poll(now).toMatchObject({ log_reachable: 0, lease_held: 0, redis_breaker_open: 1 });
  await askShop(1, cutOff);
  await askShop(2, cutOff);

  const shown = await now();
  expect(shown['cache_stale_answers_total{cache="shop"}']).toBeGreaterThan(0);
  expect(shown['request_errors_total{code="UNAVAILABLE"}']).toBe(1);
  expect(shown.lease_lapses_total).toBeGreaterThan(0);
  expect(shown.log_lag_seconds).toBeGreaterThan(0.5);
});
