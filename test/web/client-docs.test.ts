/** Runs the set-ups for clients in the docs as they are written, in a project of their own. */
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gql } from '@apollo/client';
import { execa } from 'execa';
import relay from 'relay-runtime';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';
import { packagePath } from '../../src/package-root.ts';
import { RENAME } from '../server/helpers.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { scratchDirectory } from '../support/servers.ts';

let project: string;

async function put(path: string, text: string) {
  await mkdir(dirname(join(project, path)), { recursive: true });
  await writeFile(join(project, path), text);
}

async function codeUnder(heading: string, block = 0) {
  const page = await readFile(packagePath('docs/clients.md'), 'utf8');
  return page.split(`## ${heading}\n`)[1].split(/```\w*\n/)[1 + 2 * block];
}

beforeAll(async () => {
  project = await scratchDirectory();
  await put('package.json', '{ "type": "module" }');
  await mkdir(join(project, 'node_modules'));
  await symlink(packagePath(), join(project, 'node_modules/shopgraph'));
  for (const name of [
    '@apollo',
    '@graphql-codegen',
    'graphql',
    'graphql-ws',
    '@urql',
    'relay-runtime',
  ]) {
    await symlink(packagePath('node_modules', name), join(project, 'node_modules', name));
  }
});

it('generates types for both scalars and for subscriptions from the schema in the package', async () => {
  await put('codegen.ts', await codeUnder('Generated types'));
  await put('src/price.ts', 'graphql(`query Price { shop(id: 1) { avgPrice createdAt } }`);');
  await put('src/live.ts', 'graphql(`subscription Live { shop(id: 1) { name } }`);');
  await execa('graphql-codegen', { cwd: project, preferLocal: true, localDir: packagePath() });

  const types = await readFile(join(project, 'src/generated/graphql.ts'), 'utf8');
  expect(types).toMatch(/type PriceQuery = .*avgPrice\?: string \| null, createdAt: string/);
  expect(types).toMatch(/type LiveSubscription = .*shop\?: .*name: string/);
});

it("joins the pages of a type's shops in Apollo Client, and keeps orders apart", async () => {
  const server = await startTestServer({ shops: 100 });
  onTestFinished(() => server.close());
  const setUp = await codeUnder('Apollo Client');
  await put('client.ts', setUp.replace('http://127.0.0.1:4000', server.url));
  const { client } = await import(join(project, 'client.ts'));

  const text = `query ($orderBy: ShopOrder!, $first: Int! = 2, $after: String) {
    shopType(id: 1) {
      id
      shops(orderBy: $orderBy, first: $first, after: $after) {
        edges { cursor node { id } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`;
  const query = gql(text);
  const watched = client.watchQuery({ query, variables: { orderBy: 'ID' } });
  const { data } = await watched.reobserve();
  await client.query({ query, variables: { orderBy: 'NEWEST' } });
  await watched.fetchMore({ variables: { after: data.shopType.shops.pageInfo.endCursor } });

  const four = await server.graphql(text, { orderBy: 'ID', first: 4 });
  expect(four.data.shopType.shops.edges).toHaveLength(4);
  expect(client.readQuery({ query, variables: { orderBy: 'ID' } })).toMatchObject(four.data);
});

it("updates Apollo Client's cache from a subscription", async () => {
  const server = await startTestServer({ shops: 1 });
  onTestFinished(() => server.close());
  vi.stubGlobal('WebSocket', WebSocket);
  onTestFinished(() => void vi.unstubAllGlobals());
  const setUp = await codeUnder('Subscriptions');
  await put('live-client.ts', setUp.replaceAll('127.0.0.1:4000', new URL(server.url).host));
  const { client } = await import(join(project, 'live-client.ts'));

  const query = gql('{ shop(id: 1) { id name } }');
  await client.query({ query });
  const live = client.subscribe({ query: gql('subscription { shop(id: 1) { id name } }') });
  const subscription = live.subscribe(() => {});
  onTestFinished(() => subscription.unsubscribe());
  await server.graphql(RENAME, { id: 1, name: 'Pushed' }, { token: true });
  await expect.poll(() => client.readQuery({ query }).shop.name).toBe('Pushed');
});

describe('a delete', () => {
  const SHOPS = 'shops(first: 100) { edges { node { id location { latitude } vouchers { id } } } }';
  const TYPES = 'shopTypes { id }';
  let server: TestServer;

  beforeAll(async () => {
    server = await startTestServer({ shops: 8 });
  });
  afterAll(() => server?.close());

  /** Each recipe gives a watched query's latest data, and a way to call a delete. */
  const RECIPES = {
    async 'Apollo Client'({ client }) {
      let latest: unknown;
      const watched = client.watchQuery({ query: gql(`{ ${SHOPS} ${TYPES} }`) });
      const subscription = watched.subscribe(({ data }) => (latest = data));
      onTestFinished(() => subscription.unsubscribe());
      const remove = (type: string, id: string) =>
        client.mutate({
          mutation: gql(`mutation { gone: delete${type}(id: ${id}) { deletedId } }`),
        });
      return { latest: () => latest, remove };
    },

    async urql({ client }) {
      let latest: unknown;
      const watched = client.query(`{ ${SHOPS} ${TYPES} }`, {});
      onTestFinished(watched.subscribe(({ data }) => (latest = data)).unsubscribe);
      const remove = (type: string, id: string) =>
        client.mutation(`mutation { gone: delete${type}(id: ${id}) { deletedId } }`, {});
      return { latest: () => latest, remove };
    },

    async Relay({ environment }) {
      const operations = [
        `query appQuery { ${SHOPS.replace('100)', '100) @connection(key: "app_shops")')} ${TYPES} }`,
        `mutation appShopMutation($id: ID!, $connections: [ID!]!) {
          gone: deleteShop(id: $id) { deletedId @deleteEdge(connections: $connections) }
        }`,
        'mutation appShopTypeMutation($id: ID!) { deleteShopType(id: $id) { deletedId @deleteRecord } }',
        'mutation appVoucherMutation($id: ID!) { deleteVoucher(id: $id) { deletedId @deleteRecord } }',
      ];
      await put('relay.config.json', await codeUnder('Relay', 1));
      await put('src/app.ts', operations.map((text) => `graphql\`${text}\`;`).join('\n'));
      await execa('relay-compiler', { cwd: project, preferLocal: true, localDir: packagePath() });
      const compiled = async (name: string) =>
        (await import(join(project, `src/__generated__/app${name}.graphql.ts`))).default;

      const query = await compiled('Query');
      const operation = relay.createOperationDescriptor(query, {});
      environment.retain(operation);
      await relay.fetchQuery(environment, query, {}).toPromise();
      const connections = [relay.ConnectionHandler.getConnectionID(relay.ROOT_ID, 'app_shops')];
      async function remove(type: string, id: string) {
        const mutation = await compiled(`${type}Mutation`);
        const variables = { id, connections };
        await new Promise((onCompleted, onError) =>
          relay.commitMutation(environment, { mutation, variables, onCompleted, onError }),
        );
      }
      const skipNulls = (_: string, value: unknown) =>
        Array.isArray(value) ? value.filter(Boolean) : value;
      const latest = () =>
        JSON.parse(JSON.stringify(environment.lookup(operation.fragment).data, skipNulls));
      return { latest, remove };
    },
  };

  it.each(Object.keys(RECIPES))('leaves the lists of %s, with no warning', async (name) => {
    const warn = vi.spyOn(console, 'warn');
    const realFetch = fetch;
    vi.stubGlobal('fetch', (url: string, init: RequestInit) => {
      const headers = new Headers(init.headers);
      headers.set('authorization', `Bearer ${server.token}`);
      return realFetch(url, { ...init, headers });
    });
    onTestFinished(() => void [vi.unstubAllGlobals(), warn.mockRestore()]);
    const { data: made } = await server.graphql(`mutation {
      createShop(input: { name: "Doomed" }) { shop { id } }
      createShopType(input: { name: "Doomed" }) { shopType { id } }
      createVoucher(input: { shopId: 1, title: "Doomed", price: 1, value: 2 }) { voucher { id } }
    }`);
    await put(`${name}.ts`, (await codeUnder(name)).replace('http://127.0.0.1:4000', server.url));
    const { latest, remove } = await RECIPES[name](await import(join(project, `${name}.ts`)));
    async function expectCurrent() {
      const { data } = await server.graphql(`{ ${SHOPS} ${TYPES} }`);
      await expect.poll(latest).toMatchObject(data);
      return JSON.stringify(data);
    }

    const states = [await expectCurrent()];
    for (const [type, id] of [
      ['Voucher', made.createVoucher.voucher.id],
      ['Shop', made.createShop.shop.id],
      ['ShopType', made.createShopType.shopType.id],
      // Refused, since shops have it.
      ['ShopType', '6'],
    ]) {
      await remove(type, id);
      states.push(await expectCurrent());
    }
    expect(new Set(states).size).toBe(4);
    expect(warn.mock.calls).toEqual([]);
  });
});
