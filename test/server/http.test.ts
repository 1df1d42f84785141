import { createHash } from 'node:crypto';
import { buildSchema } from 'graphql';
import { auditServer } from 'graphql-http';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import { typeDefs } from '../../src/catalog/index.ts';
import { redisUrl, sql } from '../support/servers.ts';
import {
  capturedLog,
  forTest,
  MODERN,
  post,
  RENAME,
  repeat,
  SHOP,
  sharedServer,
} from './helpers.ts';

const server = sharedServer({ shops: 50 });
const get = { method: 'GET' } as const;

describe('the protocol', () => {
  it("passes every check of graphql-http's audit, also once its queries are known", async () => {
    for (let round = 0; round < 3; round++) {
      const results = await auditServer({ url: `${server.url}/graphql` });
      expect(results.filter(({ status }) => status !== 'ok').map(({ name }) => name)).toEqual([]);
      expect(results).toHaveLength(61);
    }
  });

  it('answers a query over a plain GET, and never a mutation', async () => {
    expect((await server.graphql(SHOP, { id: 1 }, get)).data.shop.id).toBe('1');

    await server.graphql(RENAME, { id: 1, name: 'By POST' }, { token: true });
    const answer = await repeat(() =>
      server.graphql(RENAME, { id: 1, name: 'By GET' }, { ...get, token: true }),
    );
    expect(answer.status).toBe(405);
    expect((await server.graphql(SHOP, { id: 1 })).data.shop.name).toBe('By POST');
  });

  it('reads no cookie, and takes no body that a form could send', async () => {
    const cookie = `token=${server.token}; authorization=Bearer ${server.token}`;
    const answer = await server.graphql(RENAME, { id: 1, name: 'x' }, { headers: { cookie } });
    expect(answer.errors?.[0].extensions.code).toBe('UNAUTHENTICATED');

    const form = await post(server, '{"query":"{__typename}"}', { 'content-type': 'text/plain' });
    expect(form.status).toBe(415);
    const headers = { 'content-type': 'text/plain' };
    expect((await server.graphql('{__typename}', {}, { ...get, headers })).status).toBe(415);
    expect(await form.json()).toMatchObject({
      errors: [{ message: expect.stringMatching(/application\/json/) }],
    });
  });

  it('says why a body is not JSON', async () => {
    const response = await post(server, '{"query": ');
    expect(response.status).toBe(400);
    expect((await response.json()).errors[0].message).toContain('not valid JSON');
  });

  it('answers a body that arrives in chunks, with or without its length', async () => {
    const text = JSON.stringify({ query: SHOP, variables: { id: 2, pad: '店'.repeat(30_000) } });
    const whole = await repeat(() => post(server, text));
    const chunked = await post(server, new Blob([text]).stream());
    expect((await whole.json()).data.shop.id).toBe('2');
    expect((await chunked.json()).data.shop.id).toBe('2');
  });

  it('tells a client whose GET is too long to use POST', async () => {
    const answer = await server.graphql(`{ __typename ${'#'.repeat(7_000)} }`, undefined, get);
    expect(answer.status).toBe(431);
    expect(answer.errors?.[0].message).toContain('POST');
  });

  it.each([
    ['*', 'https://a.example', '*'],
    ['https://a.example', 'https://a.example', 'https://a.example'],
    ['https://a.example', 'https://b.example', null],
  ])('with CORS_ORIGINS=%s, tells %s whether it may read a 431', async (allowed, origin, told) => {
    const asked =
      allowed === '*' ? server : await forTest(server.another({ CORS_ORIGINS: allowed }));
    const answer = await asked.graphql('#'.repeat(7_000), undefined, {
      ...get,
      headers: { origin },
    });
    expect([answer.status, answer.headers.get('access-control-allow-origin')]).toEqual([431, told]);
  });

  it('answers HEAD as it does GET, without the body', async () => {
    const url = `${server.url}/graphql?query={shop(id:3){name}}`;
    const [whole, head] = [await fetch(url), await fetch(url, { method: 'HEAD' })];
    expect([head.status, await head.text()]).toEqual([200, '']);
    for (const name of ['etag', 'content-length', 'content-type']) {
      expect(head.headers.get(name)).toBe(whole.headers.get(name));
    }
  });

  it('ignores a trailing slash, and sends a browser to the page without it', async () => {
    const posted = await fetch(`${server.url}/graphql/`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{"query":"{ shop(id: 3) { id } }"}',
    });
    expect(await posted.json()).toEqual({ data: { shop: { id: '3' } } });
    expect((await fetch(`${server.url}/healthz/`)).status).toBe(200);
    for (const page of ['dashboard', 'graphiql', 'graphql']) {
      const { status, headers } = await fetch(`${server.url}/${page}/?a=1`, {
        headers: { accept: 'text/html' },
        redirect: 'manual',
      });
      expect([status, headers.get('location')]).toEqual([308, `../${page}?a=1`]);
    }
  });

  it('describes every type as schema.graphql does', async () => {
    const { data } = await server.graphql('{ __schema { types { name description } } }');
    const written = Object.values(buildSchema(typeDefs).getTypeMap()).map(
      ({ name, description }) => ({ name, description: description ?? null }),
    );
    expect(data.__schema.types).toEqual(expect.arrayContaining(written));
  });

  it.each([
    'query ($s: Float = 1e400) { shops(filter: { minScore: $s }) { totalCount } }',
    `query ($f: ShopFilter = { minScore: 1${'0'.repeat(400)} }) { shops(filter: $f) { totalCount } }`,
    '{ shops(filter: { minScore: 1e400 }) { totalCount } }',
  ])('keeps its answer to a number too large for JSON, however often asked (%#)', async (query) => {
    const ask = async (unused: number) => {
      const { data, errors } = await server.graphql(query, { unused });
      return { data, errors };
    };
    const first = await ask(0);
    for (let run = 1; run < 20; run++) expect(await ask(run)).toEqual(first);
  });

  it('turns introspection off, and its hints with it', async () => {
    const query = '{ __schema { queryType { name } } }';
    expect((await server.graphql(query)).data.__schema.queryType.name).toBe('Query');

    const closed = await forTest(server.another({ INTROSPECTION: 'off' }));
    const answer = await repeat(() => closed.graphql(query));
    expect(answer.data).toBeUndefined();
    expect(answer.errors?.[0].message).toContain('introspection is not allowed');
    expect((await closed.graphql('{ shopz }')).errors?.[0].message).not.toContain('Did you mean');
    expect((await closed.graphql('{ __typename }')).data).toEqual({ __typename: 'Query' });
  });
});

describe('HTTP caching', () => {
  it('gives a GET an ETag, and 304 on every path until the answer changes', async () => {
    const query = 'query Tagged { shop(id: 3) { name } }';
    const first = await server.graphql(query, undefined, get);
    const etag = first.headers.get('etag') ?? '';
    expect(first.headers.get('cache-control')).toBe('no-cache, max-age=0');

    const other = await forTest(server.another());
    const revalidate = () =>
      other.graphql(query, undefined, { ...get, headers: { 'if-none-match': `"x", ${etag}` } });
    const answers = [await revalidate(), await revalidate(), await revalidate()];
    expect(answers.map(({ status }) => status)).toEqual([304, 304, 304]);
    expect(answers.map(({ headers }) => headers.get('etag'))).toEqual([etag, etag, etag]);
    expect(answers[2]?.tier).toBe('memo');

    await server.graphql(RENAME, { id: 3, name: 'Changed' }, { token: true });
    expect(await revalidate()).toMatchObject({ status: 200, data: { shop: { name: 'Changed' } } });
  });

  it('marks what needed a token as private, and gives it no ETag', async () => {
    const query = '{ shop(id: 4) { vouchers(includeInactive: true) { id } } }';
    for (const options of [get, get, {}, {}]) {
      const { headers, errors } = await server.graphql(query, undefined, {
        ...options,
        token: true,
      });
      expect(errors).toBeUndefined();
      expect(headers.get('cache-control')).toBe('private, no-store');
      expect(headers.get('etag')).toBeNull();
    }
  });

  it('says in Cache-Status how far a request had to go', async () => {
    const status = async (asked: typeof server, query = SHOP) =>
      (await asked.graphql(query, { id: 5 })).headers.get('cache-status');
    const other = await forTest(server.another());
    expect(await status(server)).toBe('shopgraph; fwd=miss; detail=mysql');
    await expect
      .poll(async () => (await server.services.catalog.inspect('shop:5')).redis)
      .not.toBeNull();
    expect(await status(other)).toBe('shopgraph; hit; detail=redis');
    expect(await status(other)).toBe('shopgraph; hit; detail=lru');
    expect(await status(other)).toBe('shopgraph; hit; detail=memo');
    expect(await status(other, '{ a: __typename }')).toBe('shopgraph; fwd=bypass');

    const write = await server.graphql(RENAME, { id: 5, name: 'x' }, { token: true });
    expect(write.headers.get('cache-status')).toBe('shopgraph; fwd=method; detail=mysql');
  });

  it('traces each key for a token that asks, and for nobody else', async () => {
    const headers = { 'x-cache-trace': '1' };
    const query = '{ shopsByIds(ids: [6, 7]) { id } }';
    await server.graphql(SHOP, { id: 6 });

    const traced = await server.graphql(query, undefined, { headers, token: true });
    expect(traced.extensions.cache).toEqual([
      { key: 'shop:6', tier: 'lru', strategy: 'mutex', ageMs: expect.any(Number) },
      { key: 'shop:7', tier: 'mysql', strategy: 'mutex', ageMs: expect.any(Number) },
    ]);
    expect(traced.headers.get('cache-control')).toBe('private, no-store');

    expect((await repeat(() => server.graphql(query))).extensions).toBeUndefined();
    expect((await server.graphql(query, undefined, { headers })).extensions).toBeUndefined();
    const again = await server.graphql(query, undefined, { headers, token: true });
    expect(again.extensions.cache).toHaveLength(2);
  });
});

describe('persisted queries', () => {
  const persisted = (query: string) => ({
    extensions: {
      persistedQuery: { version: 1, sha256Hash: createHash('sha256').update(query).digest('hex') },
    },
  });

  it('are registered on one instance and answered by another', async () => {
    const query = 'query Persisted($id: ID!) { shop(id: $id) { id } }';
    const other = await forTest(server.another());
    const byHash = () => other.graphql(undefined, { id: 8 }, { ...get, ...persisted(query) });
    expect((await byHash()).errors?.[0].extensions.code).toBe('PERSISTED_QUERY_NOT_FOUND');

    // Known to the fast path already, which must not swallow the registration.
    await repeat(() => server.graphql(query, { id: 8 }));
    await server.graphql(query, { id: 8 }, persisted(query));
    await expect.poll(async () => (await byHash()).data).toEqual({ shop: { id: '8' } });
    expect((await repeat(byHash)).tier).toBe('memo');
  });

  it('cannot be registered under the hash of another query', async () => {
    const answer = await repeat(() => server.graphql(SHOP, { id: 8 }, persisted('{ other }')));
    expect(answer).toMatchObject({
      status: 400,
      errors: [{ message: expect.stringMatching(/sha does not match/) }],
    });
  });

  it('take bounded space in Redis', async () => {
    const redis = new Redis(redisUrl());
    onTestFinished(() => redis.disconnect());
    const key = `${server.env.CACHE_PREFIX}persisted-queries`;
    await redis.del(key);
    await redis.hset(key, Object.fromEntries(Array.from({ length: 998 }, (_, i) => [i, '{ a }'])));

    const long = `{ __typename } #${'x'.repeat(20_000)}`;
    const short = Array.from({ length: 10 }, (_, i) => `{ n${i}: __typename }`);
    for (const query of [...short.slice(0, -1), long, ...short.slice(-1)]) {
      expect((await server.graphql(query, undefined, persisted(query))).errors).toBeUndefined();
    }
    await expect.poll(() => redis.hvals(key)).toContain(short.at(-1));
    expect(await redis.hlen(key)).toBe(1_000);
    expect(await redis.hvals(key)).not.toContain(long);
    expect(await redis.pttl(key)).toBeGreaterThan(0);
  });
});

describe('CORS', () => {
  const preflight = (url: string, origin: string) =>
    fetch(`${url}/graphql`, {
      method: 'OPTIONS',
      headers: {
        origin,
        'access-control-request-method': 'POST',
        'access-control-request-headers': 'authorization,content-type',
        'access-control-request-private-network': 'true',
      },
    });

  it("allows any origin without credentials, Sandbox's preflight included", async () => {
    const response = await preflight(server.url, 'https://sandbox.embed.apollographql.com');
    expect(response.status).toBe(204);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'access-control-allow-origin': '*',
      'access-control-allow-headers': 'authorization,content-type',
      'access-control-allow-private-network': 'true',
    });
    expect(response.headers.has('access-control-allow-credentials')).toBe(false);
  });

  it('lets no other public page reach a private network, unless it is listed', async () => {
    const listing = await forTest(server.another({ CORS_ORIGINS: 'https://a.example' }));
    const granted = async ({ url }: typeof server, origin: string) =>
      (await preflight(url, origin)).headers.has('access-control-allow-private-network');
    expect(await granted(server, 'https://a.example')).toBe(false);
    expect(await granted(listing, 'https://a.example')).toBe(true);
    expect(await granted(listing, 'https://b.example')).toBe(false);
  });

  it('allows only the listed origins, also on a memo hit', async () => {
    const strict = await forTest(server.another({ CORS_ORIGINS: 'https://A.example/, http://b' }));
    const from = (origin: string) => strict.graphql(SHOP, { id: 9 }, { headers: { origin } });
    const allowed = ({ headers }: { headers: Headers }) =>
      headers.get('access-control-allow-origin');

    expect(allowed(await preflight(strict.url, 'https://a.example'))).toBe('https://a.example');
    expect(allowed(await preflight(strict.url, 'https://c.example'))).toBeNull();
    expect(allowed(await from('https://a.example'))).toBe('https://a.example');
    await repeat(() => from('https://a.example'));

    const [listed, unlisted] = [await from('http://b'), await from('https://c.example')];
    expect([listed.tier, allowed(listed)]).toEqual(['memo', 'http://b']);
    expect([unlisted.tier, allowed(unlisted)]).toEqual(['memo', null]);
    expect(unlisted.headers.get('vary')).toBe('Origin');
    for (const path of ['/graphql', '/%67raphql']) {
      const { headers } = await fetch(`${strict.url}${path}?query={__typename}`);
      expect(headers.get('vary')).toBe('Origin, Accept');
    }
  });
});

describe('request ids', () => {
  it('are on every response, and differ', async () => {
    const responses = [
      await fetch(`${server.url}/healthz`),
      await fetch(`${server.url}/nowhere`),
      await fetch(`${server.url}/%zz`),
      await post(server, '{'),
      await repeat(() => server.graphql(SHOP, { id: 10 })),
      await server.graphql(SHOP, { id: 10 }),
    ];
    const ids = responses.map(({ headers }) => headers.get('x-request-id')).filter(Boolean);
    expect(new Set(ids).size).toBe(responses.length);
  });

  it("are the client's own, if that is plain text", async () => {
    const idOf = async (id: string) =>
      (await server.graphql(SHOP, { id: 10 }, { headers: { 'x-request-id': id } })).headers.get(
        'x-request-id',
      );
    expect(await idOf('order-17')).toBe('order-17');
    expect(await idOf('"} <b>')).toMatch(/^[\da-f]+-\d+$/);
  });

  it('are on the debug line of each branch of a read', async () => {
    const { logger, lines } = capturedLog('debug');
    const talkative = await forTest(server.another({}, logger));
    const linesOf = async (reqId: string) => {
      await talkative.graphql(SHOP, { id: 11 }, { headers: { 'x-request-id': reqId } });
      return lines.filter((line) => line.reqId === reqId);
    };
    const [cold, warm, memo] = [await linesOf('a'), await linesOf('b'), await linesOf('c')];
    expect(cold.filter(({ key }) => key === 'shop:11').length).toBeGreaterThanOrEqual(2);
    expect(cold.at(-1)).toMatchObject({ by: 'apollo', tier: 'mysql' });
    expect(warm).toMatchObject([{ key: 'shop:11' }, { by: 'fast-path', tier: 'lru' }]);
    expect(memo).toMatchObject([{ by: 'fast-path', tier: 'memo' }]);
  });
});

describe('errors', () => {
  it('gives an invalid document 400 or 200, by the media type that the client accepts', async () => {
    for (const query of ['{ nothing }', SHOP, `{ ${'a: id '.repeat(200)} }`]) {
      expect((await server.graphql(query, undefined, { headers: MODERN })).status).toBe(400);
      expect((await server.graphql(query)).status).toBe(200);
    }
  });

  it.each([
    ['application/graphql-response+json;q=0, application/json', 'application/json', 200],
    ['application/graphql-response+json;q=0.5, application/json', 'application/json', 200],
    ['application/json;q=0.5, Application/GraphQL-Response+JSON', MODERN.accept, 400],
  ])('weighs Accept: %s, also for a document past a limit', async (accept, type, status) => {
    for (const query of ['{ nothing }', `{ ${'a: id '.repeat(200)} }`]) {
      const answer = await server.graphql(query, undefined, { headers: { accept } });
      expect(answer.status).toBe(status);
      expect(answer.headers.get('content-type')).toBe(`${type}; charset=utf-8`);
    }
  });

  it('shows a client no SQL and no stack, and logs both with the request id', async () => {
    const { logger, lines } = capturedLog('warn');
    const broken = await forTest(server.another({}, logger));
    const url = server.env.DATABASE_URL as string;
    await sql(url, 'RENAME TABLE vouchers TO vouchers_gone');
    onTestFinished(async () => void (await sql(url, 'RENAME TABLE vouchers_gone TO vouchers')));

    const ids = [];
    for (let i = 0; i < 6; i++) {
      const { errors, headers } = await broken.graphql('{ shop(id: 12) { vouchers { id } } }');
      ids.push(headers.get('x-request-id'));
      expect(errors).toEqual([
        {
          message: 'Internal server error.',
          locations: [{ line: 1, column: 18 }],
          path: ['shop', 'vouchers'],
          extensions: { code: 'INTERNAL_SERVER_ERROR' },
        },
      ]);
    }
    const logged = lines.filter(({ level }) => level === 'error');
    expect(logged).toMatchObject([{ reqId: ids[0] }]);
    expect(JSON.stringify(logged)).toContain('vouchers');
  });
});
