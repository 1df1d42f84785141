import { execa } from 'execa';
import type { Page } from 'playwright-core';
import { build, type PreviewServer, preview } from 'vite';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { useBrowser } from '../support/browser.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, scratchDirectory } from '../support/servers.ts';

const TAG_NAME = '<img src=x onerror="document.title=1">';

const openPage = useBrowser();
let mysql: Awaited<ReturnType<typeof startFaultProxy>>;
let server: TestServer;
let vite: PreviewServer;

beforeAll(async () => {
  mysql = await startFaultProxy(await createDatabase());
  server = await startTestServer({ shops: 60, databaseUrl: mysql.url });
  vi.stubEnv('VITE_GRAPHQL_URL', `${server.url}/graphql`);
  const config = {
    root: packagePath('examples/web'),
    build: { outDir: await scratchDirectory() },
    preview: { host: '127.0.0.1', port: 0 },
    logLevel: 'error',
  } as const;
  await build(config);
  vite = await preview(config);
});

afterAll(async () => {
  await vite?.close();
  await server?.close();
  await mysql?.close();
});

async function browse(hash = '', options = {}) {
  const opened = await openPage(options);
  await opened.page.goto(`${vite.resolvedUrls?.local[0]}#${hash}`);
  return opened;
}

async function ask(query: string, variables = {}) {
  const { data, errors } = await server.graphql(query, variables, { token: server.token });
  expect(errors).toBeUndefined();
  return data;
}

async function createShop(input: object): Promise<string> {
  const mutation =
    'mutation ($input: CreateShopInput!) { createShop(input: $input) { shop { id } } }';
  return (await ask(mutation, { input })).createShop.shop.id;
}

async function namesOf(field: string): Promise<string[]> {
  const { list } = await ask(`{ list: ${field} { nodes { name } } }`);
  return list.nodes.map((shop: { name: string }) => shop.name);
}

const list = (page: Page) => page.getByRole('region', { name: 'Shops' });
const listed = (page: Page) => () => list(page).locator('h3').allTextContents();
const shopPage = (page: Page) => page.getByRole('article');

async function startEditing(id: string, token = server.token) {
  const { page } = await browse(`shop=${id}`);
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Token').fill(token);
  return { page, save: () => page.getByRole('button', { name: 'Save' }).click() };
}

it('has generated types that match the schema and its queries', async () => {
  const args = ['--config', 'examples/web/codegen.ts', '--check'];
  const options = { cwd: packagePath(), preferLocal: true, reject: false, all: true };
  const { exitCode, all } = await execa('graphql-codegen', args, options);

  expect(exitCode, `Run "npm run example:web:codegen".\n${all}`).toBe(0);
});

it('loads a page at a time as it is scrolled, and skips and repeats nothing', async () => {
  const all = await namesOf('shops(orderBy: SCORE_DESC, first: 100)');
  const { page, errors, outside } = await browse('', { viewport: { width: 800, height: 600 } });
  await expect.poll(listed(page), { timeout: 20_000 }).toEqual(all.slice(0, 24));

  await expect
    .poll(async () => {
      await page.keyboard.press('End');
      return listed(page)();
    })
    .toEqual(all);
  expect(await page.getByText('Loading more').count()).toBe(0);
  expect({ errors, outside }).toEqual({ errors: [], outside: [] });
});

it('shows one category, in the order chosen, and Back undoes the choice', async () => {
  const [type] = (await ask('{ shopTypes { id name } }')).shopTypes;
  const inOrder = (order: string) =>
    namesOf(`shops(filter: { typeId: ${type.id} }, orderBy: ${order}, first: 24)`);
  const { page } = await browse();

  await page.getByRole('navigation').getByRole('link', { name: type.name, exact: true }).click();
  await page.getByLabel('Order').selectOption('Cheapest');
  await expect.poll(listed(page)).toEqual(await inOrder('PRICE_ASC'));

  await page.goBack();
  await expect.poll(listed(page)).toEqual(await inOrder('SCORE_DESC'));
});

it('finds a shop named like an HTML tag, and shows it and its vouchers as text', async () => {
  const shopId = await createShop({ name: TAG_NAME, address: '<b>1</b> Main St' });
  await ask(
    'mutation ($input: CreateVoucherInput!) { createVoucher(input: $input) { __typename } }',
    {
      input: { shopId, title: '<script>Lunch</script>', price: '8.5', value: 10 },
    },
  );
  const { page, errors } = await browse();

  await page.getByLabel('Search by name').pressSequentially('<img s');
  await expect.poll(listed(page)).toEqual([TAG_NAME]);
  await list(page).getByRole('link').click();

  expect(await shopPage(page).locator('h2').textContent()).toBe(TAG_NAME);
  expect(await shopPage(page).textContent()).toContain('<b>1</b> Main St');
  expect(await shopPage(page).getByRole('listitem').allTextContents()).toEqual([
    '<script>Lunch</script>8.50 worth 10.00',
  ]);
  expect(await page.locator('img').count()).toBe(0);
  expect(errors).toEqual([]);
});

it('lists shops by distance from a typed point, or from the visitor', async () => {
  await createShop({ name: 'Far Hut', location: { latitude: -75.1, longitude: 123 } });
  await createShop({ name: 'Near Hut', location: { latitude: -75.001, longitude: 123 } });
  const { page } = await browse('', {
    permissions: ['geolocation'],
    geolocation: { latitude: -75.1, longitude: 123 },
  });

  await page.getByLabel('Near a point').fill('-75, 123');
  await page.keyboard.press('Enter');
  await expect.poll(listed(page)).toEqual(['Near Hut']);
  expect(await list(page).textContent()).toContain('111 m');

  await page.getByLabel('Radius').selectOption('25 km');
  await expect.poll(listed(page)).toEqual(['Near Hut', 'Far Hut']);

  await page.getByRole('button', { name: 'Anywhere' }).click();
  await page.getByRole('button', { name: 'Near me' }).click();
  await expect.poll(listed(page)).toEqual(['Far Hut']);
});

it('shows each user error beside its field, and saves once they are mended', async () => {
  const id = await createShop({ name: 'Tea Room', area: 'Soho', score: 4 });
  const { page, save } = await startEditing(id);

  await page.getByLabel('Name', { exact: true }).fill('');
  await page.getByLabel('Score').fill('7');
  await save();
  await expect
    .poll(() => page.locator('div:has(> label > [aria-invalid=true])').allTextContents())
    .toEqual([expect.stringMatching(/^Name.*(empty|blank)/), expect.stringMatching(/^Score.*5/)]);

  await page.getByLabel('Name', { exact: true }).fill('Tea House');
  await page.getByLabel('Score').fill('4.5');
  await page.getByLabel('Area').fill('');
  await page.getByLabel('Average price').fill('12.3');
  await save();
  await shopPage(page).getByText('version 2').waitFor();
  expect(await shopPage(page).locator('h2').textContent()).toBe('Tea House');
  expect(await ask(`{ shop(id: ${id}) { name score area avgPrice } }`)).toEqual({
    shop: { name: 'Tea House', score: 4.5, area: null, avgPrice: '12.30' },
  });
});

it("shows a version conflict, and then keeps both people's edits", async () => {
  const id = await createShop({ name: 'Bakery', openHours: '07:00-15:00' });
  const stored = async () => (await ask(`{ shop(id: ${id}) { name openHours } }`)).shop;
  const { page, save } = await startEditing(id);

  await page.getByLabel('Name', { exact: true }).fill('Corner Bakery');
  await ask(
    `mutation { updateShop(id: ${id}, input: { openHours: "06:00-14:00" }) { __typename } }`,
  );
  await save();
  expect(await page.getByRole('alert').textContent()).toContain(
    'Opening hours is now “06:00-14:00”',
  );
  expect(await stored()).toEqual({ name: 'Bakery', openHours: '06:00-14:00' });

  await save();
  await shopPage(page).getByText('version 3').waitFor();
  expect(await stored()).toEqual({ name: 'Corner Bakery', openHours: '06:00-14:00' });
});

it('keeps the edits when the token is wrong', async () => {
  const { page, save } = await startEditing('2', 'not-the-token');
  await page.getByLabel('Address').fill('2 New Road');
  await save();

  expect(await page.getByRole('alert').textContent()).toMatch(/token/i);
  expect(await page.getByLabel('Address').inputValue()).toBe('2 New Road');
});

it('says whether an answer came from MySQL or the cache, and when it is stale', async () => {
  const { page } = await browse(`shop=${await createShop({ name: 'Kiosk' })}`);
  const badge = () => shopPage(page).locator('.badge').textContent();
  expect(await badge()).toBe('MySQL');

  await page.reload();
  expect(await badge()).toMatch(/^Cache: (LRU|memo)$/);

  onTestFinished(() => mysql.restore());
  mysql.refuse();
  await expect.poll(() => server.services.cache.stats().log.sure).toBe(false);
  await page.reload();
  expect(await badge()).toBe('Cache: LRU, stale');
  expect(await shopPage(page).locator('h2').textContent()).toBe('Kiosk');
});
