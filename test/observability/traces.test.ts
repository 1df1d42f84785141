/** The built server under a real SDK, in a process of its own, since an SDK patches modules for good. */
import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { createConnection } from 'mysql2/promise';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { connect, metric, TRANSPORTS, update } from '../live/clients.ts';
import { SHOP, sharedServer } from '../server/helpers.ts';
import { printed, spawnCli } from '../support/cli.ts';
import { type AskOptions, ask, type TestServer } from '../support/server.ts';
import { sql } from '../support/servers.ts';

interface Span {
  name: string;
  kind: SpanKind;
  traceId: string;
  spanId: string;
  parentId?: string;
  attributes: Record<string, unknown>;
  status: { code: SpanStatusCode };
}

const CALLER = '00f067aa0ba902b7';

const other = sharedServer({ shops: 20 });
const server = { url: '' };
const spans: Span[] = [];

beforeAll(async () => {
  const NODE_OPTIONS = `--require ${JSON.stringify(packagePath('test/observability/sdk.cjs'))}`;
  const env = { ...other.env, LOG_LEVEL: 'info', NODE_OPTIONS };
  const { child } = await spawnCli(['serve'], { env });
  createInterface(child.stdout).on('line', (line) => {
    if (line.includes('"spanId"')) spans.push(JSON.parse(line));
  });
  [server.url] = await printed(child, /http:\/\/127\.0\.0\.1:\d+/);
  return () => void child.kill('SIGKILL');
});

const childrenOf = ({ spanId }: Span) => spans.filter(({ parentId }) => parentId === spanId);
const childOf = (span: Span, name: string) => childrenOf(span).find((one) => one.name === name);
const counter = (series: string) => metric(server as TestServer, series);

/** Sends a request as part of a caller's trace, and gives its span. */
async function spanOf(query: string, variables?: object, options?: AskOptions) {
  const traceId = randomBytes(16).toString('hex');
  const headers = { traceparent: `00-${traceId}-${CALLER}-01` };
  const answer = await ask(server.url, query, variables, { ...options, headers });
  const span = await vi.waitUntil(
    () => spans.find((one) => one.traceId === traceId && one.parentId === CALLER),
    { interval: 5, timeout: 10_000 },
  );
  expect(span.attributes['shopgraph.request_id']).toBe(answer.headers.get('x-request-id'));
  return span;
}

it('makes no span for heartbeats, polls, records of other writers, or an unsampled request', async () => {
  await spanOf('{ __typename }');
  spans.length = 0;

  const headers = { traceparent: `00-${'1'.repeat(32)}-${CALLER}-00` };
  expect((await ask(server.url, SHOP, { id: 19 }, { headers })).data.shop.id).toBe('19');
  await update(other, 20, { sold: 1 });
  // Each heartbeat of the two instances moves this on. In twelve, the indexing job has polled too.
  const expiries = new Set();
  await vi.waitUntil(
    async () => {
      const rows = await sql(other.env.DATABASE_URL, 'SELECT MIN(expires_at) FROM cache_members');
      return expiries.add(JSON.stringify(rows)).size > 12;
    },
    { interval: 50, timeout: 20_000 },
  );

  const last = await spanOf('{ __typename }');
  expect(spans).toEqual([last]);
});

it('gives a query a span with its tier, from Apollo to the compiler and the memo', async () => {
  await other.graphql(SHOP, { id: 2 });
  const seen = [await spanOf(SHOP, { id: 2 })];
  while (seen.length < 5) seen.push(await spanOf(SHOP, { id: 2 }));

  const tiers = seen.map(({ attributes }) => attributes['shopgraph.tier']);
  expect([...new Set(tiers)]).toEqual(['redis', 'lru', 'memo']);
  for (const span of seen) {
    expect(span).toMatchObject({
      name: 'query',
      kind: SpanKind.SERVER,
      attributes: { 'graphql.operation.type': 'query', 'graphql.operation.name': 'Shop' },
    });
  }
});

it("puts a miss's load under the operation, and its statement under the load", async () => {
  const span = await spanOf('{ shop(id: 1) { vouchers { id } } }');
  const load = childrenOf(span).find(
    (one) => one.attributes['shopgraph.cache'] === 'shop-vouchers',
  );

  expect(span).toMatchObject({ name: 'query', attributes: { 'shopgraph.tier': 'mysql' } });
  expect(load).toMatchObject({ name: 'cache.load', attributes: { 'shopgraph.keys': 1 } });
  expect(JSON.stringify(childrenOf(load as Span))).toContain('from `vouchers`');
});

it("shows the wait for another instance's load", async () => {
  const query = '{ voucher(id: 1) { id } }';
  const gate = await createConnection(other.env.DATABASE_URL);
  onTestFinished(() => gate.end());
  await gate.query('LOCK TABLES vouchers WRITE');
  const loading = other.graphql(query);
  await vi.waitUntil(() => other.services.cache.stats().caches.voucher.loads > 0, 10_000);
  const waiting = spanOf(query);
  await expect.poll(() => counter('cache_lock_waits_total{cache="voucher"}')).toBe(1);
  await gate.query('UNLOCK TABLES');

  const [span] = await Promise.all([waiting, loading]);
  expect(childOf(span, 'cache.lock_wait')?.attributes).toEqual({
    'shopgraph.cache': 'voucher',
    'shopgraph.keys': 1,
    'shopgraph.timed_out': false,
  });
});

it("shows a mutation's barrier", async () => {
  const mutation = 'mutation Sell { addToShop(id: 3, sold: 1) { __typename } }';
  const span = await spanOf(mutation, {}, { token: true });

  expect(span.name).toBe('mutation');
  expect(childOf(span, 'cache.barrier')?.attributes).toEqual({
    'shopgraph.seq': await counter('log_cursor'),
    'shopgraph.timed_out': expect.any(Boolean),
  });
});

it("marks the server's faults as errors and the client's by their code, without their text", async () => {
  const invalid = await spanOf('{ secret }');
  await sql(other.env.DATABASE_URL, 'RENAME TABLE vouchers TO away');
  const failed = await spanOf('{ voucher(id: 2) { id } }');
  await sql(other.env.DATABASE_URL, 'RENAME TABLE away TO vouchers');
  const load = childOf(failed, 'cache.load');

  expect(
    [invalid, failed, load].map((one) => [one?.status, one?.attributes['error.type']]),
  ).toEqual([
    [{ code: SpanStatusCode.UNSET }, 'GRAPHQL_VALIDATION_FAILED'],
    [{ code: SpanStatusCode.ERROR }, 'INTERNAL_SERVER_ERROR'],
    [{ code: SpanStatusCode.ERROR }, 'ER_NO_SUCH_TABLE'],
  ]);
  expect(JSON.stringify([invalid, failed, load])).not.toMatch(/secret|select/i);
});

it.each(TRANSPORTS)('over %s, traces a query and each run of a subscription', async (transport) => {
  const send = connect(transport, server);
  const named = (name: string) =>
    spans.filter(
      (span) => span.name === name && span.attributes['graphql.operation.name'] === transport,
    );
  await send(`query ${transport} { shop(id: 4) { name } }`).next();
  const live = send(`subscription ${transport} { shop(id: 4) { name } }`);
  await live.next();
  await update(other, 4, { name: transport });
  await live.next();

  await expect.poll(() => named('subscription').length).toBeGreaterThanOrEqual(2);
  expect(named('query')).toHaveLength(1);
  expect(named('subscription').filter(({ parentId }) => parentId)).toEqual([]);
});
