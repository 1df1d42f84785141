import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { EXAMPLE_QUERY } from '../../src/server/explorer/browser/example-query.ts';
import { RENAME } from '../server/helpers.ts';
import { useBrowser } from '../support/browser.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

const openPage = useBrowser();
let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ shops: 30 });
});
afterAll(() => server?.close());

const CDN = 'https://embeddable-sandbox.cdn.apollographql.com/**';
/** Tests cannot fetch Apollo's script, so this one shows what it would be given, and could read. */
const STAND_IN = {
  contentType: 'text/javascript',
  body: `window.readable = JSON.stringify([localStorage, sessionStorage]);
    window.EmbeddedSandbox = function (options) { window.sandboxOptions = options; };`,
};

/** Pastes the example's hint into GraphiQL's headers tab, with a real token. */
async function pasteHeaders(page: Page) {
  const [hint] = /(?<=^# )\{.*/m.exec(EXAMPLE_QUERY);
  await page.getByRole('button', { name: 'Headers', exact: true }).click();
  await page.getByRole('region', { name: 'Headers' }).locator('.CodeMirror:visible').click();
  await page.keyboard.insertText(hint.replace('TOKEN', server.token));
}

describe('Apollo Sandbox', () => {
  it.each(['/', '/graphql'])('is opened at %s, on the example query', async (path) => {
    const { page, errors } = await openPage();
    await page.route(CDN, (route) => route.fulfill(STAND_IN));
    await page.goto(server.url + path);

    await page.waitForFunction(() => 'sandboxOptions' in window);
    expect(await page.evaluate('sandboxOptions')).toMatchObject({
      target: '#explorer',
      initialEndpoint: `${server.url}/graphql`,
      initialSubscriptionEndpoint: `${server.url.replace('http', 'ws')}/graphql`,
      initialState: { document: EXAMPLE_QUERY },
    });
    expect(await page.getByText('could not be reached').isVisible()).toBe(false);
    expect(await page.getByRole('link', { name: 'GraphiQL' }).isVisible()).toBe(true);
    expect(errors).toEqual([]);
  });

  it('leads to GraphiQL when Apollo cannot be reached', async () => {
    const { page, outside } = await openPage();
    await page.goto(`${server.url}/graphql`);
    await page.getByRole('link', { name: 'Use GraphiQL' }).click();

    await page.waitForURL(`${server.url}/graphiql`);
    expect(outside).toEqual([expect.stringContaining('cdn.apollographql.com')]);
  });

  it('offers GraphiQL while Apollo hangs, and still opens if it then answers', async () => {
    const { page } = await openPage();
    const held = new Promise<import('playwright-core').Route>((resolve) => {
      void page.route(CDN, resolve);
    });
    await page.goto(`${server.url}/graphql`, { waitUntil: 'commit' });
    await page.getByRole('link', { name: 'Use GraphiQL' }).waitFor();

    await (await held).fulfill(STAND_IN);
    await page.waitForFunction(() => 'sandboxOptions' in window);
    expect(await page.getByText('could not be reached').count()).toBe(0);
  });

  it("removes stored headers and the dashboard's token, before Apollo's script runs", async () => {
    const { page } = await openPage();
    await page.route(CDN, (route) => route.fulfill(STAND_IN));
    await page.addInitScript(() => {
      const queries = [{ query: '{ kept }', headers: 'secret' }];
      localStorage['graphiql:queries'] = JSON.stringify({ queries });
      localStorage['graphiql:headers'] = 'secret';
      sessionStorage['shopgraph:token'] = 'secret';
    });
    await page.goto(server.url);

    await page.waitForFunction(() => 'sandboxOptions' in window);
    expect(await page.evaluate('readable')).toContain('{ kept }');
    expect(await page.evaluate('readable')).not.toContain('secret');
  });

  it('passes the preflight from its own origin', async () => {
    const response = await fetch(`${server.url}/graphql`, {
      method: 'OPTIONS',
      headers: {
        origin: 'https://studio.apollographql.com',
        'access-control-request-method': 'POST',
        'access-control-request-headers': 'authorization,content-type',
      },
    });

    expect(response.status).toBe(204);
    expect(response.headers.get('access-control-allow-origin')).toBe('*');
    expect(response.headers.get('access-control-allow-methods')).toContain('POST');
    expect(response.headers.get('access-control-allow-headers')).toMatch(/authorization/i);
    expect(response.headers.get('access-control-allow-headers')).toMatch(/content-type/i);
  });
});

describe('GraphiQL', () => {
  it('runs the example query and shows the schema, from local files alone', async () => {
    const { page, outside, errors } = await openPage();
    const { data } = await server.graphql(EXAMPLE_QUERY);
    await page.goto(`${server.url}/graphiql`);

    await page.getByText('BestShops').first().waitFor();
    await page.getByRole('button', { name: /Execute query/ }).click();
    await expect
      .poll(() => page.getByRole('region', { name: 'Result Window' }).innerText())
      .toContain(data.shops.nodes[0].name);

    await page.getByRole('button', { name: 'Show Documentation Explorer' }).click();
    await page.getByRole('link', { name: 'Voucher', exact: true }).waitFor();
    expect({ outside, errors }).toEqual({ outside: [], errors: [] });
  });

  it('follows a subscription, with the token of its headers tab, which it does not store', async () => {
    const { page, errors } = await openPage();
    const query = 'subscription { shop(id: 1) { name vouchers(includeInactive: true) { id } } }';
    await page.addInitScript(`localStorage['graphiql:query'] = ${JSON.stringify(query)}`);
    await page.goto(`${server.url}/graphiql`);
    await pasteHeaders(page);
    await page.getByRole('button', { name: /Execute query/ }).click();

    const shown = () => page.getByRole('region', { name: 'Result Window' }).innerText();
    await expect.poll(shown).toContain('"vouchers": [');
    await server.graphql(RENAME, { id: 1, name: 'Pushed' }, { token: true });
    await expect.poll(shown).toContain('Pushed');
    const stored = await page.evaluate(() => ({ ...localStorage }));
    expect(stored['graphiql:queries']).toContain('includeInactive');
    expect(JSON.stringify(stored)).not.toContain(server.token);
    expect(errors).toEqual([]);
  });

  it('says so when the server of a subscription stops', async () => {
    const other = await server.another();
    onTestFinished(() => other.close());
    const { page } = await openPage();
    await page.addInitScript(
      "localStorage['graphiql:query'] = 'subscription { shop(id: 2) { id } }'",
    );
    await page.goto(`${other.url}/graphiql`);
    await page.getByRole('button', { name: /Execute query/ }).click();
    const result = page.getByRole('region', { name: 'Result Window' });
    await result.getByText('"shop"').waitFor();

    await other.close();
    await result.getByText('The connection to the server was lost.').waitFor();
  });

  it('names the setting that turned introspection off', async () => {
    const closed = await server.another({ INTROSPECTION: 'off' });
    onTestFinished(() => closed.close());
    const { page } = await openPage();
    await page.goto(`${closed.url}/graphiql`);

    await expect
      .poll(() => page.getByRole('region', { name: 'Result Window' }).innerText())
      .toContain('INTROSPECTION=off');
  });

  it('is not sent again to a browser that has it', async () => {
    const url = `${server.url}/assets/graphiql.min.js`;
    const etag = (await fetch(url, { method: 'HEAD' })).headers.get('etag') ?? '';

    expect((await fetch(url, { headers: { 'if-none-match': etag } })).status).toBe(304);
  });
});

it.each([
  ['/', 'text/html'],
  ['/dashboard', 'text/html'],
  ['/assets/dashboard.css', 'text/css'],
  ['/assets/dashboard.js', 'javascript'],
])('serves %s as %s, to be revalidated and never framed', async (path, type) => {
  const { headers } = await fetch(server.url + path, { method: 'HEAD' });

  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': expect.stringContaining(`${type}; charset=utf-8`),
    'cache-control': 'no-cache, max-age=0',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
  });
});

it.each(['/assets/', '/assets/dashboard.html', '/assets/..%2fcli.js'])(
  'has no %s',
  async (path) => {
    expect((await fetch(server.url + path)).status).toBe(404);
  },
);
