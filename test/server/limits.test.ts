import { readFileSync } from 'node:fs';
import {
  buildSchema,
  type GraphQLObjectType,
  getIntrospectionQuery,
  getNamedType,
  isLeafType,
} from 'graphql';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { describe, expect, it, onTestFinished } from 'vitest';
import { typeDefs } from '../../src/catalog/index.ts';
import { freePort } from '../../src/local-stack/index.ts';
import { spawnCli } from '../support/cli.ts';
import { ask } from '../support/server.ts';
import { redisUrl, sql } from '../support/servers.ts';
import { forTest, post, repeat, SHOP, sharedServer } from './helpers.ts';
import { cyclicFragments, hostile } from './hostile-documents.ts';

const server = sharedServer({ shops: 300 });
const ids = (count: number) => Array.from({ length: count }, (_, i) => i + 1);

describe('hostile documents', () => {
  it.each(Object.entries(hostile))('refuses %s', async (_name, { query, variables, ...limit }) => {
    const { data, errors, tier } = await repeat(() => server.graphql(query, variables), 2);
    expect([data, tier]).toEqual([undefined, undefined]);
    expect(errors).toHaveLength(1);

    const { message, extensions } = errors?.[0] ?? {};
    const { name, max, actual } = extensions.limit;
    expect([extensions.code, name]).toEqual(['BAD_USER_INPUT', limit.limit]);
    expect(actual).toBeGreaterThan(max);
    expect(actual).toBe(limit.actual ?? actual);
    expect(message).toContain(` ${actual}`);
    expect(message).toContain(`the limit is ${max} (${name})`);
  });

  it('refuses fragments that double in a cycle', async () => {
    const { errors } = await server.graphql(cyclicFragments);
    expect(errors?.[0].message).toContain('Cannot spread fragment "F0" within itself');
  });

  it('checks a GET as Apollo will read it, bad escapes and all', async () => {
    const query = encodeURIComponent(`{ ${'id '.repeat(1_000)} } #`);
    const response = await fetch(`${server.url}/graphql?query=${query}%ff`);
    expect((await response.json()).errors[0].extensions.limit.name).toBe('MAX_MERGE_COST');
  });

  it('refuses a body of unknown length as soon as it is too long', async () => {
    const response = await post(server, new Blob([' '.repeat(200_000)]).stream());
    expect(response.status).toBe(413);
    expect((await response.json()).errors[0].message).toContain('at least 102401 bytes');
  });

  it('leaves a server with a 256 MB heap answering', async () => {
    const port = await freePort();
    const { child } = await spawnCli(['serve'], {
      env: { ...server.env, PORT: `${port}`, NODE_OPTIONS: '--max-old-space-size=256' },
    });
    onTestFinished(async () => {
      child.kill();
      await child;
    });
    const url = `http://127.0.0.1:${port}`;
    await expect
      .poll(() => fetch(`${url}/readyz`), { timeout: 30_000 })
      .toMatchObject({ ok: true });

    const thrice = [0, 1, 2].flatMap(() => Object.values(hostile));
    const answers = await Promise.all(
      thrice.map(({ query, variables }) => ask(url, query, variables)),
    );
    expect(answers.map(({ errors }) => errors?.[0].extensions.limit.name)).toEqual(
      thrice.map(({ limit }) => limit),
    );

    // Valid, and all different. Parsed and kept, they would take more than the heap.
    for (let i = 0; i < 250; i++) {
      const query = `{ a${i}: __typename } ${`#${'x'.repeat(20)}\n`.repeat(2_900)}`;
      expect((await ask(url, query)).errors).toBeUndefined();
    }
    expect((await ask(url, SHOP, { id: 1 })).data.shop.id).toBe('1');
  }, 120_000);
});

describe('what clients need', () => {
  it('passes with every limit halved', async () => {
    const strict = await forTest(
      server.another({
        MAX_BODY_BYTES: '51200',
        MAX_TOKENS: '1500',
        MAX_DEPTH: '15',
        MAX_ALIASES: '50',
        MAX_FIELDS: '1000',
        MAX_MERGE_COST: '10000',
        MAX_COST: '25000',
      }),
    );
    const scalars = Object.values(
      (buildSchema(typeDefs).getType('Shop') as GraphQLObjectType).getFields(),
    )
      .filter(({ type, args }) => isLeafType(getNamedType(type)) && args.length === 0)
      .map(({ name }) => name)
      .join(' ');
    for (const query of [
      getIntrospectionQuery({ specifiedByUrl: true, inputValueDeprecation: true }),
      `{ shopsByIds(ids: ${JSON.stringify(ids(250))}) { ${scalars} location { latitude longitude } } }`,
      `{ shops(first: 100) { totalCount nodes { ${scalars} type { id name } vouchers { id title price value } } } }`,
      `{ shopTypes { name shops(first: 20) { nodes { ${scalars} } } } }`,
    ]) {
      expect((await strict.graphql(query)).errors, query).toBeUndefined();
    }
  });
});

describe('cost', () => {
  it('holds for each set of variables, also once the query is compiled and memoised', async () => {
    const frugal = await forTest(server.another({ MAX_COST: '225' }));
    const query = 'query ($ids: [ID!]!) { shopsByIds(ids: $ids) { id name } }';
    for (let count = 1; count < 10; count++) await frugal.graphql(query, { ids: ids(count) });
    expect((await repeat(() => frugal.graphql(query, { ids: ids(66) }))).tier).toBe('memo');

    const { errors } = await repeat(() => frugal.graphql(query, { ids: ids(67) }));
    expect(errors?.[0].extensions.limit).toEqual({ name: 'MAX_COST', max: 225, actual: 226 });
  });

  it('is what the table in docs/limits.md says', async () => {
    const free = await forTest(server.another({ MAX_COST: '1' }));
    const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
    const examples = [...page.matchAll(/^\| `((?:mutation )?\{.+\})` +\| ([\d,]+) /gm)];
    expect(examples.length).toBeGreaterThan(3);
    for (const [, query, cost] of examples) {
      const { errors } = await free.graphql(query);
      expect(errors?.[0].extensions.limit.actual, query).toBe(Number(cost?.replaceAll(',', '')));
    }
  });

  it('counts a list that turns out to be long', async () => {
    await sql(
      server.env.DATABASE_URL as string,
      'INSERT INTO vouchers (shop_id, title, price, value, active) SELECT 7, name, 1, 2, 1 FROM shops',
    );
    await server.services.catalog.invalidateShops([7]);
    const flat = await server.graphql('{ shop(id: 7) { vouchers { id } } }');
    expect(flat.data.shop.vouchers.length).toBeGreaterThanOrEqual(300);

    // 300 to the fourth items, were it let run.
    const query = `{ shop(id: 7) { ${'vouchers { shop { '.repeat(4)} id ${'} }'.repeat(4)} } }`;
    const { errors } = await repeat(() => server.graphql(query), 6);
    expect(errors?.[0].extensions.limit.name).toBe('MAX_COST');
  });
});

describe('time', () => {
  async function holdLock(statement: string) {
    const connection = await createConnection(server.env.DATABASE_URL as string);
    onTestFinished(() => connection.destroy());
    await connection.query('BEGIN');
    await connection.query(statement);
    return () => connection.destroy();
  }

  it('ends a read that waits too long, on both paths', async () => {
    const hasty = await forTest(server.another({ REQUEST_TIMEOUT_MS: '100' }));
    const release = await holdLock('LOCK TABLES vouchers WRITE');
    for (const id of [201, 202]) {
      const answer = await hasty.graphql('query ($id: ID!) { voucher(id: $id) { id } }', { id });
      expect(answer.data).toBeNull();
      expect(answer.errors?.[0].extensions).toMatchObject({
        code: 'UNAVAILABLE',
        limit: { name: 'REQUEST_TIMEOUT_MS', max: 100 },
      });
    }
    release();
  });

  it('says that a slow write may yet happen, and begins no further one', async () => {
    const hasty = await forTest(server.another({ REQUEST_TIMEOUT_MS: '100' }));
    const release = await holdLock('SELECT id FROM shops WHERE id = 20 FOR UPDATE');
    const { errors } = await hasty.graphql(
      `mutation { a: updateShop(id: 20, input: { name: "Late" }) { shop { id } }
                  b: updateShop(id: 21, input: { name: "Late" }) { shop { id } } }`,
      undefined,
      { token: true },
    );
    expect(errors?.[0].message).toContain('may or may not have happened');
    expect(errors?.[0].extensions).toMatchObject({ code: 'UNAVAILABLE', commitUnknown: true });

    const acknowledged = new Promise((resolve) => hasty.services.cache.on('barrier', resolve));
    release();
    await acknowledged;
    // Two whole writes later, the second would have had its turn.
    await hasty.services.catalog.invalidateShops([20]);
    await hasty.services.catalog.invalidateShops([21]);
    const late = await sql(
      server.env.DATABASE_URL as string,
      "SELECT id FROM shops WHERE name = 'Late'",
    );
    expect(late).toEqual([{ id: 20 }]);
  });
});

describe('endless different searches', () => {
  it('push no shop out of the LRU, and add nothing to Redis', async () => {
    const prefix = `${server.env.CACHE_PREFIX}searches:`;
    const small = await forTest(
      server.another({ CACHE_PREFIX: prefix, CACHE_LRU_MAX_BYTES: '100000', RESPONSE_MEMO: 'off' }),
    );
    const redis = new Redis(redisUrl());
    onTestFinished(() => redis.disconnect());
    const batch = () => small.graphql(`{ shopsByIds(ids: [${ids(10)}]) { name } }`);
    await batch();

    for (let round = 0; round < 15; round++) {
      const searches = ids(20).map((i) => {
        const filter = [`name: "${'z'.repeat(200)}${round}-${i}"`, `area: "${round}-${i}"`][i % 2];
        return `a${i}: shops(filter: { ${filter} }) { totalCount nodes { id } }`;
      });
      expect((await small.graphql(`{ ${searches.join(' ')} }`)).errors).toBeUndefined();
    }
    expect((await batch()).tier).toBe('lru');
    const keys = await redis.keys(`${prefix}*`);
    expect(keys.filter((key) => !/:shop@[^:]+:\d+/.test(key)).length).toBeLessThan(5);
  });
});
