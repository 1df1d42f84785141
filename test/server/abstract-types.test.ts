/** The compiler and the cost limit, on a schema that has unions and interfaces. */
import { execute, GraphQLError, parse, validate } from 'graphql';
import { describe, expect, it } from 'vitest';
import type { RunContext } from '../../src/server/graphql/run.ts';
import { createSchema } from '../../src/server/graphql/schema.ts';
import type { Limits } from '../../src/server/settings/settings.ts';
import { compiledAtOnce, jsonOf } from './compiled.ts';
import { randomOperation, seeded } from './random-operations.ts';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 100);

const typeDefs = `
  interface Node { id: ID!, related: Result }
  interface Named implements Node { id: ID!, related: Result, name: String }
  union Result = Shop | Voucher | Area
  type Shop implements Named & Node {
    id: ID!, related: Result, name: String, score: Float, vouchers: [Voucher!]!
  }
  type Area implements Named & Node { id: ID!, related: Result, name: String, parent: Named }
  type Voucher implements Node { id: ID!, related: Result, title: String!, stock: Int }
  type Page { nodes: [Result]! }
  type Query { node(id: ID!): Node, named: [Named!]!, search(first: Int = 10): Page! }`;

const vouchers = Array.from({ length: 8 }, (_, at) =>
  Object.freeze({ kind: 'Voucher', id: `v${at}`, title: `券 ${at}` }),
);
const shop = Object.freeze({ kind: 'Shop', id: '1', name: 'Noodle Bar', score: 4.5 });
const area = Object.freeze({ kind: 'Area', id: '2', name: null });
const byId = {
  1: shop,
  2: area,
  3: vouchers[0],
  4: { kind: 'Voucher', id: 'lacks its title' },
  unknown: { kind: 'Page' },
  throws: { kind: new GraphQLError('No type.') },
  later: { ...shop, kind: Promise.resolve('Shop') },
};

function __resolveType({ kind }) {
  if (kind instanceof Error) throw kind;
  return kind;
}

const limitsOf = (cost: number) => ({ cost, timeMs: 10_000 }) as Limits;
const schemaOf = (limits: Limits, stock: () => number = () => 3) =>
  createSchema(limits, {
    typeDefs,
    resolvers: {
      Node: { __resolveType },
      Named: { __resolveType },
      Result: { __resolveType },
      Shop: { related: () => area, vouchers: () => vouchers },
      Area: { related: async () => vouchers[1], parent: () => shop },
      Voucher: { related: () => shop, stock },
      Query: {
        node: async (_root, { id }) => byId[id],
        named: () => [area, shop],
        search: () => ({ nodes: [shop, Promise.resolve(vouchers[0]), null, area] }),
      },
    },
  });

const unlimited = limitsOf(Number.MAX_SAFE_INTEGER);
const schema = schemaOf(unlimited);
const newContext = () => ({ run: { cost: 0, startedAtMs: 0 } }) as RunContext;

async function run(query: string, variables = {}, limits = unlimited, on = schemaOf(limits)) {
  const context = newContext();
  let compiled = false;
  const operation = compiledAtOnce(on, limits, query, () => {
    compiled = true;
  });
  const json = jsonOf(await operation.run(context, variables));
  return { json, compiled, cost: context.run.cost };
}

async function interpret(query: string, variableValues = {}, operationName?: string, on = schema) {
  const args = { schema: on, document: parse(query), variableValues, operationName };
  return JSON.stringify(await execute({ ...args, contextValue: newContext() }));
}

describe('a compiled query', () => {
  it('gives each type of a union the fields of the fragments that apply to it', async () => {
    const { json, compiled } = await run(`{
      search { nodes { __typename ... on Named { name } ... on Voucher { title } ...Id } }
    } fragment Id on Node { id ... on Shop { score } }`);

    expect(compiled).toBe(true);
    expect(JSON.parse(json).data.search.nodes).toEqual([
      { __typename: 'Shop', name: 'Noodle Bar', id: '1', score: 4.5 },
      { __typename: 'Voucher', title: '券 0', id: 'v0' },
      null,
      { __typename: 'Area', name: null, id: '2' },
    ]);
  });

  it.each([
    ['a type that no fragment applies to', '{ node(id: 2) { ... on Shop { id } } }'],
    ['one key for two fields', '{ named { ... on Shop { a: id } ... on Area { a: id b: name } } }'],
    ['a type that is not in the interface', '{ node(id: "unknown") { id } }'],
    ['a type resolver that throws', '{ node(id: "throws") { id } }'],
    ['a type resolver that returns a promise', '{ node(id: "later") { id } }'],
    ['a null in a non-null field', '{ node(id: 4) { ... on Voucher { title } } }'],
  ])('handles %s as graphql-js does', async (_name, query) => {
    expect(await run(query)).toMatchObject({ compiled: true, json: await interpret(query) });
  });

  it('reports an outage below a union at the right path', async () => {
    const down = schemaOf(unlimited, () => {
      throw new GraphQLError('MySQL is down.', { extensions: { code: 'UNAVAILABLE' } });
    });
    const query = '{ search { nodes { ... on Node { id } ... on Voucher { stock } } } }';
    const { json } = await run(query, {}, unlimited, down);
    expect(JSON.parse(json)).toEqual(JSON.parse(await interpret(query, {}, undefined, down)));
  });

  it('answers random operations as graphql-js does', async () => {
    const random = seeded(SEED);
    let compiledRuns = 0;
    for (let round = 0; round < ROUNDS * 2; round++) {
      const { query, variables } = randomOperation(schema, random);
      if (validate(schema, parse(query)).length > 0) continue;
      const values = JSON.parse(JSON.stringify(variables()));
      const { json, compiled } = await run(query, values, unlimited, schema);
      expect(json, `${query}\n${JSON.stringify(values)}`).toBe(
        await interpret(query, values, 'Main'),
      );
      if (compiled) compiledRuns++;
    }
    expect(compiledRuns).toBeGreaterThan(ROUNDS);
  }, 600_000);
});

describe('the cost', () => {
  it.each([
    // 25 for a field with arguments, and 1 for `id`.
    ['{ node(id: 1) { id } }', 26],
    // A shop has two of the fields, and a voucher three.
    ['{ node(id: 1) { id ... on Named { name } ... on Voucher { title stock } } }', 28],
    // 100 for a page and 1 for `nodes`. Each of 50 items costs 1, and 2 if it is a shop.
    ['{ search(first: 50) { nodes { ... on Named { name } ... on Shop { score } } } }', 251],
    // No voucher is `Named`, so the inner fragment never applies.
    ['{ node(id: 1) { ... on Voucher { ... on Node { ... on Named { name } } } } }', 25],
  ])('of %s is that of the costliest type', async (query, cost) => {
    expect((await run(query)).cost).toBe(cost);
  });

  it('counts the extra items of a long list that is reached through an interface', async () => {
    const query = '{ node(id: 1) { ... on Shop { vouchers { ... on Node { id } } } } }';
    // Five vouchers are assumed, and there are eight. Each costs 2.
    expect((await run(query)).cost).toBe(25 + 1 + 8 * 2);
    const { errors } = JSON.parse((await run(query, {}, limitsOf(40))).json);
    expect(errors[0].extensions.limit).toEqual({ name: 'MAX_COST', max: 40, actual: 42 });
  });
});

it('neither adds up nor compiles each of the 3^25 combinations of nested unions', async () => {
  const query = `{ node(id: 1) { ${'... on Node { related { '.repeat(25)} __typename ${'} }'.repeat(25)} } }`;
  expect(await run(query)).toEqual({ json: await interpret(query), compiled: false, cost: 51 });
});
