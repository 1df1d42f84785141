/** What the readers of two instances see after one UPDATE, in SQL, of every shop. */
import { setTimeout as sleep } from 'node:timers/promises';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { triggers } from '../../src/catalog/index.ts';
import { ROOMY_BUFFER_POOL_MIB } from '../../src/local-stack/index.ts';
import { send } from '../load/client.ts';
import { body } from '../load/trace.ts';
import { progress, rounded, table } from '../support/report.ts';
import type { Rig, Server } from '../support/rig.ts';

const SHOPS = 100_000;
const HOT_SHOPS = 200;
const READERS = 4;
const PAUSE_MS = 5;
const WATCH_SECONDS = 17;
const HIT_SHARE = 0.95;

interface Read {
  readonly atMs: number;
  readonly outcome: 'old' | 'new' | 'failed';
  readonly isHit: boolean;
}

async function read({ url }: Server, id: number): Promise<Read> {
  const atMs = performance.now();
  try {
    const query = body('query ($id: ID!) { shop(id: $id) { version } }', { id });
    const { data, cacheStatus } = await send<{ shop: { version: number } }>(url, query);
    const outcome = data.shop.version === 1 ? 'old' : 'new';
    return { atMs, outcome, isHit: !cacheStatus.includes('mysql') };
  } catch {
    return { atMs, outcome: 'failed', isHit: false };
  }
}

/** `assignments` must change every shop, so that the trigger raises its version. */
export async function largeUpdate(rig: Rig, assignments: string): Promise<string> {
  const stores = await rig.stores(SHOPS, { bufferPoolMib: ROOMY_BUFFER_POOL_MIB });
  const sql = await createConnection(stores.mysql.url);
  await triggers.install(sql);
  const servers = await rig.shopgraph(stores, 2, { LOG_LEVEL: 'error' });

  const reads: Read[] = [];
  let isOver = false;
  const readers = Array.from({ length: READERS }, async (_, reader) => {
    while (!isOver) {
      const id = Math.ceil(Math.random() * HOT_SHOPS) * (SHOPS / HOT_SHOPS);
      reads.push(await read(servers[reader % servers.length] as Server, id));
      await sleep(PAUSE_MS);
    }
  });
  await sleep(2_000);

  progress(`UPDATE shops SET ${assignments}`);
  const startedAt = performance.now();
  await sql.query(`UPDATE shops SET ${assignments}`);
  const committedAt = performance.now();
  await sleep(WATCH_SECONDS * 1_000);
  isOver = true;
  await Promise.all(readers);
  const [[inbox]] = await sql.query<RowDataPacket[]>('SELECT COUNT(*) waiting FROM cache_inbox');
  await sql.end();

  const after = reads
    .map((each) => ({ ...each, atMs: each.atMs - committedAt }))
    .filter(({ atMs }) => atMs >= 0);
  const old = after.filter(({ outcome }) => outcome === 'old');
  const lastPoorSecond = Array.from({ length: WATCH_SECONDS }, (_, second) =>
    after.filter(({ atMs }) => Math.floor(atMs / 1_000) === second),
  ).findLastIndex((some) => !(some.filter(({ isHit }) => isHit).length / some.length >= HIT_SHARE));
  return table(
    [`an UPDATE of ${rounded(SHOPS)} shops`, 'measured'],
    [
      ['the statement, s', rounded((committedAt - startedAt) / 1_000)],
      [
        'the last old answer began, ms after the commit',
        rounded(Math.max(0, ...old.map(({ atMs }) => atMs))),
      ],
      ['95% hits in every second, from s after the commit', rounded(lastPoorSecond + 1)],
      ['reads after the commit', rounded(after.length)],
      [
        'failed reads, also during the statement',
        rounded(reads.filter(({ outcome }) => outcome === 'failed').length),
      ],
      [`rows in the inbox after ${WATCH_SECONDS} s`, rounded(inbox?.waiting)],
    ],
  );
}
