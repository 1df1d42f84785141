/** Changes and dependencies, on instances that share a log and a store in memory. */
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { memoryBus } from '../../src/cache/adapters/memory/bus.ts';
import { LoneLog } from '../../src/cache/adapters/memory/lone-log.ts';
import { MemoryStore } from '../../src/cache/adapters/memory/store.ts';
import { systemClock } from '../../src/cache/adapters/system-clock.ts';
import { toDefinition } from '../../src/cache/api/options.ts';
import { Instance } from '../../src/cache/client/instance.ts';
import type { CacheOptions, Dependency, RowChange, TableSchema } from '../../src/cache/index.ts';
import { Events } from '../../src/cache/observe/events.ts';
import { decodeChange, encodeChanges } from '../../src/cache/rows/record.ts';
import { spell } from '../../src/cache/rows/spelling.ts';
import { range } from './fleet.ts';

const key = { kind: 'number', index: 'unique' } as const;
const cascade = (table: string, column: string) =>
  ({ table, columns: { [column]: 'id' }, onDelete: 'delete' }) as const;
const SCHEMAS = new Map<string, TableSchema>([
  [
    'shops',
    {
      isWatched: true,
      cascades: [cascade('vouchers', 'shop_id')],
      columns: {
        id: key,
        type: { kind: 'number', index: 'plain' },
        city: { kind: 'caseless', index: 'plain' },
        sold: { kind: 'number' },
        rank: { kind: 'number', sources: ['sold'] },
        phone: {},
      },
    },
  ],
  [
    'vouchers',
    {
      isWatched: true,
      cascades: [cascade('orders', 'voucher_id')],
      columns: { id: key, shop_id: { kind: 'number', index: 'plain' } },
    },
  ],
  ['orders', { isWatched: true, cascades: [], columns: { id: key } }],
]);

async function start() {
  const log = new LoneLog();
  const store = new MemoryStore(systemClock);
  const state = { tables: SCHEMAS };
  const read = log.read.bind(log);
  log.read = async (afterSeq) => ({ ...(await read(afterSeq)), tables: state.tables });

  async function join() {
    const instance = new Instance({
      ...{ clock: systemClock, log, store, bus: memoryBus(new Map(), 'a'), events: new Events() },
      ...{ nameSlots: 2 ** 16, identity: { id: 'a', label: '' }, lruMaxBytes: 1e7 },
      ...{ member: true, alone: true },
    });
    await instance.start();
    onTestFinished(() => instance.close());
    let defined = 0;
    const define = <K, V>(options: Omit<CacheOptions<K, V>, 'name'>) =>
      instance.define(toDefinition({ name: `cache${defined++}`, ...options }));
    return {
      instance,
      define,
      write: (...rows: RowChange[]) =>
        instance.writer.write(async (changes) => {
          for (const row of rows) changes.row(row);
        }),
      /** A cache whose every load gives a higher number. */
      counter(options: Partial<CacheOptions<unknown, number>>) {
        let loads = 0;
        const load = async (keys) => new Map(keys.map((each) => [each, ++loads]));
        return define<unknown, number>({ load: load as never, ...options });
      },
    };
  }
  return { ...(await join()), join, log, state };
}

const shop = { id: 7, type: 3, city: 'Leeds', sold: 50, phone: '1' };
const update = (after: object, before: object = {}) => ({
  table: 'shops',
  before: { ...shop, ...before },
  after: { ...shop, ...before, ...after },
});

describe('a dependency', () => {
  const ofType = { conditions: [{ column: 'type', in: [3] }], columns: ['sold'] };
  const topSellers = { ...ofType, window: { column: 'sold', descending: true, last: 100 } };
  const inCity = (city: unknown) => ({ conditions: [{ column: 'city', in: [city] }] });

  it.each<[string, boolean, Omit<Dependency, 'table'>, RowChange]>([
    ['a column that it uses', true, ofType, update({ sold: 51 })],
    ['another column', false, ofType, update({ phone: '2' })],
    ['a save that changes nothing', false, {}, update({})],
    ['any column, if it lists none', true, {}, update({ phone: '2' })],
    [
      'any column, if it lists an unknown one',
      true,
      { columns: ['Phone'] },
      update({ phone: '2' }),
    ],
    ['a column that the table lacks', true, ofType, update({ soldCount: 51 })],
    ['the source of a generated column', true, { columns: ['rank'] }, update({ sold: 51 })],
    ['a row of another type', false, ofType, update({ sold: 51 }, { type: 4 })],
    ['a row that joins', true, ofType, update({ type: 3 }, { type: 4 })],
    ['a row that leaves', true, ofType, update({ type: 4 })],
    ['a new row', true, ofType, { table: 'shops', after: shop }],
    ['a row whose type is unknown', true, ofType, { table: 'shops', before: { id: 7 } }],
    ['a row that stays past the window', false, topSellers, update({ sold: 99 })],
    ['a tie with the window', true, topSellers, update({ sold: 100 })],
    ['a NULL beside the window', true, topSellers, update({ sold: null })],
    ['a text in another case', true, inCity('LEEDS '), update({ sold: 1 })],
    ['another text', false, inCity('York'), update({ sold: 1 })],
    ['a text with an accent', true, inCity('York'), update({ sold: 1 }, { city: 'Yörk' })],
    ['any text, if it asks with an accent', true, inCity('Léeds'), update({ sold: 1 })],
    ['any text, if it asks with a number', true, inCity(0), update({ sold: 1 })],
    ['what its own predicate spares', false, { affectedBy: () => false }, update({ sold: 1 })],
    ['another table', false, {}, { table: 'orders', after: { id: 1 } }],
  ])('and %s: outdated is %s, for entries, receipts and watches', async (_, is, given, change) => {
    const { counter, write, instance } = await start();
    const cache = counter({ dependsOn: () => [{ table: 'shops', ...given }] });
    const scope = instance.scope(false);
    await cache.get(1, scope);
    const receipt = scope.receipt();
    const marker = counter({ rows: { table: 'vouchers', column: 'id' } });
    let runs = 0;
    const watch = instance.watches.watch(() => cache.get(1).finally(() => runs++), {});
    const after = instance.watches.watch(() => marker.get(1), {});
    await Promise.all([watch.next(), after.next()]);
    await new Promise(setImmediate);
    const next = watch.next();

    await write(change);
    expect([cache.peek(1) === undefined, receipt?.holds()]).toEqual([is, !is]);
    if (is) await next;
    // A watch that is woken later has run by now, so this one would have too.
    await write({ table: 'vouchers', after: { id: 1 } });
    await after.next();
    expect(runs).toBe(is ? 2 : 1);
    await watch.return();
  });

  it('needs no image of a change that lacks its names, but does of one that has them', async () => {
    const { counter, write } = await start();
    const [bySold, byPhone] = [['sold'], ['phone']].map((columns) =>
      counter({ dependsOn: () => [{ table: 'shops', columns, affectedBy: () => false }] }),
    );
    await Promise.all([bySold.get(1), byPhone.get(1)]);
    const detail = { filler: 'x'.repeat(100_000) };
    for (const i of range(1, 50)) await write({ ...update({ phone: `+${i}` }), detail });
    expect([bySold.peek(1), byPhone.peek(1)]).toEqual([1, undefined]);
  });

  it('is judged in Redis too, with those of what its load read', async () => {
    const first = await start();
    let computed = 0;
    const outerOn = ({ counter, define }: typeof first) => {
      const inner = counter({ dependsOn: () => [{ table: 'shops', ...topSellers }] });
      return define({ load: async () => new Map([[1, [await inner.get(1), ++computed][1]]]) });
    };
    await outerOn(first).get(1);
    await first.write(update({ sold: 99 }));
    expect(await outerOn((await first.join()) as never).get(1)).toBe(1);
    await first.write(update({ sold: 101 }));
    expect(await outerOn((await first.join()) as never).get(1)).toBe(2);
  });

  it('lets a receipt depend on the part of a value that was used', async () => {
    const { define, write, instance } = await start();
    const heads = define({
      dependsOn: () => [{ table: 'shops', ...ofType }],
      load: async () => new Map([[1, [7]]]),
    });
    const scope = instance.scope(false);
    scope.usedPart((await heads.get(1, scope)) as object, [{ table: 'shops', ...topSellers }]);
    const receipt = scope.receipt();
    await write(update({ sold: 99 }));
    expect([heads.peek(1), receipt?.holds()]).toEqual([undefined, true]);
    await write(update({ sold: 101 }));
    expect(receipt?.holds()).toBe(false);
  });

  it('keeps nothing while its table is unknown or not watched', async () => {
    const { counter, state, instance } = await start();
    const on = (table: string) => counter({ dependsOn: () => [{ table }] });
    const [orders, missing] = [on('orders'), on('missing')];
    const twice = async (cache = orders) => [await cache.get(1), await cache.get(1)];
    const see = (tables: typeof SCHEMAS) => {
      state.tables = tables;
      return instance.protocol.follower.catchUp();
    };
    expect([await twice(), await twice(missing)]).toEqual([
      [1, 1],
      [1, 2],
    ]);
    await see(
      new Map(SCHEMAS).set('orders', { ...SCHEMAS.get('orders'), isWatched: false } as never),
    );
    const scope = instance.scope(false);
    expect([await twice(), await orders.get(1, scope), scope.receipt()]).toEqual([
      [2, 3],
      4,
      undefined,
    ]);
    await instance.writer.write(async (changes) => changes.table('orders'));
    await see(SCHEMAS);
    expect(await twice()).toEqual([5, 5]);
  });

  it('is outdated by a record that cannot be read', async () => {
    const { counter, log, instance } = await start();
    const cache = counter({ dependsOn: () => [{ table: 'shops' }] });
    await cache.get(1);
    await log.append(['#{"from":"a later release"}']);
    await instance.protocol.follower.catchUp();
    expect(await cache.get(1)).toBe(2);
  });
});

describe('rows by key', () => {
  const kept = (cache, keys: unknown[]) => keys.filter((each) => cache.peek(each) !== undefined);

  it('lose the keys that a row had before and after, in both tiers', async () => {
    const { counter, write } = await start();
    const [byType, byCity] = ['type', 'city'].map((column) =>
      counter({ rows: { table: 'shops', column } }),
    );
    const cities = ['LEEDS', 'York', 'Léeds', 'Hull'];
    await Promise.all([byType.getMany([3, 4, 5]), byCity.getMany(cities)]);
    await write(update({ type: 4, city: 'york' }));
    expect([kept(byType, [3, 4, 5]), kept(byCity, cities)]).toEqual([[5], ['Hull']]);
    expect((await byType.inspect(3)).redis).toBeNull();
    await byType.invalidate([5]);
    expect(await byType.get(5)).toBe(4);
  });

  it('follow a cascade by its foreign key, and further down lose the table', async () => {
    const { counter, write } = await start();
    const caches = [
      ['vouchers', 'shop_id'],
      ['vouchers', 'id'],
      ['orders', 'id'],
    ].map(([table, column]) => counter({ rows: { table, column } }));
    await Promise.all(caches.map((cache) => cache.getMany([7, 8])));
    await write(update({ sold: 1 }));
    expect(caches.map((cache) => kept(cache, [7, 8]))).toEqual(Array(3).fill([7, 8]));
    await write({ table: 'shops', before: shop });
    expect(caches.map((cache) => kept(cache, [7, 8]))).toEqual([[8], [], []]);
  });

  it('feed the Bloom filter, which an unknown key rebuilds', async () => {
    const { define, write } = await start();
    const ids = [1];
    const shops = define({
      rows: { table: 'shops', column: 'id' },
      load: async (keys: number[]) => new Map(keys.map((id) => [id, ids.includes(id) || null])),
      bloom: {
        count: async () => 1,
        keys: async function* () {
          yield [...ids];
        },
      },
    });
    await expect.poll(() => shops.peek(2)).toBeNull();
    ids.push(2, 3);
    await write({ table: 'shops', after: { id: 2 } });
    expect([await shops.get(2), shops.peek(4)]).toEqual([true, null]);
    await write({ table: 'shops', after: {} });
    expect(await shops.get(3)).toBe(true);
    await expect.poll(() => shops.peek(4)).toBeNull();
  });
});

describe('a record', () => {
  const sales = (count: number) => range(1, count).map((id) => update({ sold: 51 }, { id }));
  const encoded = (changes: RowChange[]) => encodeChanges(SCHEMAS, changes, [], 20_000).join();

  it('holds no text', () => {
    expect(encoded([update({ city: 'York', phone: '555' })])).not.toMatch(/york|leeds|555/i);
  });

  it('takes an old value from the new image only if the column has not changed', () => {
    const after = { id: 1, type: 3, sold: 51 };
    const change = { table: 'shops', before: { id: 1 }, after, changed: ['sold'] };
    expect(decodeChange(encoded([change])).before).toEqual({ id: 1, type: 3 });
  });

  it('keeps less of each row the more there are, and all of another table', () => {
    const order = { table: 'orders', after: { id: 1 } };
    const holds = [100, 170, 230, 1_000].map((count) => {
      const text = encoded([...sales(count / 2), order]);
      expect(text).toContain('"after":{"id":1}');
      return ['"sold":51', '"type":3', '"id":2'].filter((part) => text.includes(part)).length;
    });
    expect(holds).toEqual([3, 2, 1, 0]);
  });
});

it.each([
  ['number', ['12.50', 12.5], ['1e3', '7 days', 2 ** 53 + 2, '9007199254740993', Number.NaN]],
  ['number', [true, 1, 1n, '1'], []],
  ['number', [0, -0, '-0.0', false], []],
  [
    'time',
    [new Date(999), '1970-01-01 00:00:00.999999', '1970-01-01T01:00:00.999+01'],
    ['0000-00-00', 5],
  ],
  ['exact', ['é', 'é  ', Buffer.from('é')], [7, 'x'.repeat(256)]],
  ['uuid', ['{A0EE-BC99}', 'a0eebc99'], []],
] as const)('spells equal values of a %s column alike, or not at all', (kind, equal, unknown) => {
  const [first, ...rest] = equal.map((value) => spell(kind, value));
  expect([first === undefined, ...rest]).toEqual([false, ...rest.map(() => first)]);
  expect(unknown.filter((value) => spell(kind, value) !== undefined)).toEqual([]);
});

it('gives every page as the table has it, after any changes, however little of them is logged', async () => {
  const sold = fc.option(fc.nat(9), { freq: 8 });
  const row = fc.record({ id: fc.nat(7), type: fc.nat(2), sold, phone: fc.nat(1) });
  const page = fc.record({
    types: fc.subarray([0, 1, 2]),
    min: fc.option(fc.nat(5)),
    limit: fc.nat(3),
  });
  const step = fc.record({ row, deletes: fc.nat(4), unknown: fc.subarray(['id', 'type', 'sold']) });
  const { define, write, instance } = await start();
  let rows = new Map();
  let [reads, loads] = [0, 0];
  const select = ({ types, min, limit }) =>
    [...rows.values()]
      .filter(({ type, sold }) => types.includes(type) && (min === null || (sold ?? -1) >= min))
      .sort((a, b) => (b.sold ?? -1) - (a.sold ?? -1) || a.id - b.id)
      .slice(0, limit)
      .map(({ id, sold }) => ({ id, sold }));
  const pages = define<Parameters<typeof select>[0], ReturnType<typeof select>>({
    key: JSON.stringify,
    async load(keys) {
      loads += keys.length;
      return new Map(keys.map((each) => [each, select(each)]));
    },
    dependsOn: ({ types, min, limit }, value) => [
      {
        table: 'shops',
        columns: ['id', 'sold'],
        conditions: [
          { column: 'type', in: types },
          ...(min === null ? [] : [{ column: 'sold', min }]),
        ],
        window:
          value?.length === limit
            ? { column: 'sold', descending: true, last: value.at(-1)?.sold }
            : undefined,
      },
    ],
  });
  const property = fc.asyncProperty(
    fc.array(page, { minLength: 4 }),
    fc.array(step, { maxLength: 40, size: 'max' }),
    async (asked, steps) => {
      rows = new Map();
      await instance.writer.write(async (changes) => changes.table('shops'));
      for (const { row, deletes, unknown } of steps) {
        const [before, after] = [rows.get(row.id), deletes ? row : undefined];
        if (!before && !after) continue;
        if (after) rows.set(row.id, after);
        else rows.delete(row.id);
        const changed = Object.keys(row).filter((column) => before?.[column] !== after?.[column]);
        const hidden = Object.fromEntries(unknown.slice(1).map((column) => [column, undefined]));
        const image = (of) => of && { ...of, ...hidden };
        await write({ table: 'shops', before: image(before), after: image(after), changed });
        expect(await pages.getMany(asked)).toEqual(asked.map(select));
        reads += asked.length;
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
  expect(loads).toBeLessThan(reads * 0.7);
});

describe('mend', () => {
  async function setUp(mend?: CacheOptions<number, number[]>['mend']) {
    const one = await (await start()).join();
    const calls = { loads: 0 };
    const cache = one.define<number, number[]>({
      dependsOn: (type) => [{ table: 'shops', conditions: [{ column: 'type', in: [type] }] }],
      load: async (types) => new Map(types.map((type) => [type, [-++calls.loads]])),
      mend:
        mend ??
        (async (_, old, changes) => [...old, ...changes.map(({ after }) => Number(after?.id))]),
    });
    await cache.get(1);
    const add = (id: number, type = 1) => one.write({ table: 'shops', after: { id, type } });
    return { ...one, cache, add };
  }

  it('is given each change that affects the value, once, in place of a load', async () => {
    const { cache, add } = await setUp();
    await add(7);
    await add(8, 2);
    await add(9);
    expect(await cache.get(1)).toEqual([-1, 7, 9]);
    await add(10);
    expect(await cache.get(1)).toEqual([-1, 7, 9, 10]);
  });

  it('is not asked after a change that names no rows', async () => {
    const { cache, add, instance } = await setUp();
    await add(7);
    await instance.writer.write(async (changes) => changes.table('shops'));
    expect(await cache.get(1)).toEqual([-2]);
  });

  it.each([
    ['gives up', async () => undefined],
    ['throws', () => Promise.reject(new Error('no'))],
    ['bypasses the cache', async (_, old, __, scope) => scope.bypassed() ?? old],
  ] as [string, Parameters<typeof setUp>[0]][])('leaves it to a load if it %s', async (_, mend) => {
    const { cache, add } = await setUp(mend);
    await add(7);
    expect(await cache.get(1)).toEqual([-2]);
  });

  it('does not take a write that came while it ran for one that it has seen', async () => {
    const { cache, add } = await setUp(async (_, old, changes) => {
      if (old.length === 1) await add(8);
      return [...old, ...changes.map(({ after }) => Number(after?.id))];
    });
    await add(7);
    expect(await cache.get(1)).toEqual([-1, 7]);
    expect(await cache.get(1)).toEqual([-1, 7, 8]);
  });
});
