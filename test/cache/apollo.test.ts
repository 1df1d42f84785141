import { ApolloServer, HeaderMap } from '@apollo/server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { apolloResponseCache, CacheClient, type ReadScope } from '../../src/cache/index.ts';
import { startFleet } from './fleet.ts';

interface Context {
  scope: ReadScope;
  user?: unknown;
}

const typeDefs = `
  scalar Any
  type Item { name: String }
  type Query {
    item(id: Int!): Item
    greeting: String
    unscoped(id: Int!): Item
    uncached: String
    direct: String
    broken: String
    fallback: String
    echo(value: Any): String
  }
  type Mutation { touch: Item }`;

async function serve(client: CacheClient, items, options = {}, plugins = []) {
  const failing = client.define({ name: 'failing', load: () => Promise.reject(new Error('down')) });
  const counts = { runs: 0 };
  const afterRead = (then) => async (_, args, context: Context) =>
    then(await items.get(args.id ?? 7, context.scope), context, args);
  const server = new ApolloServer<Context>({
    typeDefs,
    allowBatchedHttpRequests: true,
    rootValue: () => counts.runs++,
    resolvers: {
      Query: {
        item: afterRead((item) => item),
        greeting: afterRead((item, { user }) => `${item.name} for ${user}`),
        unscoped: (_, { id }) => new Promise(setImmediate).then(() => items.get(id)),
        uncached: () => 'text',
        direct: afterRead((_, { scope }) => scope.bypassed() ?? 'text'),
        broken: afterRead(() => Promise.reject(new Error('broken'))),
        fallback: afterRead((_, { scope }) => failing.get(1, scope).catch(() => 'fallback')),
        echo: afterRead((_, __, { value }) => String(value)),
      },
      Mutation: { touch: afterRead((item) => item) },
    },
    plugins: [
      ...plugins,
      apolloResponseCache<Context>({
        operations: ['Page'],
        session: ({ user }) => user as string,
        scope: ({ scope }) => scope,
        ...options,
      }),
    ],
  });
  await server.start();
  onTestFinished(() => server.stop());
  async function ask(
    query: string,
    { variables = {}, ...viewer }: { variables?: object; user?: unknown } = {},
  ) {
    const contextValue = { scope: client.scope(), user: null, ...viewer };
    const { body } = await server.executeOperation({ query, variables }, { contextValue });
    return body.kind === 'single' ? body.singleResult : undefined;
  }
  return { server, ask, counts };
}

function alone(options = {}, plugins = []) {
  const client = CacheClient.memory();
  onTestFinished(() => client.close());
  const load = async (ids: number[]) => new Map(ids.map((id) => [id, { name: `item ${id}` }]));
  const served = serve(client, client.define({ name: 'item', load }), options, plugins);
  return served.then((parts) => ({ ...parts, client }));
}

const PAGE = 'query Page($id: Int! = 7) { item(id: $id) { name } }';

describe('apolloResponseCache', () => {
  it('runs a query again only after a write, on any instance, to what it read', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await fleet.join()];
    const { ask, counts } = await serve(a.client, a.items);
    await b.rename(7, 'Noodle Bar');
    await ask(PAGE);
    await b.rename(8, 'Fig Deli');
    // A busy machine may let the lease lapse, and a response is then computed again.
    await expect
      .poll(async () => [counts.runs, await ask(PAGE), counts.runs])
      .toSatisfy(
        ([before, { data }, after]) => before === after && data.item.name === 'Noodle Bar',
      );
    await b.rename(7, 'Tea House');
    expect((await ask(PAGE))?.data).toEqual({ item: { name: 'Tea House' } });
  });

  it('keeps a response through a write to another key', async () => {
    const { ask, counts, client } = await alone();
    await ask(PAGE);
    await client.invalidate({ tags: ['other'] });
    expect((await ask(PAGE))?.data).toEqual({ item: { name: 'item 7' } });
    expect(counts.runs).toBe(1);
  });

  it('counts a read that was not given the scope, in its own request alone', async () => {
    const { ask, counts, client } = await alone();
    const page = (id: number) => ask(`query Page { greeting unscoped(id: ${id}) { name } }`);
    const both = () => Promise.all([page(8), page(9)]);
    await both();
    await both();
    expect(counts.runs).toBe(2);
    await client.invalidate({ tags: ['item:8'] });
    await both();
    expect(counts.runs).toBe(3);
  });

  it('keeps nothing for a session that is undefined', async () => {
    const { ask } = await alone({ session: ({ misspelled }) => misspelled });
    for (const user of ['a', 'b']) {
      expect((await ask('query Page { greeting }', { user }))?.data?.greeting).toBe(
        `item 7 for ${user}`,
      );
    }
  });

  it('keeps sessions and variables apart', async () => {
    const { ask, counts } = await alone();
    const greet = async (user) => (await ask('query Page { greeting }', { user }))?.data?.greeting;
    const echo = async (value) =>
      (await ask('query Page($value: Any) { echo(value: $value) }', { variables: { value } }))?.data
        ?.echo;
    for (const _ of [1, 2]) {
      for (const user of ['a', 'b', 1, null, 'null']) {
        expect(await greet(user)).toBe(`item 7 for ${user}`);
      }
      for (const value of [null, Number.POSITIVE_INFINITY, 1n]) {
        expect(await echo(value)).toBe(String(value));
      }
    }
    expect(counts.runs).toBe(8);
  });

  it.each([
    ['did not opt in', 'query Other { item(id: 7) { name } }'],
    ['has no name', '{ item(id: 7) { name } }'],
    ['is a mutation', 'mutation Page { touch { name } }'],
    ['read no cache', 'query Page { uncached }'],
    ['called bypassed', 'query Page { direct }'],
    ['has an error', 'query Page { item(id: 7) { name } broken }'],
    ['hid a failed read', 'query Page { fallback }'],
  ])('keeps nothing of an operation that %s', async (_, query) => {
    const { ask, counts } = await alone();
    expect(await ask(query)).toEqual(await ask(query));
    expect(counts.runs).toBe(2);
  });

  it('keeps nothing of a batch, whose operations share a scope', async () => {
    const { server, ask, counts, client } = await alone();
    await server.executeHTTPGraphQLRequest({
      httpGraphQLRequest: {
        method: 'POST',
        search: '',
        headers: new HeaderMap([['content-type', 'application/json']]),
        body: [{ query: PAGE }, { query: 'query Page { uncached }' }],
      },
      context: async () => ({ scope: client.scope() }),
    });
    await ask(PAGE);
    await ask('query Page { uncached }');
    expect(counts.runs).toBe(4);
  });

  it('lets a function choose the operations, and evicts past maxBytes', async () => {
    const { ask, counts } = await alone({ operations: (name) => name === null, maxBytes: 1_000 });
    for (const id of [1, 1, 2, 1]) await ask(`{ item(id: ${id}) { name } }`);
    expect(counts.runs).toBe(3);
  });

  it('is not changed by a plugin that edits the response', async () => {
    const willSendResponse = async ({ response }) => {
      response.body.singleResult.data.item.name += '!';
    };
    const { ask } = await alone({}, [{ requestDidStart: async () => ({ willSendResponse }) }]);
    for (const _ of [1, 2, 3]) expect((await ask(PAGE))?.data?.item).toEqual({ name: 'item 7!' });
  });

  it('names a missing option', () => {
    const options = { operations: ['Page'], scope: () => undefined } as never;
    expect(() => apolloResponseCache(options)).toThrow('session must be a function');
  });
});
