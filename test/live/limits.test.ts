import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { forTest, sharedServer } from '../server/helpers.ts';
import {
  connect,
  LIVE_SHOP,
  metric,
  type Result,
  rawSocket,
  TRANSPORTS,
  update,
} from './clients.ts';

const server = sharedServer({ shops: 10 });
const PING_MS = 15_000;

afterEach(() => {
  vi.useRealTimers();
});

const limitOf = ({ errors }: Result) => errors?.[0].extensions.limit?.name;
const aliases = (count: number) => Array.from({ length: count }, (_, n) => `a${n}: name`).join(' ');
const dropped = () => metric(server, 'live_dropped_total{reason="silent"}');
const skipped = () => metric(server, 'live_results_skipped_total');
const allHaveLeft = () => expect.poll(() => metric(server, 'live_subscriptions')).toBe(0);

describe('limits', () => {
  it.each(TRANSPORTS)('on cost and on documents apply over %s', async (transport) => {
    const subscribe = connect(transport, server);
    const nested = 'shops(first: 100) { nodes { type { shops(first: 100) { nodes { type {';
    const costly = `subscription { ${nested} shops(first: 100) { nodes { id } } } } } } } } }`;
    expect(limitOf(await subscribe(costly).next())).toBe('MAX_COST');
    const wide = `subscription { shop(id: 1) { ${aliases(101)} } }`;
    expect(limitOf(await subscribe(wide).next())).toBe('MAX_ALIASES');
    await allHaveLeft();
  });

  it('allow 100 subscriptions on a connection, and another when one has ended', async () => {
    const subscribe = connect('websocket', server);
    const lives = Array.from({ length: 100 }, () => subscribe(LIVE_SHOP, { id: 1 }));
    for (const live of lives) expect((await live.next()).errors).toBeUndefined();
    expect(limitOf(await subscribe(LIVE_SHOP, { id: 1 }).next())).toBe(
      'MAX_SUBSCRIPTIONS_PER_CONNECTION',
    );
    await lives[0].stop();
    expect((await subscribe(LIVE_SHOP, { id: 1 }).next()).errors).toBeUndefined();
  });

  it("bound an instance's subscriptions and their bytes, and give both back", async () => {
    const small = await forTest(
      server.another({ MAX_SUBSCRIPTIONS: '2', MAX_SUBSCRIPTION_BYTES: '500000' }),
    );
    const subscribe = connect('websocket', small);
    await update(server, 2, { name: 'x'.repeat(100) });
    expect(limitOf(await subscribe(large(2)).next())).toBe('MAX_SUBSCRIPTION_BYTES');

    const lives = [1, 2].map((id) => subscribe(LIVE_SHOP, { id }));
    for (const live of lives) expect((await live.next()).errors).toBeUndefined();
    expect((await connect('sse', small)(LIVE_SHOP, { id: 3 }).next()).errors).toMatchObject([
      { extensions: { code: 'BUSY', retryAfterMs: 5_000, limit: { name: 'MAX_SUBSCRIPTIONS' } } },
    ]);
    await lives[0].stop();
    expect((await subscribe(LIVE_SHOP, { id: 3 }).next()).errors).toBeUndefined();
    expect(await metric(small, 'request_errors_total{code="BUSY"}')).toBe(2);
  });

  it('count a handshake and each operation against the rate, but no result', async () => {
    const limited = await forTest(server.another({ RATE_LIMIT: '3/h' }));
    const subscribe = connect('websocket', limited);
    const live = subscribe(LIVE_SHOP, { id: 3 });
    await live.next();
    await update(server, 3, { name: 'Free' });
    await live.next();
    expect((await subscribe(LIVE_SHOP, { id: 4 }).next()).errors).toBeUndefined();
    expect(limitOf(await subscribe(LIVE_SHOP, { id: 5 }).next())).toBe('RATE_LIMIT');
    await expect(rawSocket(limited)).rejects.toThrow('429');
  });
});

/** With a name of 100 characters a result is a megabyte, so a few fill the kernel's buffers. */
function large(id: number) {
  return `subscription { shopsByIds(ids: [${Array(100).fill(id)}]) { sold ${aliases(99)} } }`;
}

/** Each subscribes, and reads nothing until the function that it gives is called. */
const STALLED = {
  async websocket(query: string) {
    const socket = await rawSocket(server);
    socket.subscribe('1', query);
    socket.ws.pause();
    return async function* () {
      socket.ws.resume();
      for (;;) yield (await socket.next()).payload;
    };
  },
  async sse(query: string, { url } = server) {
    const headers = { accept: 'text/event-stream', 'content-type': 'application/json' };
    const sent = request(`${url}/graphql`, { method: 'POST', headers, agent: false });
    onTestFinished(() => void sent.destroy());
    sent.on('error', () => {}).end(JSON.stringify({ query }));
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    return async function* () {
      for await (const line of createInterface(response).on('error', () => {})) {
        if (line.startsWith('data: ')) yield JSON.parse(line.slice('data: '.length));
      }
    };
  },
};

describe.each(TRANSPORTS)('a client that does not read, over %s,', (transport) => {
  /** Writes until the server skips a result, and gives the last `sold`. */
  async function fallBehind() {
    await allHaveLeft();
    await update(server, 6, { name: 'x'.repeat(100), sold: 0 });
    const before = await skipped();
    const resume = await STALLED[transport](large(6));
    let sold = 0;
    while ((await skipped()) === before) await update(server, 6, { sold: ++sold });
    return { resume, sold };
  }

  it('is sent only the latest result when it reads again', async () => {
    const { resume, sold } = await fallBehind();
    const seen: number[] = [];
    for await (const { data } of resume()) {
      seen.push(data.shopsByIds[0].sold);
      if (seen.at(-1) === sold) break;
    }
    expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
    expect(seen.at(-1)).toBe(sold);
    expect(seen.length).toBeLessThanOrEqual(sold);
  });

  it('is dropped', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    await fallBehind();
    const before = await dropped();
    vi.advanceTimersByTime(2 * PING_MS);
    vi.useRealTimers();
    expect(await dropped()).toBe(before + 1);
    await allHaveLeft();
  });
});

it('drops a WebSocket whose unread answers pass the limit of all connections', async () => {
  await update(server, 7, { name: 'x'.repeat(100) });
  const socket = await rawSocket(server);
  socket.ws.on('error', () => {}).pause();
  const query = large(7).replace('subscription', 'query');
  for (let id = 0; id < 90; id++) socket.subscribe(String(id), query);
  const open = () => metric(server, 'live_connections{transport="websocket"}');
  await expect.poll(open, { timeout: 60_000 }).toBe(0);
}, 90_000);

it('drops an event stream whose only answer is not read', async () => {
  const roomy = await forTest(server.another({ MAX_COST: '1000000', MAX_ALIASES: '1000' }));
  await update(server, 7, { name: 'x'.repeat(100) });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  await STALLED.sse(`{ shopsByIds(ids: [${Array(250).fill(7)}]) { ${aliases(500)} } }`, roomy);
  while ((await metric(roomy, 'live_dropped_total{reason="silent"}')) === 0) {
    vi.advanceTimersByTime(PING_MS);
  }
});

it('drops a peer that answers no ping, and keeps one that does', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const [dead, alive] = [await rawSocket(server, { autoPong: false }), await rawSocket(server)];
  dead.ws.on('error', () => {});
  for (const _ of [1, 2, 3]) {
    // A pong that repeats no ping does not show that its sender reads.
    if (dead.ws.readyState === dead.ws.OPEN) dead.ws.pong();
    await metric(server, 'live_subscriptions');
    vi.advanceTimersByTime(PING_MS);
    await once(alive.ws, 'ping');
    // When this is answered, the server has read the pong before it.
    alive.send({ type: 'ping' });
    expect(await alive.next()).toEqual({ type: 'pong' });
  }
  expect(await dead.closed).toBe(1006);
});
