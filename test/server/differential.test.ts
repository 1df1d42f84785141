/** Every path must answer as plain Apollo does. Set SEED and ROUNDS to search further. */
import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { execute, GraphQLError, parse, validate } from 'graphql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ADMIN, resolvers, typeDefs } from '../../src/catalog/index.ts';
import { RUNS_BEFORE_COMPILING } from '../../src/server/compiler/compiler.ts';
import { formatError } from '../../src/server/graphql/errors.ts';
import { Run } from '../../src/server/graphql/run.ts';
import { createSchema } from '../../src/server/graphql/schema.ts';
import { NO_TOKEN } from '../../src/server/graphql/tokens.ts';
import { readSettings } from '../../src/server/index.ts';
import { type Answer, type AskOptions, ask } from '../support/server.ts';
import { compiledAtOnce, jsonOf } from './compiled.ts';
import { capturedLog, forTest, MODERN, post, repeat, SHOP, sharedServer } from './helpers.ts';
import { type Random, randomOperation, seeded } from './random-operations.ts';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 100);

// Plain Apollo has no limits, so none may apply here.
const env = { MAX_COST: '1000000000000', MAX_MERGE_COST: '100000000', MAX_ALIASES: '10000' };
const server = sharedServer({ shops: 12, env });

/** Apollo as it comes, with graphql-js, on the same resolvers and another instance's cache. */
async function startPlainApollo() {
  const { cache, catalog } = server.services;
  const apollo = new ApolloServer({ typeDefs, resolvers, formatError, csrfPrevention: false });
  const { url } = await startStandaloneServer(apollo, {
    listen: { host: '127.0.0.1', port: 0 },
    context: async ({ req }) =>
      catalog.context(cache.scope(), () => {
        if (req.headers.authorization === `Bearer ${server.token}`) return ADMIN;
        throw new GraphQLError(NO_TOKEN.message, { extensions: { code: NO_TOKEN.code } });
      }),
  });
  onTestFinished(() => apollo.stop());
  return url;
}

/** As text, because the order of keys is part of the answer. That of errors depends on timing. */
function essence({ status, data, errors }: Partial<Answer>) {
  return {
    status,
    data: JSON.stringify(data),
    errors: errors?.map((e) => JSON.stringify(e)).sort(),
  };
}

function randomWrite({ pick }: Random) {
  const id = pick([1, 2, 3, 4, 5]);
  const n = pick([1, 2, 3, 4]);
  const write = pick([
    `updateShop(id: ${id}, input: { name: "Name ${n}", sold: ${n}, score: ${n}, typeId: ${n} })`,
    `updateShop(id: ${id}, input: { openHours: "${n}:00", avgPrice: null })`,
    `updateShopType(id: ${n}, input: { sort: ${id} })`,
    `createVoucher(input: { shopId: ${id}, title: "V", price: 1, value: 2, active: ${n > 2} })`,
    `updateVoucher(id: ${id}, input: { active: ${n > 2} })`,
    `createShop(input: { name: "New", typeId: ${n} })`,
  ]);
  return `mutation { ${write} { userErrors { code } } }`;
}

it('answers random operations as plain Apollo does, between writes', async () => {
  const random = seeded(SEED);
  const schema = createSchema(readSettings(server.env).limits);
  const plain = await startPlainApollo();
  const tuned = await forTest(server.another());
  const operations = Array.from({ length: Math.ceil(ROUNDS / 4) }, () => {
    const operation = randomOperation(schema, random);
    return { ...operation, choices: [operation.variables(), operation.variables()] };
  });
  const seen = { memo: 0, failed: 0, writes: 0 };

  for (let round = 0; round < ROUNDS; round++) {
    if (random.chance(0.25)) {
      const { errors } = await random
        .pick([server, tuned])
        .graphql(randomWrite(random), {}, { token: true });
      expect(errors).toBeUndefined();
      seen.writes++;
    }
    const { query, operationName, choices } = random.pick(operations);
    const variables = random.pick(choices);
    const method = query.length < 2_000 && random.chance(0.3) ? 'GET' : 'POST';
    for (let sending = 0; sending < 3; sending++) {
      const options: AskOptions = {
        method,
        operationName,
        token: random.chance(0.3),
        headers: MODERN,
      };
      const send = (url: string) => ask(url, query, variables, options);
      let [actual, expected] = [await send(tuned.url), await send(plain)];
      // Which errors a non-null field lets through depends on which reads had to wait.
      if (expected.errors && actual.tier)
        [actual, expected] = [await send(tuned.url), await send(plain)];
      expect(essence(actual), `${query}\n${JSON.stringify(variables)}`).toEqual(essence(expected));
      if (actual.tier === 'memo') seen.memo++;
      if (actual.errors) seen.failed++;
    }
  }
  expect(Math.min(seen.memo, seen.failed, seen.writes)).toBeGreaterThan(ROUNDS / 10);
}, 600_000);

it('runs a compiled query as graphql-js does', async () => {
  const random = seeded(SEED + 1);
  const { limits } = readSettings(server.env);
  const schema = createSchema(limits);
  const context = () =>
    new Run('test').begin(server.services, server.services.cache.scope(), {
      name: 'test',
      rights: ADMIN,
      readsMetrics: true,
    });
  let compiledRuns = 0;

  for (let round = 0; round < ROUNDS * 2; round++) {
    const { query, variables } = randomOperation(schema, random);
    const document = parse(query);
    if (validate(schema, document).length > 0) continue;

    for (const variableValues of [variables(), variables()].map((v) =>
      JSON.parse(JSON.stringify(v)),
    )) {
      const operation = compiledAtOnce(schema, limits, query, () => compiledRuns++);
      const interpret = () =>
        execute({
          schema,
          document,
          operationName: 'Main',
          variableValues,
          contextValue: context(),
        });
      const expected = await repeat(async () => interpret(), 2);
      const actual = await operation.run(context(), variableValues);
      expect(jsonOf(actual), `${query}\n${JSON.stringify(variableValues)}`).toBe(
        JSON.stringify(expected),
      );
    }
  }
  expect(compiledRuns).toBeGreaterThan(ROUNDS);
}, 600_000);

it('refuses odd requests for a known query as plain Apollo does', async () => {
  const plain = { url: (await startPlainApollo()).replace(/\/$/, '') };
  const known = { query: SHOP, variables: { id: 1 } };
  const search = `/graphql?${new URLSearchParams({ query: SHOP, variables: '{"id":1}' })}`;
  const get =
    (more: string, headers = {}) =>
    ({ url }: typeof plain) =>
      fetch(url + search + more, { headers: { ...MODERN, ...headers } });
  const posted = (body: unknown) => (to: typeof plain) => post(to, JSON.stringify(body), MODERN);

  for (const send of [
    posted(known),
    posted([known]),
    posted({ ...known, operationName: '' }),
    posted({ ...known, operationName: null, extensions: null }),
    posted({ ...known, operationName: 0 }),
    posted({ ...known, variables: [] }),
    posted({ ...known, variables: '{"id":1}' }),
    posted({ ...known, extensions: [] }),
    posted({ ...known, extensions: { persistedQuery: { version: 2 } } }),
    get(''),
    get('&operationName='),
    get('&query={__typename}'),
    get('&extensions=null'),
    get('&extensions={'),
  ]) {
    const read = async (response: Response) =>
      essence({ status: response.status, ...(await response.json()) });
    expect(await read(await repeat(() => send(server)))).toEqual(await read(await send(plain)));
  }
});

it.each([
  ['*', 'GET'],
  ['*', 'POST'],
  ['https://a.example', 'GET'],
  ['https://a.example', 'POST'],
] as const)(
  'sends the same headers on every path, with CORS_ORIGINS=%s, to a %s',
  async (origins, method) => {
    const { logger, lines } = capturedLog('debug');
    const fresh = await forTest(server.another({ CORS_ORIGINS: origins }, logger));
    const headers = { origin: 'https://a.example', 'x-request-id': 'same' };
    const send = async () => {
      const answer = await fresh.graphql(SHOP, { id: 1 }, { method, headers });
      return [...answer.headers].filter(([name]) => name !== 'date' && name !== 'cache-status');
    };
    const fromApollo = await send();
    expect([await send(), await send()]).toEqual([fromApollo, fromApollo]);
    expect(lines.flatMap(({ by }) => by ?? [])).toEqual(['apollo', 'fast-path', 'fast-path']);
  },
);

const ORIGIN = 'https://a.example';
const COMMON_HEADERS = {
  'access-control-allow-origin': ORIGIN,
  'access-control-expose-headers': 'cache-status, etag, retry-after, x-request-id',
  'content-type': 'application/graphql-response+json; charset=utf-8',
  'x-request-id': 'same',
};
const sameRequest = { ...MODERN, origin: ORIGIN, 'x-request-id': 'same' };

const limited = sharedServer({
  shops: 1,
  env: { CORS_ORIGINS: ORIGIN, MAX_COST: '300', MAX_ALIASES: '1' },
});

describe.each(['GET', 'POST'] as const)('the headers of a failed %s', (method) => {
  const uncacheable = method === 'GET' ? 'no-store' : undefined;

  it.each([
    [
      'a field that fails',
      '{ shops(first: 101) { totalCount } }',
      200,
      method === 'GET' ? 'no-cache, max-age=0' : undefined,
    ],
    [
      'a missing token',
      '{ shop(id: 1) { vouchers(includeInactive: true) { id } } }',
      200,
      'private, no-store',
    ],
    ['a missing variable', SHOP, 400, uncacheable],
    ['too high a cost', '{ shops(first: 100) { nodes { id name } } }', 400, uncacheable],
    ['an invalid document', '{ nothing }', 400, uncacheable],
    ['a document past a limit', '{ a: __typename b: __typename }', 400, uncacheable],
  ])(
    'are the same for a new, a known and a compiled query, with %s',
    async (_name, query, status, cacheControl) => {
      // The comment makes it a new document for each method.
      const text = `${query} # ${method}`;
      const send = async () => {
        const answer = await limited.graphql(text, undefined, { method, headers: sameRequest });
        expect([answer.status, answer.errors?.length]).toEqual([status, 1]);
        const {
          date: _date,
          'cache-status': _tier,
          ...headers
        } = Object.fromEntries(answer.headers);
        return headers;
      };
      const first = await send();
      expect(first).toMatchObject(COMMON_HEADERS);
      expect(first['cache-control']).toBe(cacheControl);
      expect('etag' in first).toBe(cacheControl === 'no-cache, max-age=0');
      for (let run = 0; run < RUNS_BEFORE_COMPILING; run++) expect(await send()).toEqual(first);
    },
  );
});

it('gives the same headers to a request that is refused before its query is read', async () => {
  const env = { CORS_ORIGINS: ORIGIN, MAX_BODY_BYTES: '50', RATE_LIMIT: '4/h' };
  const strict = await forTest(server.another(env));
  const responses = [
    await post(strict, '{', sameRequest),
    await fetch(`${strict.url}/graphql`, { method: 'PUT', headers: sameRequest }),
    await post(strict, ' '.repeat(51), sameRequest),
    await post(strict, '{}', { ...sameRequest, 'content-type': 'text/plain' }),
    await post(strict, '{}', sameRequest),
  ];
  expect(responses.map(({ status }) => status)).toEqual([400, 405, 413, 415, 429]);
  for (const { headers } of responses) {
    expect(Object.fromEntries(headers)).toMatchObject({
      ...COMMON_HEADERS,
      'cache-status': 'shopgraph; fwd=bypass',
      vary: 'Origin',
    });
  }
  expect(responses[1]?.headers.get('allow')).toBe('GET, POST');
});
