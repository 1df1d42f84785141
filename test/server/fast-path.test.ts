import { channel } from 'node:diagnostics_channel';
import { buildSchema, type OperationDefinitionNode, parse } from 'graphql';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Compiler, RUNS_BEFORE_COMPILING } from '../../src/server/compiler/compiler.ts';
import { gate } from '../cache/fleet.ts';
import { forTest, post, RENAME, repeat, SHOP, sharedServer } from './helpers.ts';

const server = sharedServer({ shops: 40 });

describe('the response memo', () => {
  it('answers a request from its third sending, until a write on any instance', async () => {
    const other = await forTest(server.another());
    const read = () => server.graphql(SHOP, { id: 1 });
    expect([(await read()).tier, (await read()).tier, (await read()).tier]).toEqual([
      'mysql',
      'lru',
      'memo',
    ]);

    await other.graphql(RENAME, { id: 2, name: 'Another shop' }, { token: true });
    expect((await read()).tier).toBe('memo');

    await other.graphql(RENAME, { id: 1, name: '面馆 🍜' }, { token: true });
    expect((await read()).data.shop.name).toBe('面馆 🍜');
    expect(await read()).toMatchObject({ tier: 'memo', data: { shop: { name: '面馆 🍜' } } });
  });

  describe('while one request replaces an outdated entry', () => {
    const query = '{ shop(id: 5) { type { id name } vouchers { title } } }';
    const read = () => server.graphql(query, undefined, { method: 'GET' });
    const write = (fields: string) =>
      server.graphql(`mutation { ${fields} { __typename } }`, {}, { token: true });

    /** Resolves once the server has taken the request. */
    async function arrive() {
      const starts = channel('http.server.request.start');
      const taken = vi.fn();
      starts.subscribe(taken);
      const answer = read();
      await expect.poll(() => taken).toHaveBeenCalled();
      starts.unsubscribe(taken);
      return { answer };
    }

    async function holdRenewal() {
      const { data, tier } = await repeat(read);
      expect(tier).toBe('memo');
      await write('createVoucher(input: { shopId: 5, title: "New", price: 1, value: 2 })');
      // The next load stops with its rows in hand.
      const held = gate();
      const { database } = server.services;
      const load = database.load.bind(database);
      const spy = vi
        .spyOn(database, 'load')
        .mockImplementationOnce((...args) => load(...args).finally(held.pass));
      onTestFinished(() => spy.mockRestore());
      const { answer } = await arrive();
      await held.reached;
      return { answer, typeId: data.shop.type.id, open: held.open };
    }

    it('the others wait for it, and do not run', async () => {
      const first = await holdRenewal();
      const all = [first, await arrive(), await arrive()];
      await first.open();
      const answers = await Promise.all(all.map(({ answer }) => answer));
      expect(answers.map(({ tier }) => tier)).toEqual(['mysql', 'memo', 'memo']);
      for (const { data } of answers) expect(data.shop.vouchers).toContainEqual({ title: 'New' });
    });

    it('one that came after another write still sees that', async () => {
      const first = await holdRenewal();
      await write(`updateShopType(id: ${first.typeId}, input: { name: "Later" })`);
      const second = await arrive();
      await first.open();
      expect((await first.answer).data.shop.type.name).not.toBe('Later');
      expect((await second.answer).data.shop.type.name).toBe('Later');
    });
  });

  it('drops a null when the shop is created', async () => {
    const read = () => server.graphql(SHOP, { id: 41 });
    expect(await repeat(read)).toMatchObject({ tier: 'memo', data: { shop: null } });
    await server.graphql(
      'mutation { createShop(input: { name: "New" }) { shop { id } } }',
      {},
      { token: true },
    );
    expect((await read()).data.shop).toEqual({ id: '41', name: 'New' });
  });

  it('keeps a response no longer than the entries that it read', async () => {
    const brief = await forTest(server.another({ CACHE_TTL_MS: '500', CACHE_STRATEGY: 'mutex' }));
    const tier = async () => (await brief.graphql(SHOP, { id: 3 })).tier;
    await expect.poll(tier).toBe('memo');
    await expect.poll(tier).toBe('mysql');
  });

  it('runs a known mutation once each time, though it fails or repeats, and never by GET', async () => {
    const add = `mutation ($ids: [ID!]!) {
      addToShop(id: 5, sold: 1) { shop { sold } } invalidateShops(ids: $ids)
    }`;
    const sold = async () => (await server.graphql('{ shop(id: 5) { sold } }')).data.shop.sold;
    const before = await sold();
    const tooMany = Array.from({ length: 251 }, (_, at) => at + 1);
    for (const ids of [[1], [1], [1], [1], tooMany]) {
      const { errors } = await server.graphql(add, { ids }, { token: true });
      expect(errors === undefined).toBe(ids.length === 1);
    }
    const search = new URLSearchParams({ query: add, variables: '{"ids":[1]}' });
    const headers = { authorization: `Bearer ${server.token}` };
    expect((await fetch(`${server.url}/graphql?${search}`, { headers })).status).toBe(405);
    expect(await sold()).toBe(before + 5);
  });

  it('keeps no errors', async () => {
    const answer = await repeat(() =>
      server.graphql('{ shop(id: 4) { id } shops(first: 101) { totalCount } }'),
    );
    expect(answer.errors).toHaveLength(1);
    expect(answer.tier).toBe('lru');
  });

  it('gives a hit the media type that its own request accepts', async () => {
    const typeFor = async (accept: string) => {
      const { headers, tier } = await repeat(() =>
        server.graphql(SHOP, { id: 5 }, { headers: { accept } }),
      );
      return `${tier} ${headers.get('content-type')?.split(';')[0]}`;
    };
    expect(await typeFor('*/*')).toBe('memo application/json');
    expect(await typeFor('application/graphql-response+json')).toBe(
      'memo application/graphql-response+json',
    );
    expect(
      (await server.graphql(SHOP, { id: 5 }, { headers: { accept: 'text/csv' } })).status,
    ).toBe(406);
  });

  it('does not take a POST for the GET that its body spells', async () => {
    const path = '/graphql?query={__typename}';
    const hit = await repeat(() => fetch(server.url + path));
    expect(hit.headers.get('cache-status')).toContain('memo');
    expect((await post(server, path)).status).toBe(400);
  });

  it('is bounded in bytes, which requests that never repeat do not use', async () => {
    const small = await forTest(server.another({ RESPONSE_MEMO_MAX_BYTES: '20000' }));
    const read = (variables: object) => small.graphql(SHOP, { id: 6, ...variables });
    expect((await repeat(() => read({}))).tier).toBe('memo');

    for (let once = 0; once < 40; once++) await read({ once });
    expect((await read({})).tier).toBe('memo');

    for (let twice = 0; twice < 40; twice++) await repeat(() => read({ twice }), 2);
    expect((await read({})).tier).toBe('lru');
  });

  it('can be turned off', async () => {
    const plain = await forTest(server.another({ RESPONSE_MEMO: 'off' }));
    expect((await repeat(() => plain.graphql(SHOP, { id: 7 }))).tier).toBe('lru');
  });
});

describe('a compiled query', () => {
  it('shows a write, though it keeps the JSON of the old row', async () => {
    const plain = await forTest(server.another({ RESPONSE_MEMO: 'off' }));
    const name = async () => (await plain.graphql(SHOP, { id: 8 })).data.shop.name;
    await repeat(name, RUNS_BEFORE_COMPILING + 2);
    await server.graphql(RENAME, { id: 8, name: 'Café "é" \\ 🍜' }, { token: true });
    expect([await name(), await name()]).toEqual(Array(2).fill('Café "é" \\ 🍜'));
  });

  it('keeps apart two fields whose paths read alike', async () => {
    const plain = await forTest(server.another({ RESPONSE_MEMO: 'off' }));
    const query = '{ b_c: shop(id: 9) { a: __typename } c: shop(id: 9) { a_b: id } }';
    const { data } = await repeat(() => plain.graphql(query), RUNS_BEFORE_COMPILING + 2);
    expect(data).toEqual({ b_c: { a: 'Shop' }, c: { a_b: '9' } });
  });

  it('shows the same schema as any other', async () => {
    const plain = await forTest(server.another({ RESPONSE_MEMO: 'off' }));
    const fields = async () =>
      (await plain.graphql('{ __type(name: "Point") { fields { name } } }')).data;
    const first = await fields();
    expect(await repeat(fields, RUNS_BEFORE_COMPILING + 2)).toEqual(first);
  });
});

describe('metrics', () => {
  it('count each request once, whichever path answers', async () => {
    const fresh = await forTest(server.another());
    await repeat(() => fresh.graphql(SHOP, { id: 30 }), 5);
    await repeat(() => fresh.graphql(SHOP, { id: null }), 2);
    await post(fresh, '{');

    const headers = { authorization: `Bearer ${fresh.token}` };
    const text = await (await fetch(`${fresh.url}/metrics`, { headers })).text();
    const counts = text.matchAll(
      /^shopgraph_request_duration_seconds_count\{tier="(\w+)"\} (\d+)/gm,
    );
    expect(Object.fromEntries([...counts].map(([, tier, count]) => [tier, Number(count)]))).toEqual(
      {
        mysql: 1,
        redis: 0,
        lru: 1,
        memo: 3,
        none: 3,
      },
    );
    expect(text).toContain('shopgraph_request_errors_total{code="BAD_USER_INPUT"} 2');
  });
});

describe('the compiler', () => {
  const schema = buildSchema('type Query { a: Int } type Mutation { a: Int }');
  const watch = (compiler: Compiler, source: string) => {
    const document = parse(source);
    return compiler.watch(document, document.definitions[0] as OperationDefinitionNode);
  };
  const runs = (count: number, find: () => unknown) =>
    Array.from({ length: count }, () => find() !== undefined);

  it('compiles a query only once it recurs', () => {
    const find = watch(new Compiler(schema), '{ a }');
    expect(runs(RUNS_BEFORE_COMPILING + 1, () => find({}))).toEqual([
      false,
      false,
      false,
      true,
      true,
    ]);
  });

  it.each(['mutation { a }', '{ __proto__: a }', `{ ${'a '.repeat(301)} }`])(
    'leaves %.20s to graphql-js',
    (source) => {
      const find = watch(new Compiler(schema), source);
      expect(runs(10, () => find({}))).not.toContain(true);
    },
  );

  it.each([
    ['much code', `{ ${'a '.repeat(300)} }`],
    ['long documents', `{ a } ${'#\n'.repeat(2_900)}`],
  ])('forgets the oldest query when it holds %s', async (_name, source) => {
    const compiler = new Compiler(schema);
    const finds = Array.from({ length: 30 }, () => watch(compiler, source));
    for (const find of finds) await expect.poll(() => find({}), { interval: 1 }).toBeDefined();
    expect(finds.at(-1)?.({})).toBeDefined();
    expect(finds.at(0)?.({})).toBeUndefined();
  });
});
