/** How an extension's types and resolvers join the catalog's. */
import { GraphQLError, GraphQLScalarType } from 'graphql';
import { describe, expect, it } from 'vitest';
import { type Extension, mergeResolvers, mergeTypeDefs } from '../../src/extensions/index.ts';
import { RUNS_BEFORE_COMPILING } from '../../src/server/compiler/compiler.ts';
import { connect } from '../live/clients.ts';
import { forTest, sharedServer } from '../server/helpers.ts';

const one = () => 1;

describe('the start is refused for', () => {
  const A = 'extend type Query { a: Int }';
  it.each<[string, Extension[], string]>([
    ['a type that exists', [{ typeDefs: 'type Shop { a: Int }' }], 'Type "Shop" already exists'],
    [
      'a field that exists',
      [{ typeDefs: 'extend type Shop { name: Int }' }],
      '"Shop.name" already',
    ],
    [
      'a field of two extensions',
      [{ typeDefs: A }, { typeDefs: A }],
      '"Query.a" can only be defined once',
    ],
    ['an unknown type', [{ typeDefs: 'extend type Shop { a: Nope }' }], 'Unknown type "Nope"'],
    ['bad syntax', [{ typeDefs: A }, { typeDefs: '\ntype {' }], 'extensions[1].typeDefs, line 2'],
    [
      'a new filter',
      [{ typeDefs: 'extend input ShopFilter { a: Int }' }],
      'cannot extend ShopFilter',
    ],
    ['a query without a resolver', [{ typeDefs: A }], 'Query.a has no resolver'],
    ['a subscription of its own', [{ typeDefs: 'type Subscription { a: Int }' }], 'field of Query'],
    [
      'a resolver without a field',
      [{ typeDefs: A, resolvers: { Query: { b: one } } }],
      'Query.b, but no such field',
    ],
    [
      'a resolver without a type',
      [{ typeDefs: A, resolvers: { Qery: { a: one } } }],
      'Qery, but no such type',
    ],
    [
      'a resolver of ours',
      [{ typeDefs: A, resolvers: { Shop: { name: one } } }],
      'Shop.name, which has one',
    ],
    [
      'a resolver that is none',
      [{ typeDefs: A, resolvers: { Query: { a: 1 } } }],
      'not a function',
    ],
  ])('%s', (_, extensions, message) => {
    expect(() => mergeResolvers(extensions, mergeTypeDefs(extensions))).toThrow(message);
  });
});

const items = (length: number) => Array.from({ length }, (_, id) => ({ id }));
const server = sharedServer({
  shops: 2,
  env: { RESPONSE_MEMO: 'off' },
  extensions: [
    {
      typeDefs: `
        scalar JSON
        enum Size { SMALL }
        type Item { id: ID! }
        type Odd { at: DateTime, later: Int, called: String, json: JSON, size: Size, item: Item, items: [Item] }
        type Page { nodes: [Item!]!, pageInfo: PageInfo! }
        extend type Shop { opened: DateTime, json: JSON }
        type Query {
          odd: Odd
          plain: Odd
          page(first: Int): Page!
          top(limit: Int! = 3): [Item!]!
          all(length: Int!): [Item!]!
          few: [Item!]! @listSize(assumedSize: 2) @cost(weight: 500)
          fails(how: String!): Int
        }`,
      resolvers: {
        JSON: new GraphQLScalarType({ name: 'JSON' }),
        Size: { SMALL: 1 },
        Shop: { opened: () => new Date(0), json: () => ({ 'a"b': [new Date(0)] }) },
        Query: {
          plain: () => ({ at: new Date(0), size: 1, item: Promise.resolve({ id: 1 }) }),
          odd: () => ({ later: Promise.resolve(1), called: () => 'yes', items: () => items(1) }),
          page: (_, { first }) => ({
            nodes: items(first),
            pageInfo: { hasNextPage: true, endCursor: 'c' },
          }),
          top: (_, { limit }) => items(limit),
          all: (_, { length }) => items(length),
          few: () => items(2),
          async fails(_, { how }, { db }) {
            if (how === 'told') throw new GraphQLError('No.', { extensions: { code: 'NO' } });
            if (how === 'sql') await db.execute('select secret from nowhere');
            throw how === 'uncoded' ? new GraphQLError('secret') : new Error('secret');
          },
        },
      },
    },
  ],
});

const EPOCH = '1970-01-01T00:00:00.000Z';

it.each([
  ['shop(id: 1) { opened json }', { shop: { opened: EPOCH, json: { 'a"b': [EPOCH] } } }],
  ['plain { at size item { id } }', { plain: { at: EPOCH, size: 'SMALL', item: { id: '1' } } }],
  ['odd { later called items { id } }', { odd: { later: 1, called: 'yes', items: [{ id: '0' }] } }],
  [
    'page(first: 0) { pageInfo { startCursor endCursor } }',
    { page: { pageInfo: { startCursor: null, endCursor: 'c' } } },
  ],
  [
    'shops(first: 1) { pageInfo { endCursor } }',
    { shops: { pageInfo: { endCursor: expect.any(String) } } },
  ],
])('answers %s alike when it is new, compiled and live', async (selection, expected) => {
  // An instance of its own has not compiled lately, and so does not put it off.
  const fresh = await forTest(server.another());
  for (let run = 0; run < RUNS_BEFORE_COMPILING + 2; run++) {
    expect((await fresh.graphql(`{ ${selection} }`)).data).toEqual(expected);
  }
  expect(await connect('sse', fresh)(`subscription { ${selection} }`).next()).toEqual({
    data: expected,
  });
});

it('masks an error unless it has a code', async () => {
  const errorOf = async (how: string) =>
    (await server.graphql(`{ fails(how: "${how}") }`)).errors?.[0];
  expect(await errorOf('told')).toMatchObject({ message: 'No.', extensions: { code: 'NO' } });
  for (const how of ['plain', 'uncoded', 'sql']) {
    expect(await errorOf(how)).toMatchObject({ message: 'Internal server error.' });
  }
});

describe('the cost', () => {
  it('follows from the shape of a field, or from its directives', async () => {
    const strict = await forTest(server.another({ MAX_COST: '1' }));
    const costs = {
      'page(first: 20) { nodes { id } }': 100 + 1 + 20 * 2,
      'page { nodes { id } }': 100 + 1 + 100 * 2,
      'top { id }': 100 + 3 * 2,
      'all(length: 1) { id }': 25 + 10 * 2,
      'few { id }': 500 + 2 * 2,
    };
    for (const [selection, cost] of Object.entries(costs)) {
      const { errors } = await strict.graphql(`{ ${selection} }`);
      expect(errors?.[0].extensions.limit.actual, selection).toBe(cost);
    }
  });

  it('counts a list that turns out long, and allows no negative page', async () => {
    const { errors } = await server.graphql('{ all(length: 30000) { id } }');
    expect(errors?.[0].extensions.limit).toMatchObject({ name: 'MAX_COST', actual: 60_025 });
    expect((await server.graphql('{ top(limit: -1) { id } }')).errors?.[0].message).toContain(
      'negative',
    );
  });
});
