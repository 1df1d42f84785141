/** Runs the set-ups for clients in the docs as they are written, in a project of their own. */
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gql } from '@apollo/client';
import { execa } from 'execa';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';
import { packagePath } from '../../src/package-root.ts';
import { RENAME } from '../server/helpers.ts';
import { startTestServer } from '../support/server.ts';
import { scratchDirectory } from '../support/servers.ts';

let project: string;

async function put(path: string, text: string) {
  await mkdir(dirname(join(project, path)), { recursive: true });
  await writeFile(join(project, path), text);
}

async function codeUnder(heading: string, path = 'docs/clients.md') {
  const page = await readFile(packagePath(path), 'utf8');
  return page.split(`## ${heading}\n`)[1].split(/```\w*\n/)[1];
}

beforeAll(async () => {
  project = await scratchDirectory();
  await put('package.json', '{ "type": "module" }');
  await mkdir(join(project, 'node_modules'));
  await symlink(packagePath(), join(project, 'node_modules/shopgraph'));
  for (const name of ['@apollo', '@graphql-codegen', 'graphql', 'graphql-ws']) {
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
  const setUp = await codeUnder('Apollo Client', 'docs/live-queries.md');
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
