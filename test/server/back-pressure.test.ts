import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BackPressure, type BackPressureLimits } from '../../src/server/http/back-pressure.ts';
import { CostlyQueries } from '../../src/server/limits/costly-queries.ts';
import { SHOP, sharedServer } from './helpers.ts';

const MIB = 2 ** 20;
/** More than the kernel takes for a client that does not read. */
const LARGE = Buffer.alloc(24 * MIB);
const get = (path: string) => `GET ${path} HTTP/1.1\r\nhost: test\r\n\r\n`;

/** A client that reads nothing until it is told to. */
function send(port: number, requests: string): Socket {
  const client = connect(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void client.destroy());
  client.write(requests);
  return client;
}

async function serve(limits: Partial<BackPressureLimits>) {
  const backPressure = new BackPressure({ maxHeldBytes: 999 * MIB, stallMs: 60_000, ...limits });
  const begun: ServerResponse[] = [];
  const server = createServer(
    backPressure.inTurn(({ url }, response) => {
      begun.push(response);
      if (url === '/held') return backPressure.dropIfStalled(response);
      backPressure.countUnsent(response.end(url === '/large' ? LARGE : 'small'));
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const untilBegun = (count: number) =>
    vi.waitFor(() => expect(begun).toHaveLength(count), { timeout: 20_000, interval: 5 });
  return { port: (server.address() as AddressInfo).port, begun, untilBegun };
}

describe('a connection', () => {
  it('has its next request begun only once it has read the answer before', async () => {
    const { port, begun, untilBegun } = await serve({});
    const client = send(port, get('/large').repeat(3));
    await untilBegun(1);
    await fetch(`http://127.0.0.1:${port}/small`);
    expect(begun.map(({ req }) => req.url)).toEqual(['/large', '/small']);

    client.resume();
    await untilBegun(4);
  });

  it('is not read while its requests wait, and all are answered in the end', async () => {
    const { port, begun, untilBegun } = await serve({});
    const small = get(`/${'x'.repeat(1_000)}`);
    send(port, get('/held') + small.repeat(1_000)).resume();
    await untilBegun(1);
    for (let i = 0; i < 5; i++) await fetch(`http://127.0.0.1:${port}/small`);
    expect(begun[0]?.socket?.bytesRead).toBeLessThan(MIB / 4);

    begun[0]?.end();
    await untilBegun(1_006);
  });

  it('is dropped when it stalls, but not while it is the server that is slow', async () => {
    const { port, begun, untilBegun } = await serve({ stallMs: 50 });
    send(port, get('/held'));
    await untilBegun(1);
    send(port, get('/large'));
    await untilBegun(2);
    await expect.poll(() => begun[1]?.req.socket.destroyed, { timeout: 20_000 }).toBe(true);
    expect(begun[0]?.socket?.destroyed).toBe(false);
  });

  it('is dropped if it has been behind for longest when all hold too much', async () => {
    const { port, begun, untilBegun } = await serve({ maxHeldBytes: 50 * MIB });
    for (let count = 1; count <= 4; count++) {
      send(port, get('/large'));
      await untilBegun(count);
    }
    expect(begun.map(({ req }) => req.socket.destroyed)).toEqual([true, true, false, false]);
  });
});

describe('costly queries', () => {
  it('start one to a turn, run four at once, and are skipped once abandoned', async () => {
    const queue = new CostlyQueries();
    const finish: (() => void)[] = [];
    const start = () => new Promise<object>((resolve) => finish.push(() => resolve({})));
    const results = [0, 1, 2, 3, 4, 5].map((n) => queue.run(start, () => n === 4));
    const started = [];
    while (finish.length < 4) started.push(await nextTurn().then(() => finish.length));
    for (let turn = 0; turn < 10; turn++) started.push(await nextTurn().then(() => finish.length));
    expect([...new Set(started.filter(Boolean))]).toEqual([1, 2, 3, 4]);

    finish[0]?.();
    expect((await results[4])?.errors).toHaveLength(1);
    await vi.waitFor(() => expect(finish).toHaveLength(5));
  });
});

describe('the server', () => {
  const server = sharedServer({ shops: 300 });

  it('runs few of the costly queries that a client pipelines and never reads', async () => {
    const query = '{shops(first:100){nodes{type{shops(first:100){nodes{images address}}}}}}';
    const answered = async () => {
      const headers = { authorization: `Bearer ${server.token}` };
      const text = await (await fetch(`${server.url}/metrics`, { headers })).text();
      const counts = text.matchAll(/^shopgraph_request_duration_seconds_count\S* (\d+)/gm);
      return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
    };
    const port = Number(new URL(server.url).port);
    send(port, get(`/graphql?query=${encodeURIComponent(query)}`).repeat(300));
    await expect.poll(answered, { timeout: 20_000 }).toBeGreaterThan(0);

    expect((await server.graphql(SHOP, { id: 1 })).data.shop.id).toBe('1');
    expect(await answered()).toBeLessThan(100);
  });
});
