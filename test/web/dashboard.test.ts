import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { freePort } from '../../src/local-stack/index.ts';
import { dashboardLink } from '../../src/server/dashboard/index.ts';
import { JWT_ENV, jwt } from '../server/issuer.ts';
import { useBrowser } from '../support/browser.ts';
import { spawnCli } from '../support/cli.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, redisUrl, sql } from '../support/servers.ts';

const openPage = useBrowser();
let mysql: Awaited<ReturnType<typeof startFaultProxy>>;
let server: TestServer;

beforeAll(async () => {
  mysql = await startFaultProxy(await createDatabase());
  server = await startTestServer({ shops: 20, databaseUrl: mysql.url, env: JWT_ENV });
});

afterAll(async () => {
  await server?.close();
  await mysql?.close();
});

async function openSignedIn() {
  const opened = await openPage();
  await opened.page.goto(dashboardLink(server.url, server.token));
  await opened.page.getByText('MySQL up').waitFor();
  return opened;
}

const rows = (page: Page, id: string) => page.locator(`#${id} tbody tr`).allInnerTexts();

const held = (page: Page) => page.locator('#entry td:nth-child(2)').allInnerTexts();

async function press(page: Page, name: string, outcome: string | RegExp, key?: string) {
  if (key) await page.getByLabel('What the cache holds').fill(key);
  await page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('status').getByText(outcome).waitFor();
}

/** How many pixels of a chart have a colour, which its axes and grid do not. */
function colouredPixels(page: Page, name: string): Promise<number> {
  return page.locator(`#${name}-chart canvas`).evaluate((canvas: HTMLCanvasElement) => {
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] > 100 && Math.abs(data[at] - data[at + 2]) > 70) count++;
    }
    return count;
  });
}

it('gives its data only for a token', async () => {
  const ask = (headers = {}) => fetch(`${server.url}/dashboard/data`, { headers });
  const allowed = await ask({ authorization: `Bearer ${server.token}` });

  expect(allowed.status).toBe(200);
  expect(allowed.headers.get('cache-control')).toBe('private, no-store');
  expect((await ask()).status).toBe(401);
  expect((await ask({ authorization: 'Bearer wrong' })).status).toBe(401);
});

it('opens signed in from its link, hides the token, and stays signed in on a reload', async () => {
  const { page, errors, outside } = await openSignedIn();
  expect(page.url()).toBe(`${server.url}/dashboard`);

  await page.reload();
  await page.getByText('MySQL up').waitFor();
  expect(await page.evaluate('localStorage.length')).toBe(0);
  expect({ errors, outside }).toEqual({ errors: [], outside: [] });
});

it('stays signed in through GraphiQL, and signed out through Back', async () => {
  const { page } = await openSignedIn();
  await page.getByRole('link', { name: 'GraphiQL' }).click();
  await page.getByRole('link', { name: 'Dashboard' }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();

  await page.goBack();
  await page.goBack();
  await page.getByLabel('Token').waitFor();
  expect(page.url()).toBe(`${server.url}/dashboard`);
  expect(await page.getByRole('button', { name: 'Purge' }).isVisible()).toBe(false);
});

it('takes a base64 token that was pasted into the link as it is', async () => {
  const token = 'q1+w2/e3+r4/t5+y6/u7==';
  const other = await server.another({ ADMIN_TOKEN: token });
  onTestFinished(() => other.close());
  const { page } = await openPage();
  await page.goto(`${other.url}/dashboard#token=${token}`);

  await expect.poll(() => page.getByText('Hot keys').isVisible()).toBe(true);
});

it('asks for a token, says what is wrong with one, and signs out', async () => {
  const { page } = await openPage();
  await page.goto(`${server.url}/dashboard`);
  expect(await page.locator('#sign-in').innerText()).toContain('npm start prints one');
  const signIn = async (token: string) => {
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
  };

  for (const [token, notice] of [
    ['wrong', 'The token is not valid.'],
    [await jwt({ exp: 1 }), 'The token has expired.'],
    ['“curly”', 'The token is not valid.'],
    [await jwt({ scope: 'openid' }), 'The token lacks the scope metrics:read.'],
  ]) {
    await signIn(token);
    await page.getByRole('alert').getByText(notice).waitFor();
    expect(await page.getByText('Hot keys').isVisible()).toBe(false);
  }

  await signIn(` Bearer ${server.token} `);
  await page.getByRole('button', { name: 'Sign out' }).click();
  expect(await page.locator('#health li').count()).toBe(0);
  await page.reload();
  await page.getByLabel('Token').waitFor();
});

it('inspects, purges and warms a shop, and refuses that to a token that may only watch', async () => {
  await server.graphql('{ shop(id: 7) { name } }');
  const { page, errors } = await openSignedIn();

  await page.getByLabel('What the cache holds').fill('7');
  await press(page, 'Inspect', /^shop:7 on/);
  expect(await held(page)).toEqual(['a valid copy', 'a valid copy']);
  await press(page, 'Purge', /^Purged on every instance.* The next read loads it/);
  expect(await held(page)).not.toContain('a valid copy');
  await press(page, 'Warm', /^Warmed\. .* logical/);
  expect((await held(page))[1]).toBe('a valid copy');
  const droppedAt = await page.locator('#entry td').last().innerText();
  expect(Date.parse(droppedAt)).toBeGreaterThan(Date.now() + 3_600_000);
  await press(page, 'Purge', /(was|is being) rebuilt from MySQL/);
  await press(page, 'Warm', 'Nothing was warmed: only shops', 'shop-vouchers:7');
  await press(page, 'Warm', 'Nothing was warmed: no shop has the id 999.', '999');
  await press(page, 'Warm the 100 best sellers', 'Warmed 20 shops.');
  expect(errors).toEqual([]);

  await server.graphql('{ shopByExternalId(externalId: "A1") { name } }');
  await page.getByLabel('What the cache holds').fill('shop-external-id:A1');
  await press(page, 'Inspect', /^shop-external-id:A1 on/);
  expect(await held(page)).toContain('a valid null');
  await press(page, 'Purge', 'Purged on every instance');
  expect(await held(page)).not.toContain('a valid null');
  await page.getByLabel('What the cache holds').fill('nonsense');
  await press(page, 'Purge', 'That is not a key of the catalog.');

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByLabel('Token').fill(await jwt({ scope: 'metrics:read' }));
  await page.keyboard.press('Enter');
  await press(page, 'Warm the 100 best sellers', 'The token lacks the scope shops:write.');
});

it.each([
  ['shop:2', '{ shop(id: 2) { id } }'],
  ['shop-vouchers:2', '{ shop(id: 2) { vouchers { id } } }'],
  ['voucher:1', '{ voucher(id: 1) { id } }'],
  ['shop-types:all', '{ shopTypes { id } }'],
  ['shop-list:all:any:SOLD_DESC', '{ shops(orderBy: SOLD_DESC) { nodes { id } } }'],
  ['shop-count:all:any', '{ shops { totalCount } }'],
])('purges %s on another instance too, and from its memo', async (key, query) => {
  const other = await server.another();
  onTestFinished(() => other.close());
  await expect.poll(async () => (await other.graphql(query)).tier).toBe('memo');
  const stamp = async () => (await other.services.catalog.inspect(key)).local?.stamp.seq;
  const before = await stamp();

  await server.graphql(`mutation { invalidateKey(key: "${key}") }`, {}, { token: true });
  expect((await other.graphql(query)).tier).not.toBe('memo');
  expect(await stamp()).toBeGreaterThan(before);
});

it('inspects without counting as a request to MySQL, or being answered from the memo', async () => {
  const query = '{ cacheEntry(key: "shop:7") { key } }';
  for (const _ of [1, 2, 3]) {
    const { data, tier } = await server.graphql(query, {}, { token: true });
    expect([data.cacheEntry.key, tier]).toEqual(['shop:7', undefined]);
  }
});

it('does not claim to know what Redis holds while it is down', async () => {
  const redis = await startFaultProxy(redisUrl());
  onTestFinished(() => redis.close());
  const other = await server.another({ REDIS_URL: redis.url });
  onTestFinished(() => other.close());
  const { page } = await openPage();
  await page.goto(dashboardLink(other.url, server.token));
  await press(page, 'Inspect', /^voucher:999 on/, 'voucher:999');
  expect(await held(page)).toEqual(['nothing', 'nothing']);

  redis.refuse();
  await press(page, 'Warm', 'Warmed on this instance alone.', '7');
  expect(await held(page)).toEqual(['a valid copy', 'unknown: it does not answer']);
});

it('shows a killed instance as lost until it is replaced, but not one that shut down', async () => {
  const port = await freePort();
  const { child } = await spawnCli(['serve'], { env: { ...server.env, PORT: String(port) } });
  onTestFinished(() => void child.kill('SIGKILL'));
  await (await server.another()).close();
  const { page } = await openSignedIn();
  await page.getByRole('cell', { name: String(port), exact: true }).waitFor();
  expect(await page.locator('#health li').allInnerTexts()).toEqual([
    'MySQL up',
    'Redis up',
    'Lease held',
    'Triggers installed',
  ]);

  onTestFinished(() => sql(server.env.DATABASE_URL, 'DELETE FROM cache_members'));
  child.kill('SIGKILL');
  await page.getByText('1 instance lost').waitFor();
  expect((await rows(page, 'members'))[1]).toMatch(
    new RegExp(`:${child.pid}\t${port}\t\tLost on .*, \\d\\d:\\d\\d:\\d\\d$`),
  );

  const replacement = await server.another({ PORT: String(port) });
  onTestFinished(() => replacement.close());
  await page.getByText('1 instance lost').waitFor({ state: 'detached' });
  expect(await rows(page, 'members')).toEqual(Array(2).fill(expect.not.stringContaining('Lost')));
});

it('shows no old figure once the instance is gone', async () => {
  const other = await server.another();
  onTestFinished(() => other.close());
  const { page } = await openPage();
  await page.goto(dashboardLink(other.url, server.token));
  await page.locator('#requests-now').getByText('0').waitFor();

  await other.close();
  await page.getByText('The server does not answer.').waitFor();
  expect(await page.locator('.figure').allInnerTexts()).toEqual(Array(5).fill('–'));
  expect(await page.locator('#health li').count()).toBe(0);
  expect(await rows(page, 'members')).toEqual(['Not known.']);
});

it('draws traffic in every chart, and lists hot keys as text and every member', async () => {
  const create =
    'mutation { createShop(input: { name: "A", externalId: "<img/src=x>" }) { __typename } }';
  await server.graphql(create, {}, { token: true });
  const other = await server.another();
  onTestFinished(() => other.close());
  const { page, errors } = await openSignedIn();
  const charts = ['requests', 'hits', 'queries', 'latency'];
  const drawn = async () =>
    (await Promise.all(charts.map((name) => colouredPixels(page, name)))).map((count) => count > 5);
  expect(await drawn()).toEqual([false, false, false, false]);

  let serial = 0;
  await expect
    .poll(
      async () => {
        // An alias of its own keeps each request from the memo, whose hits are only sampled.
        const query = () => `{ a${serial++}: shopByExternalId(externalId: "<img/src=x>") { id } }`;
        for (let i = 0; i < 20; i++) await server.graphql(query());
        await server.graphql(`{ shops(filter: { name: "${serial}" }) { totalCount } }`);
        return { drawn: await drawn(), hot: await rows(page, 'hot-keys') };
      },
      { timeout: 20_000 },
    )
    .toEqual({
      drawn: [true, true, true, true],
      hot: expect.arrayContaining([expect.stringMatching(/:<img\/src=x>\t\d+$/)]),
    });

  await page.getByRole('button', { name: '<img/src=x>' }).click();
  await page.getByRole('status').getByText('shop-external-id:<img/src=x> on').waitFor();
  expect(await page.locator('img').count()).toBe(0);
  await expect
    .poll(() => rows(page, 'members'))
    .toEqual(Array(2).fill(expect.stringMatching(new RegExp(`${process.pid}\t–\t\\d+\t0$`))));
  expect(errors).toEqual([]);
});

it('keeps working while MySQL is silent, says so, and charts errors and stale answers', async () => {
  await server.graphql('{ shop(id: 3) { name } }');
  const { page } = await openSignedIn();

  onTestFinished(() => mysql.restore());
  mysql.silence();
  await page.getByText('MySQL down').waitFor();
  expect(await rows(page, 'members')).toEqual(['The change log does not answer.']);

  const legend = (label: string) =>
    page.locator('#requests-chart .u-series', { hasText: label }).locator('.u-value').innerText();
  await expect
    .poll(
      async () => {
        await server.graphql('{ shop(id: 3) { name } }');
        await server.graphql('{ shops(filter: { name: "unseen" }) { totalCount } }');
        const rates = await Promise.all(['MySQL', 'stale', 'error'].map(legend));
        return rates.map((rate) => Math.sign(Number(rate)));
      },
      { timeout: 30_000 },
    )
    .toEqual([0, 1, 1]);

  await mysql.restore();
  await page.getByText('MySQL up').waitFor();
});
