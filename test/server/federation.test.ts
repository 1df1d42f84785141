import { readFileSync } from 'node:fs';
import {
  ApolloGateway,
  IntrospectAndCompose,
  LocalGraphQLDataSource,
  RemoteGraphQLDataSource,
} from '@apollo/gateway';
import { ApolloServer } from '@apollo/server';
import { makeExecutableSchema } from '@graphql-tools/schema';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase } from '../support/servers.ts';
import { countStatements, type StatementCounter } from '../support/statements.ts';
import { forTest, RENAME, repeat } from './helpers.ts';

const ENTITIES = `query ($all: [_Any!]!) {
  _entities(representations: $all) {
    __typename
    ... on Shop { id name }
    ... on ShopType { id }
    ... on Voucher { id title }
  }
}`;

let server: TestServer;
let mysql: StatementCounter;
beforeAll(async () => {
  mysql = await countStatements(await createDatabase());
  server = await startTestServer({ shops: 100, databaseUrl: mysql.url, env: { FEDERATION: 'on' } });
});
afterAll(async () => {
  await server.close();
  await mysql.close();
});

const entity = (__typename: string, id: unknown) => ({ __typename, id });
const shops = (count: number) =>
  Array.from({ length: count }, (_, i) => entity('Shop', `${i + 1}`));

function reviewsSubgraph(sdl: string) {
  const reviews = [
    { text: 'Good', shop: { id: '1' } },
    { text: 'Better', shop: { id: '2' } },
    { text: 'Gone', shop: { id: '999999' } },
  ];
  return makeExecutableSchema({
    typeDefs: `${sdl.replace(/^extend schema.*|@key\(.*\)/g, '')}
      scalar _Any
      union _Entity = Shop
      type _Service { sdl: String }
      extend type Query { _service: _Service, _entities(representations: [_Any!]!): [_Entity]! }`,
    resolvers: {
      Query: {
        _service: () => ({
          sdl: `${sdl} type PageInfo @federation__shareable { hasNextPage: Boolean!, hasPreviousPage: Boolean!, startCursor: String, endCursor: String }`,
        }),
        _entities: (_, { representations }) => representations,
        latestReviews: () => reviews,
      },
      Shop: { reviews: ({ id }) => reviews.filter(({ shop }) => shop.id === id) },
    },
  });
}

it('composes with the reviews subgraph of the docs, and answers queries across both', async () => {
  const page = readFileSync(packagePath('docs/federation.md'), 'utf8');
  const [sdl, query] = [...page.matchAll(/```graphql\n([^`]*)```/g)].map((match) => match[1]);
  const router = new ApolloServer({
    gateway: new ApolloGateway({
      supergraphSdl: new IntrospectAndCompose({
        subgraphs: [
          { name: 'shops', url: `${server.url}/graphql` },
          { name: 'reviews', url: 'local' },
        ],
      }),
      buildService: ({ name, url }) =>
        name === 'shops'
          ? new RemoteGraphQLDataSource({ url })
          : new LocalGraphQLDataSource(reviewsSubgraph(sdl)),
    }),
  });
  await router.start();
  onTestFinished(() => router.stop());
  const ask = async (query: string) => {
    const { body } = await router.executeOperation({ query });
    const { data, errors } = body.kind === 'single' ? body.singleResult : expect.unreachable();
    return JSON.parse(JSON.stringify({ data, errors }));
  };

  const { data } = await server.graphql('{ shopsByIds(ids: [1, 2]) { name type { name } } }');
  const [one, two] = data.shopsByIds;
  expect((await ask(query)).data.latestReviews).toEqual([
    { text: 'Good', shop: { ...one, reviews: [{ text: 'Good' }] } },
    { text: 'Better', shop: { ...two, reviews: [{ text: 'Better' }] } },
    { text: 'Gone', shop: null },
  ]);
  expect(await ask('{ shop(id: 2) { name reviews { text } } }')).toEqual({
    data: { shop: { name: two.name, reviews: [{ text: 'Better' }] } },
  });
});

it('loads a cold batch with one query for each type, in the order given', async () => {
  await server.graphql('mutation { invalidateAll }', {}, { token: true });
  const all = [
    entity('ShopType', 1),
    ...shops(50),
    entity('Shop', '007'),
    entity('Shop', 'x'),
    entity('Voucher', '999999'),
  ];
  let found: ({ __typename: string; id: string } | null)[] = [];
  const reads = await mysql.readsDuring(async () => {
    found = (await server.graphql(ENTITIES, { all })).data._entities;
  });

  expect(found).toMatchObject([
    entity('ShopType', '1'),
    ...shops(50),
    entity('Shop', '7'),
    null,
    null,
  ]);
  expect(reads.filter((sql) => /from `shops` where .* in \(/.test(sql))).toHaveLength(1);
  expect(await mysql.readsDuring(() => server.graphql(ENTITIES, { all }))).toEqual([]);
});

it('shows a write at once, though the memo and the compiler have the query', async () => {
  for (let count = 2; count < 8; count++) await server.graphql(ENTITIES, { all: shops(count) });
  const ask = () => server.graphql(ENTITIES, { all: shops(1) });
  expect((await repeat(ask)).tier).toBe('memo');
  await server.graphql(RENAME, { id: 1, name: 'Renamed' }, { token: true });
  expect((await ask()).data._entities).toEqual([{ __typename: 'Shop', id: '1', name: 'Renamed' }]);
});

it('hides an inactive voucher, cold or warm, and still answers the other entities', async () => {
  const { data } = await server.graphql(
    `mutation { createVoucher(input: { shopId: 1, title: "Soon", price: 1, value: 2, active: false }) { voucher { id } } }`,
    {},
    { token: true },
  );
  const all = [entity('Voucher', data.createVoucher.voucher.id), entity('Shop', '2')];
  for (let round = 0; round < 3; round++) {
    expect(await server.graphql(ENTITIES, { all })).toMatchObject({
      data: { _entities: [null, { id: '2' }] },
      errors: [{ path: ['_entities', 0], extensions: { code: 'UNAUTHENTICATED' } }],
    });
    const allowed = await server.graphql(ENTITIES, { all }, { token: true });
    expect(allowed.data._entities[0]).toMatchObject({ __typename: 'Voucher', title: 'Soon' });
  }
});

it.each([
  [entity('Review', '1')],
  [entity('constructor', '1')],
  [entity('Shop', null)],
  [entity('Shop', ['1'])],
  ['Shop'],
  [7],
])('refuses the representation %j', async (wrong) => {
  const { errors } = await server.graphql(ENTITIES, { all: [entity('Shop', '1'), wrong] });
  expect(errors).toMatchObject([
    {
      message: expect.stringContaining('representations[1] must have'),
      extensions: { code: 'BAD_USER_INPUT' },
    },
  ]);
});

it('charges for each entity, and for the text of the schema', async () => {
  const strict = await forTest(server.another({ MAX_COST: '1000' }));
  expect((await strict.graphql(ENTITIES, { all: shops(75) })).errors).toBeUndefined();
  const refused = await strict.graphql(ENTITIES, { all: shops(76) });
  expect(refused.errors?.[0].extensions.limit).toEqual({
    name: 'MAX_COST',
    max: 1000,
    actual: 25 + 76 * 13,
  });
  expect((await strict.graphql('{ _service { sdl } }')).errors?.[0].extensions.limit.actual).toBe(
    2001,
  );
});

it('is off by default', async () => {
  const plain = await forTest(server.another({ FEDERATION: undefined }));
  const { errors } = await plain.graphql('{ _service { sdl } }');
  expect(errors?.[0].message).toContain('Cannot query field "_service"');
});
