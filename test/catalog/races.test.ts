import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Strategy } from '../../src/cache/index.ts';
import {
  createFleet,
  createShop,
  type Fleet,
  type Instance,
  type InstanceOptions,
  range,
  updateShop,
} from '../support/catalog.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { redisUrl, unseenSql } from '../support/servers.ts';

let fleet: Fleet;

beforeAll(async () => {
  fleet = await createFleet({ shops: 50 });
});
afterAll(() => fleet.close());

async function start(options?: InstanceOptions) {
  const instance = await fleet.start(options);
  onTestFinished(() => instance.close());
  return instance;
}

/** Lets loads read MySQL, and then holds them, rows in hand, until the gate is opened. */
function holdLoads(...instances: Instance[]) {
  let held = 0;
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  for (const { database } of instances) {
    const load = database.load.bind(database);
    vi.spyOn(database, 'load').mockImplementation(async (...args) => {
      const rows = await load(...args);
      held++;
      await opened;
      return rows;
    });
  }
  return {
    reached: (loads: number) => vi.waitUntil(() => held >= loads, { timeout: 10_000, interval: 2 }),
    open,
  };
}

const nameOf = async (instance: Instance, id: number | string) =>
  (await instance.data(`{ shop(id: "${id}") { name } }`)).shop?.name;

describe.each<Strategy>(['pass-through', 'mutex', 'logical', 'pinned', 'auto'])(
  'under %s',
  (strategy) => {
    it('nobody sees the old row or list that a slow reader stores after a write', async () => {
      const options = { settings: { strategy } };
      const [a, b] = await Promise.all([start(options), start(options)]);
      const { id } = (await createShop(b, { name: 'Old', sold: 1_000_000 })).shop;
      const top = '{ shops(orderBy: SOLD_DESC, first: 1) { nodes { id } } }';
      await b.catalog.invalidateAll();
      await a.settled();
      const gate = holdLoads(a);
      const slowReads = [a.ask(`{ shop(id: ${id}) { name } }`), a.ask(top)];
      await gate.reached(2);

      await updateShop(b, id, { name: 'New', sold: 0 });
      const duringTheLoad = nameOf(a, id);
      gate.open();
      await Promise.all(slowReads);

      expect(await duringTheLoad).toBe('New');
      for (const instance of [await start(options), a, b]) {
        expect(await nameOf(instance, id)).toBe('New');
        expect((await instance.data(top)).shops.nodes).not.toEqual([{ id }]);
      }
    });
  },
);

describe('300 readers of one expired key, over three instances', () => {
  async function expiredShop(strategy: Strategy, id: number) {
    const brief = await start({ settings: { strategy, ttlMs: 50, jitterMs: 0 } });
    const instances = await Promise.all(range(1, 3).map(() => start({ settings: { strategy } })));
    const name = await nameOf(brief, id);
    await vi.waitUntil(
      async () => {
        const { redis } = await brief.catalog.inspect(`shop:${id}`);
        return !redis || (redis.refreshAt !== null && redis.refreshAt.getTime() < Date.now());
      },
      { timeout: 10_000 },
    );
    await brief.close();
    fleet.mysql.reset();
    const stampede = () =>
      Promise.all(range(1, 300).map((n) => nameOf(instances[n % 3] as Instance, id)));
    return { instances, stampede, names: Array(300).fill(name) };
  }

  it('cause one query under mutex', async () => {
    const { stampede, names } = await expiredShop('mutex', 1);

    expect(await stampede()).toEqual(names);
    expect(fleet.mysql.reads()).toHaveLength(1);
  });

  it('cause one query under logical, and none of them waits for it', async () => {
    const { instances, stampede, names } = await expiredShop('logical', 2);
    await unseenSql(fleet.url, "UPDATE shops SET name = 'Rebuilt' WHERE id = 2");
    const gate = holdLoads(...instances);

    expect(await stampede()).toEqual(names);
    await gate.reached(1);
    gate.open();

    for (const instance of instances) await expect.poll(() => nameOf(instance, 2)).toBe('Rebuilt');
    expect(fleet.mysql.reads()).toHaveLength(1);
  });
});

describe('a mutation that changes nothing', () => {
  it.each([
    ['a delete', (id: string) => `deleteShop(id: ${id})`, undefined],
    ['an update', (id: string) => `updateShop(id: ${id}, input: { name: "New" })`, 'New'],
  ])(
    'waits for all to know of the unacknowledged write that %s repeats',
    async (_, field, name) => {
      const deadRedis = await startFaultProxy(redisUrl());
      onTestFinished(() => deadRedis.close());
      deadRedis.refuse();
      // Nothing tells `reader` of the first attempt: it learns only from its own heartbeat.
      const [writer, reader] = await Promise.all([start(), start({ redisUrl: deadRedis.url })]);
      const { id } = (await createShop(writer, { name: 'Old' })).shop;
      expect(await nameOf(reader, id)).toBe('Old');
      const firstAttempt = name ? `UPDATE shops SET name = '${name}'` : 'DELETE FROM shops';
      await writer.database.session(({ connection }) =>
        connection.query(`START TRANSACTION; ${firstAttempt} WHERE id = ${id};
        UPDATE cache_clock SET seq = seq + 1, previous_nonce = nonce, nonce = LPAD('${id}', 16, '0');
        INSERT INTO cache_log (seq, log_id, nonce, previous_nonce, names, created_at)
          SELECT seq, log_id, nonce, previous_nonce, '["shop:${id}"]', UTC_TIMESTAMP(6) FROM cache_clock;
        COMMIT`),
      );

      await writer.data(`mutation { ${field(id)} { userErrors { code } } }`);

      expect(await nameOf(reader, id)).toBe(name);
    },
  );
});

describe('names come from rows, and keys are normalised', () => {
  it('takes "007" and "7" for one shop, in reads and in writes', async () => {
    const [a, b] = await Promise.all([start(), start()]);
    expect(await nameOf(b, '007')).toBe(await nameOf(b, 7));

    await updateShop(a, '07', { name: 'Seven' });

    expect([await nameOf(b, '007'), await nameOf(b, 7)]).toEqual(['Seven', 'Seven']);
  });

  it('takes the type "002" and the type "2" for one list', async () => {
    const a = await start();
    const count = async () =>
      (await a.data('{ shops(filter: { typeId: "002" }) { totalCount } }')).shops.totalCount;
    const before = await count();

    await createShop(a, { name: 'Typed', typeId: '02' });

    expect(await count()).toBe(before + 1);
  });

  it('tells apart external ids that a collation would match', async () => {
    const a = await start();
    const texts = ['A1', 'A1 ', 'a1', 'Á1'];
    const owners = () =>
      Promise.all(
        texts.map(
          async (text) =>
            (await a.data(`{ found: shopByExternalId(externalId: "${text}") { name } }`)).found
              ?.name,
        ),
      );
    const { shop } = await createShop(a, { name: 'First', externalId: 'A1' });
    expect(await owners()).toEqual(['First', undefined, undefined, undefined]);

    await createShop(a, { name: 'Second', externalId: 'A1 ' });
    await updateShop(a, shop.id, { externalId: 'a1' });

    expect(await owners()).toEqual([undefined, 'Second', 'First', undefined]);
  });
});
