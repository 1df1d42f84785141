/** What makes a live query run again, and what does not. */
import { createConnection } from 'mysql2/promise';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { triggers } from '../../src/catalog/index.ts';
import { openServices, readSettings } from '../../src/server/index.ts';
import { importFile } from '../../src/transfer/index.ts';
import { forTest, sharedServer } from '../server/helpers.ts';
import type { TestServer } from '../support/server.ts';
import { streamOf } from '../transfer/reading.ts';
import { connect, LIVE_SHOP, metric, named, TRANSPORTS, update } from './clients.ts';

const writer = sharedServer({ shops: 30 });
let reader: TestServer;

beforeAll(async () => {
  reader = await writer.another();
  return () => reader.close();
});

const runs = () => metric(reader, 'live_runs_total');

it('runs once for identical subscriptions, and only for a write that they read', async () => {
  const crowd = TRANSPORTS.flatMap((transport) => {
    const subscribe = connect(transport, reader);
    return [1, 2, 3].map(() => subscribe(LIVE_SHOP, { id: 1 }));
  });
  for (const live of crowd) await live.next();
  const [ran, sent] = [await runs(), await metric(reader, 'live_results_sent_total')];

  for (const id of [2, 3, 4, 1]) await update(writer, id, { name: 'Shared' });
  for (const live of crowd) expect(await live.next()).toEqual(named('Shared'));
  expect(await runs()).toBe(ran + 1);
  expect(await metric(reader, 'live_results_sent_total')).toBe(sent + crowd.length);
  expect(await metric(reader, 'live_subscriptions')).toBe(crowd.length);
});

it('starts a newcomer from the last acknowledged write', async () => {
  const subscribe = connect('websocket', reader);
  await subscribe(LIVE_SHOP, { id: 5 }).next();
  for (const name of ['One', 'Two', 'Three']) {
    await update(writer, 5, { name });
    expect(await subscribe(LIVE_SHOP, { id: 5 }).next()).toEqual(named(name));
  }
});

it('skips results of a list under constant writes, in order, and ends on the last', async () => {
  const live = connect(
    'websocket',
    reader,
  )('subscription { shops(first: 1, orderBy: SOLD_DESC) { nodes { sold } } }');
  await live.next();
  const ran = await runs();
  const startedAt = performance.now();
  const last = 1_000_040;
  for (let sold = last - 40; sold <= last; sold++) await update(writer, 6, { sold });

  const seen = await live.until(({ data }) => data.shops.nodes[0].sold === last);
  const sold = seen.map(({ data }) => data.shops.nodes[0].sold);
  expect(sold).toEqual([...new Set(sold)].sort((a, b) => a - b));
  // However fast the writes are, 20 ms lie between two runs.
  expect((await runs()) - ran).toBeLessThanOrEqual(1 + (performance.now() - startedAt) / 20);
});

it('follows an import into a search and a lookup', async () => {
  const subscribe = connect('sse', reader);
  const search = subscribe('subscription { searchShops(text: "zanzibar") { nodes { name } } }');
  const lookup = subscribe(LIVE_SHOP, { id: 31 });
  expect((await search.next()).data.searchShops.nodes).toEqual([]);
  expect((await lookup.next()).data.shop).toBeNull();

  const command = await forTest(openServices(readSettings(writer.env)));
  await importFile(command, streamOf('id,name\n31,Zanzibar\n'));
  expect(await lookup.next()).toEqual(named('Zanzibar'));
  expect((await search.next()).data.searchShops.nodes).toEqual([{ name: 'Zanzibar' }]);
});

it('follows plain SQL, once the triggers are installed', async () => {
  const sql = await createConnection({ uri: writer.env.DATABASE_URL, multipleStatements: true });
  onTestFinished(() => sql.end());
  await triggers.install(sql);
  const live = connect('websocket', reader)(LIVE_SHOP, { id: 500 });
  expect((await live.next()).data.shop).toBeNull();

  await sql.query("INSERT INTO shops (id, name) VALUES (500, 'Inserted')");
  expect(await live.next()).toEqual(named('Inserted'));
  await sql.query("UPDATE shops SET name = 'Updated' WHERE id = 500");
  expect(await live.next()).toEqual(named('Updated'));
  await sql.query('DELETE FROM shops WHERE id = 500');
  expect((await live.next()).data.shop).toBeNull();
});

it('follows the clock past closing time', async () => {
  // In the past, so that the instance's lease does not run out.
  const closesAt = Math.floor(Date.now() / 60_000) * 60_000;
  const time = (ms: number) => new Date(ms).toISOString().slice(11, 16);
  const openHours = `${time(closesAt - 3_600_000)}-${time(closesAt)}`;
  await update(writer, 7, { name: 'Closing', openHours, timeZone: 'UTC' });
  const now = vi.spyOn(Date, 'now').mockReturnValue(closesAt - 50);
  onTestFinished(() => now.mockRestore());

  const subscribe = connect('websocket', reader);
  const shop = subscribe('subscription { shop(id: 7) { isOpen } }');
  const list = subscribe(
    'subscription { shops(filter: { openNow: true, name: "Closing" }) { totalCount } }',
  );
  expect((await shop.next()).data.shop.isOpen).toBe(true);
  expect((await list.next()).data.shops.totalCount).toBe(1);
  now.mockReturnValue(closesAt);
  expect((await shop.next()).data.shop.isOpen).toBe(false);
  expect((await list.next()).data.shops.totalCount).toBe(0);
});
