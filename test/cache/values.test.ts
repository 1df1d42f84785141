import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CacheUsageError } from '../../src/cache/index.ts';
import { keyToString } from '../../src/cache/protocol/names.ts';
import { startFleet } from './fleet.ts';

const SEED = 20_261_225;

/** Two instances of a cache whose loader gives whatever `source` holds. */
async function pair<K, V>(options = {}) {
  const fleet = await startFleet('mysql');
  const source = new Map<K, V>();
  const load = async (keys: K[]) => new Map(keys.map((key) => [key, source.get(key)]));
  const define = async () =>
    (await fleet.join()).client.define<K, V>({ name: 'any', load, ...options });
  return { fleet, source, a: await define(), b: await define() };
}

function isDeepFrozen(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return Object.isFrozen(value) && Object.values(value).every(isDeepFrozen);
}

describe('values', () => {
  it('may hold Maps, Sets and bytes', async () => {
    const { source, a, b } = await pair<number, Record<string, never>>();
    const value = {
      map: new Map([[{ id: 1 }, new Set([2n])]]),
      buffer: Buffer.from([0, 255]),
      bytes: new Uint8Array([1]),
    };
    source.set(1, value as never);
    for (const cache of [a, b]) {
      const copy = (await cache.get(1)) as unknown as typeof value;
      expect(copy).toStrictEqual(value);
      expect(() => copy.map.clear()).toThrow('read-only');
    }
  });

  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    stringUnit: 'binary',
    key: fc.oneof(
      fc.string(),
      fc.constantFrom('$date', '$object', '$bigint', '__proto__', 'toJSON'),
    ),
  });

  it('come back the same from the loader, the LRU and Redis, deep-frozen', async () => {
    const { source, a, b } = await pair<number, unknown>();
    const falsy = [0, -0, '', false, 0n, Number.NaN, [], {}, '\ud800', [undefined], new Date(0)];
    const values = [...falsy, ...fc.sample(anything, { seed: SEED, numRuns: 500 })];
    for (const [key, value] of values.entries()) source.set(key, value);
    const keys = [...source.keys()];

    const answers = [await a.getMany(keys), await a.getMany(keys)];
    source.clear();
    answers.push(await b.getMany(keys));
    for (const answer of answers) {
      expect(answer).toStrictEqual(values.map((value) => value ?? null));
      expect(answer.every(isDeepFrozen)).toBe(true);
    }
  });

  it("are copies, so the loader's own object stays free to change", async () => {
    const { source, a } = await pair<number, { tags: string[] }>();
    const row = { tags: ['old'] };
    source.set(1, row);
    await a.get(1);
    row.tags.push('new');
    expect(await a.get(1)).toEqual({ tags: ['old'] });
  });

  it('go through a codec on every tier', async () => {
    const codec = {
      encode: (set: Set<Date>) => [...set],
      decode: (dates: Date[]) => new Set(dates),
    };
    const { source, a, b } = await pair<number, Set<Date>>({ codec });
    source.set(1, new Set([new Date(5)]));
    expect([await a.get(1), await b.get(1)]).toEqual([source.get(1), source.get(1)]);
  });

  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  it.each([
    [
      { a: [new URL('a:b')] },
      'has an instance of URL at value.a.0. Expected JSON data, Date, bigint',
    ],
    [{ run() {} }, 'has a function at value.run'],
    [new Float32Array(1), 'has an instance of Float32Array at value.'],
    [cycle, 'has a cycle'],
  ])(
    'that the codec cannot keep are refused, and spare the rest of the batch',
    async (bad, message) => {
      const { fleet, source, a, b } = await pair<number, unknown>();
      source.set(1, bad).set(2, 'good');
      await expect(a.getMany([1, 2])).rejects.toMatchObject({
        code: 'INVALID_VALUE',
        message: expect.stringContaining(`Cache "any": the value of any:1 ${message}`),
      });
      source.clear();
      expect(await b.get(2)).toBe('good');
      expect(await fleet.redis.keys(`${fleet.prefix}lock:*`)).toEqual([]);
    },
  );

  it('past maxValueBytes are refused, with both sizes', async () => {
    const { source, a } = await pair<number, string>({ maxValueBytes: 100 });
    source.set(1, 'é'.repeat(50)).set(2, 'e'.repeat(98));
    await expect(a.get(1)).rejects.toMatchObject({
      code: 'VALUE_TOO_LARGE',
      message: 'Cache "any": the value of any:1 takes 102 bytes, and maxValueBytes is 100.',
    });
    expect(await a.get(2)).toHaveLength(98);
  });
});

describe('keys', () => {
  const awkward = [
    '7',
    '07',
    '0',
    '7.0',
    '1234567890',
    '',
    '*',
    '%2A',
    'a b',
    'a\nb',
    '{x}',
    'a:*',
    '\ud800',
    '\ud801',
    '\ufffd',
    '店',
  ];
  const long = ['x'.repeat(100_000), `${'x'.repeat(100_000)}y`];

  it('can be any string: each has an entry of its own, and is invalidated alone', async () => {
    const { source, a, b } = await pair<string, string>();
    const keys = [...awkward, ...long];
    const fill = (age: string) => keys.map((key, i) => source.set(key, `${age} ${i}`));
    fill('old');
    await a.getMany(keys);
    fill('new');
    for (const [done, key] of keys.entries()) {
      await a.invalidate([key]);
      expect(await b.getMany(keys)).toEqual(
        keys.map((_, i) => `${i <= done ? 'new' : 'old'} ${i}`),
      );
    }
  });

  it('never share a text, and no text means anything to Redis', () => {
    const key = fc.string({
      unit: fc.constantFrom(...'%2Au#*{} a0D8', '\ud800', '\u2028'),
      maxLength: 6,
    });
    fc.assert(
      fc.property(fc.uniqueArray(key, { minLength: 50, maxLength: 200 }), (keys) => {
        const texts = keys.map((each) => keyToString('any', each));
        expect(new Set(texts).size).toBe(keys.length);
        expect(texts.join('')).toMatch(/^[\w%]*$/);
      }),
      { seed: SEED, numRuns: 30 },
    );
  });

  it('are matched by their string form, so 1n answers 1', async () => {
    const { a } = await pair<number | string, string>({ load: async () => new Map([[1n, 'one']]) });
    expect(await a.getMany([1, '1'])).toEqual(['one', 'one']);
  });

  it('can be objects, given a key function', async () => {
    const { a, b } = await pair<{ city: string; page: number }, string>({
      key: ({ city, page }: { city: string; page: number }) => `${city}/${page}`,
      load: async ([first]: object[]) =>
        new Map<unknown, string>([
          [first, 'by object'],
          ['Oslo/2', 'by string'],
        ]),
    });
    const keys = () => [1, 2].map((page) => ({ city: 'Oslo', page }));
    expect(await a.getMany(keys())).toEqual(['by object', 'by string']);
    expect(await b.get({ city: 'Oslo', page: 2 })).toBe('by string');
  });

  it('that are objects need a key function', async () => {
    const { a } = await pair<unknown, string>();
    await expect(a.get({ id: 1 })).rejects.toThrow(CacheUsageError);
    await expect(a.get(undefined)).rejects.toThrow('a key must be a string, a number or a bigint');
  });
});
