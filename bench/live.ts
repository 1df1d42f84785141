/** What subscribers cost an instance, and how soon they hear of a write on another. */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import WebSocket from 'ws';
import { send } from './load/client.ts';
import { cpuMicros, memoryMb } from './support/processes.ts';
import {
  percent,
  print,
  progress,
  rounded,
  type Target,
  table,
  targetTable,
} from './support/report.ts';
import { Rig, type Server, type Stores } from './support/rig.ts';
import { describeSetup, takeLoadCore } from './support/setup.ts';
import { percentile } from './support/statistics.ts';

const SHOPS = 1_000;
const SOCKETS = 2_000;
const PER_SOCKET = 5;
const PER_SHOP = (SOCKETS * PER_SOCKET) / SHOPS;
const LISTS = 500;
const WRITES_PER_SECOND = 100;
const SECONDS = { idle: 5, warmUp: 5, writes: 20, lists: 5 };
const MAX_ADDED_MB = 100;
const MAX_P99_MS = 100;
/** Timers may fire once more in one window than in another of the same length. */
const SQL_TOLERANCE = 1.05;

const SHOP = `subscription ($id: ID!) {
  shop(id: $id) { id name area address avgPrice sold commentCount score openHours }
}`;
const LIST = `subscription ($id: ID!, $first: Int!) {
  shops(filter: { typeId: $id }, orderBy: SOLD_DESC, first: $first) { nodes { id name sold } }
}`;
const UPDATE = `mutation ($id: ID!, $input: UpdateShopInput!) {
  updateShop(id: $id, input: $input) { shop { id } }
}`;

/** The value of the nth write. A new name costs more, because the shop's search terms follow it. */
const FIELDS = { sold: (n: number): number => 1e6 + n, name: (n: number): string => `Shop ${n}` };
type Field = keyof typeof FIELDS;

interface Data {
  readonly shop?: { readonly name: string; readonly sold: number };
}

/** Opens a socket with a subscription for each of `variables`, and waits for their first results. */
async function subscribe(
  { url }: Server,
  query: string,
  variables: readonly object[],
  onData?: (data: Data) => void,
): Promise<WebSocket> {
  const ws = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  const unanswered = new Set(variables.keys());
  ws.on('message', (text) => {
    const { id, type, payload } = JSON.parse(String(text));
    if (type === 'connection_ack') return;
    if (type !== 'next' || payload.errors) throw new Error(`A subscriber got ${text}`);
    onData?.(payload.data);
    if (unanswered.delete(Number(id)) && unanswered.size === 0) ws.emit('answered');
  });
  await once(ws, 'open');
  ws.send('{"type":"connection_init"}');
  for (const [id, each] of variables.entries()) {
    ws.send(
      JSON.stringify({ id: `${id}`, type: 'subscribe', payload: { query, variables: each } }),
    );
  }
  await once(ws, 'answered');
  return ws;
}

/** Starts each job on time, whether or not the last has ended, and gives how long each took. */
async function atFixedRate(
  seconds: number,
  job: (n: number) => Promise<unknown>,
): Promise<number[]> {
  const start = performance.now();
  const timesMs: Promise<number>[] = [];
  for (let n = 0; n < seconds * WRITES_PER_SECOND; n++) {
    const waitMs = start + (1_000 * n) / WRITES_PER_SECOND - performance.now();
    if (waitMs > 0) await sleep(waitMs);
    const startedAt = performance.now();
    timesMs.push(job(n).then(() => performance.now() - startedAt));
  }
  return Promise.all(timesMs);
}

async function idleReads(stores: Stores): Promise<number> {
  const before = await stores.sqlReads();
  await sleep(1_000 * SECONDS.idle);
  return (await stores.sqlReads()) - before;
}

function update({ url }: Server, n: number, input: object): Promise<unknown> {
  return send(url, JSON.stringify({ query: UPDATE, variables: { id: 1 + (n % SHOPS), input } }));
}

async function measure(rig: Rig): Promise<void> {
  const stores = await rig.stores(SHOPS);
  await takeLoadCore();
  const [reader, writer] = (await rig.shopgraph(stores, 2)) as [Server, Server];
  await sleep(1_000 * SECONDS.warmUp);
  const readsWithout = await idleReads(stores);
  const mbWithout = memoryMb(reader.pid).now;

  progress('subscribing');
  /** By the value that a write gave its shop. */
  const awaited = new Map<unknown, () => void>();
  const sockets = await pLimit(50).map(Array(SOCKETS).keys(), (socket) => {
    const ids = Array.from({ length: PER_SOCKET }, (_, n) => ({
      id: 1 + ((socket * PER_SOCKET + n) % SHOPS),
    }));
    return subscribe(reader, SHOP, ids, ({ shop }) => {
      for (const value of [shop?.name, shop?.sold]) awaited.get(value)?.();
    });
  });
  const readsWith = await idleReads(stores);
  const addedMb = memoryMb(reader.pid).now - mbWithout;

  let writes = 0;
  function writeUntilHeard(field: Field): Promise<unknown> {
    const value = FIELDS[field](++writes);
    let left = PER_SHOP;
    return new Promise<unknown>((resolve, reject) => {
      awaited.set(value, () => --left === 0 && resolve(awaited.delete(value)));
      update(writer, writes, { [field]: value }).catch(reject);
    });
  }
  const rows: string[][] = [];
  async function row(name: string, seconds: number, job: () => Promise<unknown>): Promise<number> {
    progress(name);
    const cpuBefore = cpuMicros(reader.pid);
    const timesMs = await atFixedRate(seconds, job);
    const times = [0.5, 0.99, 1].map((fraction) => rounded(percentile(timesMs, fraction)));
    rows.push([name, ...times, percent((cpuMicros(reader.pid) - cpuBefore) / 1e6 / seconds)]);
    return percentile(timesMs, 0.99);
  }
  await atFixedRate(SECONDS.warmUp, () => writeUntilHeard('sold'));
  const delays: Target[] = [];
  for (const field of ['sold', 'name'] as const) {
    const name = `a new \`${field}\` reaches its last subscriber`;
    const p99Ms = await row(name, SECONDS.writes, () => writeUntilHeard(field));
    const [measured, wanted] = [`${rounded(p99Ms)} ms`, `under ${MAX_P99_MS} ms`];
    delays.push({ name: `p99 until ${name}`, measured, wanted, met: p99Ms < MAX_P99_MS });
  }
  const peakMb = memoryMb(reader.pid).peak - mbWithout;

  for (let first = 1; first <= LISTS / 10; first++) {
    const types = Array.from({ length: 10 }, (_, type) => ({ id: 1 + type, first }));
    sockets.push(await subscribe(reader, LIST, types));
  }
  const lookUp = (): Promise<unknown> =>
    send(reader.url, JSON.stringify({ query: `{ shop(id: ${1 + (writes % 10)}) { name } }` }));
  await Promise.all([
    row(`a write, with ${LISTS} live lists`, SECONDS.lists, () =>
      update(writer, ++writes, { sold: FIELDS.sold(writes) }),
    ),
    row(`a lookup, with ${LISTS} live lists`, SECONDS.lists, lookUp),
  ]);
  for (const socket of sockets) socket.terminate();

  print(
    targetTable([
      {
        name: 'memory that idle subscriptions add',
        measured: `${rounded(addedMb)} MB (${rounded(peakMb)} MB at the peak under writes)`,
        wanted: `${MAX_ADDED_MB} MB or less`,
        met: addedMb <= MAX_ADDED_MB,
      },
      {
        name: `SELECTs in ${SECONDS.idle} idle seconds`,
        measured: `${readsWith}`,
        wanted: `${readsWithout}, as without subscribers`,
        met: readsWith <= readsWithout * SQL_TOLERANCE,
      },
      ...delays,
    ]),
    table(['', 'p50 ms', 'p99 ms', 'slowest ms', "subscribers' instance, core in use"], rows),
  );
}

print(await describeSetup());
await new Rig().run(measure);
