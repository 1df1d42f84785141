/** The last result is current, whatever breaks between a subscriber's instance and the stores. */
import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { forTest, sharedServer } from '../server/helpers.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { codeOf, connect, LIVE_SHOP, named, update } from './clients.ts';

const writer = sharedServer({ shops: 10 });

/** A subscriber to a shop, on an instance that reaches both stores through proxies. */
async function subscribeBehindProxies(id: number) {
  const mysql = await forTest(startFaultProxy(writer.env.DATABASE_URL));
  const redis = await forTest(startFaultProxy(writer.env.REDIS_URL));
  const reader = await forTest(writer.another({ DATABASE_URL: mysql.url, REDIS_URL: redis.url }));
  const subscribe = connect('websocket', reader);
  const live = subscribe(LIVE_SHOP, { id });
  return { mysql, redis, subscribe, live, first: await live.next() };
}

it.each([
  ['loses its messages', 'forgetConnections', 1],
  ['is dead', 'refuse', 2],
] as const)('follows writes while Redis %s, and afterwards', async (_, fault, id) => {
  const { redis, live } = await subscribeBehindProxies(id);
  redis[fault]();
  await update(writer, id, { name: 'Unannounced' });
  expect(await live.next()).toEqual(named('Unannounced'));

  await redis.restore();
  await update(writer, id, { name: 'Announced' });
  expect(await live.next()).toEqual(named('Announced'));
});

it('runs again after a gap in the log', async () => {
  // Not a shop: deriving its search terms would put it in the log.
  const live = connect('websocket', writer)('subscription { voucher(id: 1) { title } }');
  await live.next();
  const sql = await createConnection(writer.env.DATABASE_URL);
  onTestFinished(() => sql.end());
  await sql.query("UPDATE vouchers SET title = 'In the gap' WHERE id = 1");
  await sql.query('UPDATE cache_clock SET seq = seq + 2');
  expect(await live.next()).toEqual({ data: { voucher: { title: 'In the gap' } } });
});

it('adds an error to a stale answer as a subgraph, since a router drops extensions', async () => {
  const mysql = await forTest(startFaultProxy(writer.env.DATABASE_URL));
  const subgraph = await forTest(writer.another({ DATABASE_URL: mysql.url, FEDERATION: 'on' }));
  const live = connect('sse', subgraph)(LIVE_SHOP, { id: 6 });
  const { data } = await live.next();
  mysql.refuse();
  const stale = { data, errors: [{ extensions: { code: 'STALE' } }], extensions: { stale: true } };
  expect(await live.next()).toMatchObject(stale);
  expect(await subgraph.graphql('{ shop(id: 6) { name } }')).toMatchObject(stale);
  await mysql.restore();
});

it('says stale while MySQL is down, and turns fresh by itself', async () => {
  const { mysql, subscribe, live, first } = await subscribeBehindProxies(4);
  const untouched = subscribe(LIVE_SHOP, { id: 5 });
  const same = await untouched.next();

  mysql.refuse();
  expect(await live.next()).toEqual({ ...first, extensions: { stale: true } });
  expect(await untouched.next()).toEqual({ ...same, extensions: { stale: true } });
  const uncached = subscribe('subscription { shops { totalCount } }');
  expect(codeOf(await uncached.next())).toBe('UNAVAILABLE');
  await update(writer, 4, { name: 'Meanwhile' });

  await mysql.restore();
  expect(await live.next()).toEqual(named('Meanwhile'));
  expect(await untouched.next()).toEqual(same);
  // It may reach MySQL before the instance has its lease back, and is then stale at first.
  const seen = await uncached.until(({ extensions }) => !extensions?.stale);
  expect(seen.at(-1)).toEqual({ data: { shops: { totalCount: 10 } } });
});
