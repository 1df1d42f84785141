import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { dashboardLink } from '../../src/server/dashboard/index.ts';
import { useBrowser } from '../support/browser.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase } from '../support/servers.ts';

const openPage = useBrowser();
let mysql: Awaited<ReturnType<typeof startFaultProxy>>;
let server: TestServer;

beforeAll(async () => {
  mysql = await startFaultProxy(await createDatabase());
  server = await startTestServer({ shops: 20, databaseUrl: mysql.url });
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
  expect(await page.evaluate('localStorage.length + sessionStorage.length')).toBe(0);
  expect({ errors, outside }).toEqual({ errors: [], outside: [] });
});

it('takes a base64 token that was pasted into the link as it is', async () => {
  const token = 'q1+w2/e3+r4/t5+y6/u7==';
  const other = await server.another({ ADMIN_TOKEN: token });
  onTestFinished(() => other.close());
  const { page } = await openPage();
  await page.goto(`${other.url}/dashboard#token=${token}`);

  await expect.poll(() => page.getByText('Hot keys').isVisible()).toBe(true);
});

it('asks for a token, and says when it is wrong', async () => {
  const { page } = await openPage();
  await page.goto(`${server.url}/dashboard`);
  const signIn = async (token: string) => {
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
  };

  await signIn('wrong');
  expect(await page.getByRole('alert').textContent()).toContain('did not accept');
  expect(await page.getByText('Hot keys').isVisible()).toBe(false);

  await signIn(` ${server.token} `);
  await page.getByText('Hot keys').waitFor();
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

  expect(await page.locator('img').count()).toBe(0);
  await expect
    .poll(() => rows(page, 'members'))
    .toEqual(Array(2).fill(expect.stringMatching(new RegExp(`${process.pid}\t\\d+\t0$`))));
  expect(errors).toEqual([]);
});

it('keeps working while MySQL is silent, and says so', async () => {
  const { page } = await openSignedIn();

  onTestFinished(() => mysql.restore());
  mysql.silence();
  await page.getByText('MySQL down').waitFor();
  expect(await rows(page, 'members')).toEqual(['The change log does not answer.']);

  await mysql.restore();
  await page.getByText('MySQL up').waitFor();
});
