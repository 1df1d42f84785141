/** What clients that pipeline costly queries, and read nothing, cost an instance and its other clients. */
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryMb } from './support/processes.ts';
import { print, rounded, table } from './support/report.ts';
import { Rig, type Server } from './support/rig.ts';
import { describeSetup, takeLoadCore } from './support/setup.ts';
import { median } from './support/statistics.ts';

const COSTLY = '{shops(first:100){nodes{type{shops(first:100){nodes{images address}}}}}}';
const PIPELINED = 300;
const SHOPS = 2_000;
const DURATION_MS = 6_000;

const pathOf = (query: string): string => `/graphql?query=${encodeURIComponent(query)}`;

async function measure({ url, pid }: Server, connections: number): Promise<string[]> {
  const { hostname, port } = new URL(url);
  const requests = `GET ${pathOf(COSTLY)} HTTP/1.1\r\nhost: ${hostname}\r\n\r\n`.repeat(PIPELINED);
  const stalled = Array.from({ length: connections }, () =>
    connect(Number(port), hostname).on('error', () => {}),
  );
  for (const socket of stalled) socket.write(requests);

  const timesMs: number[] = [];
  let failed = 0;
  for (const end = performance.now() + DURATION_MS; performance.now() < end; await sleep(20)) {
    const start = performance.now();
    const response = await fetch(url + pathOf(`{shop(id:${timesMs.length + 1}){name}}`));
    if (!Object(await response.json()).data?.shop) failed++;
    timesMs.push(performance.now() - start);
  }
  for (const socket of stalled) socket.destroy();
  const { peak } = memoryMb(pid);
  return [connections, peak, median(timesMs), Math.max(...timesMs), failed].map(rounded);
}

print(await describeSetup());
await new Rig().run(async (rig) => {
  const stores = await rig.stores(SHOPS);
  await takeLoadCore();
  const rows: string[][] = [];
  for (const connections of [1, 30, 300]) {
    const [server] = (await rig.shopgraph(stores)) as [Server];
    rows.push(await measure(server, connections));
  }
  print(table(['connections', 'peak MB', 'median lookup ms', 'slowest ms', 'failed'], rows));
});
