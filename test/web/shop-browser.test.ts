import { execa } from 'execa';
import type { Page, Route } from 'playwright-core';
import { build, type PreviewServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parsePoint } from '../../examples/web/src/coordinates.ts';
import { packagePath } from '../../src/package-root.ts';
import { useBrowser } from '../support/browser.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, scratchDirectory, sql } from '../support/servers.ts';

const TAG_NAME = '<img src=x onerror="document.title=1">';
const PHONE = { viewport: { width: 390, height: 760 } };

const openPage = useBrowser();
let databaseUrl: string;
let mysql: FaultProxy;
let network: FaultProxy;
let server: TestServer;
let vite: PreviewServer;

beforeAll(async () => {
  databaseUrl = await createDatabase();
  mysql = await startFaultProxy(databaseUrl);
  server = await startTestServer({ shops: 150, databaseUrl: mysql.url });
  network = await startFaultProxy(server.url);
  vi.stubEnv('VITE_GRAPHQL_URL', new URL('/graphql', network.url).href);
  // The preview server answers with a page, so every tile fails.
  vi.stubEnv('VITE_TILE_URL', '/tiles/{z}/{x}/{y}');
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
  await network?.close();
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

const update = (id: string, fields: string) =>
  ask(`mutation { updateShop(id: ${id}, input: { ${fields} }) { __typename } }`);
const stored = async (id: string, fields: string) =>
  (await ask(`{ shop(id: ${id}) { ${fields} } }`)).shop;
const countOf = async (filter: string) =>
  (await ask(`{ shops(filter: { ${filter} }) { totalCount } }`)).shops.totalCount;

async function idsOf(args: string): Promise<string[]> {
  const ids: string[] = [];
  for (let after = null, more = true; more; ) {
    const { shops } = await ask(
      `query ($after: String) {
        shops(${args}, first: 100, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
      }`,
      { after },
    );
    ids.push(...shops.nodes.map(({ id }: { id: string }) => id));
    ({ endCursor: after, hasNextPage: more } = shops.pageInfo);
  }
  return ids;
}

const list = (page: Page) => page.locator('.list');
const listed = (page: Page) => () => list(page).locator('h3').allTextContents();
const listedIds = (page: Page) => () =>
  page.locator('.card').evaluateAll((cards) => cards.map(({ id }) => id.replace('card-', '')));
const scrollTop = (page: Page) => () => list(page).evaluate((element) => element.scrollTop);
const scrollTo = (page: Page, top: number) =>
  list(page).evaluate((element, to) => element.scrollTo(0, to), top);
const shopPage = (page: Page) => page.getByRole('article');
const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const status = (page: Page) => () => field(page, 'Status').textContent();
const focused = (page: Page) => () => page.locator(':focus').textContent();
const problems = (page: Page) => () => page.locator('.edit small:not(:empty)').allTextContents();

async function startEditing(id: string, options = {}) {
  const { page } = await browse(`shop=${id}`, options);
  await button(page, 'Edit').click();
  await field(page, 'Token').fill(server.token);
  const sent: unknown[] = [];
  page.on('request', (request) => {
    if (request.method() === 'POST') sent.push(request.postDataJSON().variables.input);
  });
  return { page, sent, save: () => button(page, 'Save').click() };
}

it('has generated types that match the schema and its queries', async () => {
  const args = ['--config', 'examples/web/codegen.ts', '--check'];
  const options = { cwd: packagePath(), preferLocal: true, reject: false, all: true };
  const { exitCode, all } = await execa('graphql-codegen', args, options);

  expect(exitCode, `Run "npm run example:web:codegen".\n${all}`).toBe(0);
});

describe('the list', () => {
  it('loads as it is scrolled, and neither skips nor repeats a shop that moves', async () => {
    const before = await idsOf('orderBy: SCORE_DESC');
    const { page, errors, outside } = await browse();
    await expect.poll(listedIds(page), { timeout: 20_000 }).toEqual(before.slice(0, 24));

    await update(before[0], 'score: 3.5');
    const scrolled = () => scrollTo(page, 1e6).then(listedIds(page));
    await expect.poll(scrolled).toEqual(await idsOf('orderBy: SCORE_DESC'));
    await update(before[140], 'score: 5');
    await expect.poll(listedIds(page)).toEqual(await idsOf('orderBy: SCORE_DESC'));
    expect(await page.locator('.list .note').count()).toBe(0);
    expect({ errors, outside }).toEqual({ errors: [], outside: [] });
  });

  it('has chips whose live counts are those of the lists that they lead to', async () => {
    const { page } = await browse();
    await button(page, `London ${await countOf('city: "London"')}`).click();
    await button(page, `Tokyo ${await countOf('city: "Tokyo"')}`).waitFor();
    await button(page, `Restaurant ${await countOf('city: "London", typeId: 1')}`).waitFor();
    await expect
      .poll(listedIds(page))
      .toEqual(await idsOf('filter: { city: "London" }, orderBy: SCORE_DESC'));

    const shop = { city: 'Ys', tags: ['sunken'], timeZone: 'UTC', typeId: 1 };
    await createShop({ ...shop, name: 'Always', openHours: '24/7' });
    await createShop({ ...shop, name: 'Unknown' });
    await button(page, 'More cities').press('ArrowDown');
    expect(page.url()).toMatch(/#city=London$/);
    await button(page, 'More cities').click();
    await page.keyboard.type('ys');
    await button(page, 'Ys 2').click();
    await button(page, 'Restaurant 2').click();
    await button(page, 'sunken 2').click();
    await button(page, 'Open now 1').click();
    await expect.poll(listed(page)).toEqual(['Always']);

    await button(page, 'Vouchers 0').click();
    await page.getByText('Nothing matches').waitFor();
    await button(page, 'Remove Restaurant').waitFor();
  });

  it('shows every chosen filter on a phone, and clears them all', async () => {
    const { page } = await browse('open=now&vouchers=yes&type=10&city=Tokyo&tag=none', PHONE);
    for (const name of ['Open now', 'Vouchers', 'Karaoke', 'Tokyo', 'none']) {
      const box = await button(page, `Remove ${name}`).boundingBox();
      expect(box.x + box.width).toBeLessThan(PHONE.viewport.width);
    }
    await button(page, 'Remove none').click();
    expect(page.url()).toMatch(/city=Tokyo$/);

    await button(page, 'Clear all').click();
    await page.getByRole('heading', { name: `${await countOf('')} shops` }).waitFor();
    expect(await field(page, 'Chosen filters').count()).toBe(0);
  });

  it('has its first card five Tabs in, and its chips under the arrow keys', async () => {
    const { page } = await browse();
    await button(page, /^Tokyo \d/).waitFor();
    await page.locator('.card').first().waitFor();
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
      return focused(page)();
    };
    expect(await press('Tab', 'Tab', 'Tab', 'ArrowRight', 'ArrowRight')).toMatch(/^Vouchers/);
    expect(await press('Tab', 'Tab')).toBe(await page.locator('.card').first().textContent());
  });

  it('shows new results beside an open shop on a tablet', async () => {
    const { page } = await browse('shop=1', { viewport: { width: 800, height: 900 } });
    await button(page, /^Tokyo \d/).click();
    const [first] = await idsOf('filter: { city: "Tokyo" }, orderBy: SCORE_DESC');
    await page.locator(`#card-${first}`).click();
    expect(page.url()).toContain(`shop=${first}&`);
  });

  it('searches as one types, and shows names and links for what they are', async () => {
    const shopId = await createShop({
      name: `Zanzibar ${TAG_NAME}`,
      location: { latitude: -6, longitude: 39 },
      phone: '+44 (20) 7946-0000 ext. 5; 020 7946 0001',
      website: 'https://www.example.com/',
    });
    await ask(
      'mutation ($input: CreateVoucherInput!) { createVoucher(input: $input) { __typename } }',
      { input: { shopId, title: '<script>Lunch</script>', price: '8.5', value: 10 } },
    );
    const { page, errors } = await browse();
    await field(page, 'Search').fill('zanzibar xylophones');
    await page.getByText('No shop has all of these words.').waitFor();
    await field(page, 'Search').clear();
    await field(page, 'Search').pressSequentially('zanzbar im');
    await page.getByText('No shop has all of these words.').waitFor({ state: 'detached' });
    await expect.poll(listed(page)).toEqual([`Zanzibar ${TAG_NAME}`]);
    await field(page, 'Map').getByRole('link', { name: TAG_NAME }).click();

    expect(await shopPage(page).locator('h2').textContent()).toBe(`Zanzibar ${TAG_NAME}`);
    expect(await shopPage(page).getByRole('listitem').allTextContents()).toEqual([
      '<script>Lunch</script>8.50 worth 10.00',
    ]);
    const links = () =>
      page.locator('dd a[href]').evaluateAll((all) => all.map((a) => a.getAttribute('href')));
    const phones = ['tel:+442079460000', 'tel:02079460001'];
    expect(await links()).toEqual([...phones, 'https://www.example.com/']);

    await sql(databaseUrl, 'UPDATE shops SET website = ? WHERE id = ?', ['javascript:1', shopId]);
    await ask(`mutation { invalidateShops(ids: [${shopId}]) }`);
    await expect.poll(links).toEqual(phones);
    expect(await page.locator('img[src=x]').count()).toBe(0);
    expect(errors).toEqual([]);
  });

  it("lists shops by distance from a link's point, a typed one or the visitor", async () => {
    await createShop({ name: 'Far Hut', location: { latitude: -75.1, longitude: 123 } });
    await createShop({ name: 'Near Hut', location: { latitude: -75.001, longitude: 123 } });
    const { page } = await browse('near=-75,123&radius=12345', {
      permissions: ['geolocation'],
      geolocation: { latitude: -75.1, longitude: 123 },
    });
    await expect.poll(listed(page)).toEqual(['Near Hut', 'Far Hut']);
    expect(await list(page).textContent()).toContain('111 m');
    expect(await field(page, 'Radius').locator(':checked').textContent()).toBe('Within 12.345 km');

    await button(page, 'Remove Nearby').click();
    await button(page, 'Near me').click();
    await expect.poll(listed(page)).toEqual(['Far Hut']);

    await field(page, 'Search').fill('-75, 123');
    await page.keyboard.press('Enter');
    await expect.poll(listed(page)).toEqual(['Near Hut']);
    await field(page, 'Search').fill('hut');
    await button(page, 'Vouchers 0').waitFor();
    await expect
      .poll(() => field(page, 'Order').locator(':checked').textContent())
      .toBe('Best match');
    await page.locator('ul[aria-busy=false]').waitFor();
    expect(await listed(page)()).toEqual(['Near Hut']);
  });

  it('moves the focus to an opened shop, and back on Escape', async () => {
    const { page } = await browse();
    const card = page.locator('.card').nth(2);
    await card.press('Enter');
    await page.locator('article:focus').waitFor();
    await page.keyboard.press('Tab');
    expect(await focused(page)()).toContain('Back to the list');

    await page.keyboard.press('Escape');
    await expect.poll(focused(page)).toBe(await card.textContent());
    expect(await shopPage(page).count()).toBe(0);
  });

  it('keeps its filters and scroll position on a phone, through every way back', async () => {
    const cheapest = await idsOf('orderBy: PRICE_ASC');
    const { page } = await browse('order=PRICE_ASC', PHONE);
    const card = page.locator(`#card-${cheapest[50]}`);
    await expect.poll(() => scrollTo(page, 4000).then(scrollTop(page))).toBe(4000);
    const expectSamePlace = async () => {
      await card.waitFor();
      await expect.poll(scrollTop(page)).toBe(4000);
      expect((await listedIds(page)()).slice(0, 60)).toEqual(cheapest.slice(0, 60));
    };

    await card.click();
    await button(page, 'Back to the list').click();
    await expectSamePlace();

    await card.click();
    await button(page, 'Shops near here').click();
    await expect.poll(async () => (await listedIds(page)())[0]).toBe(cheapest[50]);
    expect(await list(page).isVisible()).toBe(true);
    await page.goBack();
    await page.goBack();
    await expectSamePlace();

    await page.reload();
    await expectSamePlace();
    await button(page, /^Map$/).click();
    await field(page, 'Map').waitFor();
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  });
});

it.each([
  ['51.5,-0.12', 51.5, -0.12],
  ['51,-1', 51, -1],
  ['12,50', 12, 50],
  [' (51.5 -0.12) ', 51.5, -0.12],
  ['51,5; −0,12', 51.5, -0.12],
  ['51,5,0,12', 51.5, 0.12],
  ['３１.２，１２１.５', 31.2, 121.5],
  ['33.5° S, 70.5° W', -33.5, -70.5],
  ['W0.12 n51.5', 51.5, -0.12],
  ['51°30\'0"N 0°7\'12"W', 51.5, -0.12],
  ['51º 30′ N, 0º 7′ 12″ E', 51.5, 0.12],
])('takes %s for a point', (text, latitude, longitude) => {
  expect(parsePoint(text)).toEqual({
    latitude: expect.closeTo(latitude, 9),
    longitude: expect.closeTo(longitude, 9),
  });
});

it.each(['7 11', '24/7', '7-11', '1.5', '91, 0', '5 N 5 S', 'news 1, 2'])(
  'takes %s for words',
  (text) => {
    expect(parsePoint(text)).toBeUndefined();
  },
);

describe('the map', () => {
  const pin = (page: Page, name: string) => field(page, 'Map').getByRole('link', { name });
  const spot = (page: Page, name: string) => async () => {
    const { x, y } = await pin(page, name).boundingBox();
    return [x, y];
  };
  const near = (point: number[]) => point.map((at) => expect.closeTo(at, -1));

  it('is dragged by a marker, and keeps its position through a reload and Back', async () => {
    await createShop({
      name: 'Handle',
      city: 'Lyonesse',
      location: { latitude: 49, longitude: -7 },
    });
    await createShop({ name: 'Nowhere', city: 'Lyonesse' });
    const { page } = await browse('city=Lyonesse');
    await page.getByText('1 shop has no place on the map.').waitFor();
    await expect.poll(() => page.evaluate('history.state.zoom')).toBe(17);
    const [x, y] = await spot(page, 'Handle')();

    await page.mouse.move(x + 9, y + 9);
    await page.mouse.down();
    await page.mouse.move(x + 109, y + 59, { steps: 3 });
    // Leaflet moves on the next frame, and goes on sliding if it is let go at speed.
    await expect.poll(spot(page, 'Handle')).toEqual(near([x + 100, y + 50]));
    await page.waitForTimeout(100);
    await page.mouse.up();
    expect(page.url()).toMatch(/#city=Lyonesse$/);
    await expect.poll(() => page.evaluate('history.state.lng')).toBeLessThan(-7.0005);

    await page.reload();
    await expect.poll(spot(page, 'Handle')).toEqual(near([x + 100, y + 50]));
    await button(page, /^Tokyo \d/).click();
    await expect.poll(() => page.evaluate('history.state.lng')).toBeGreaterThan(100);
    await page.goBack();
    await expect.poll(listed(page)).toEqual(['Handle', 'Nowhere']);
    await expect.poll(spot(page, 'Handle')).toEqual(near([x + 100, y + 50]));
    await pin(page, 'Handle').click();
    await shopPage(page).getByRole('heading', { name: 'Handle' }).waitFor();
  });

  it("leaves a closed shop's street for a category that has no shop there", async () => {
    const at = (latitude: number) => ({ city: 'Mu', location: { latitude, longitude: -150 } });
    await createShop({ name: 'Diner', typeId: 1, ...at(0) });
    await createShop({ name: 'Oven', typeId: 3, ...at(1) });
    const { page } = await browse('city=Mu');
    await pin(page, 'Diner').click();
    await pin(page, 'Oven').waitFor({ state: 'detached' });
    await button(page, 'Back to the list').click();

    await button(page, 'Bakery 1').click();
    await pin(page, 'Oven').waitFor();
  });
});

it('has a live map that leads from clusters to a shop, with no tiles', async () => {
  const at = (longitude: number) => ({ city: 'Thule', location: { latitude: 60, longitude } });
  await createShop({ name: 'West', ...at(-30) });
  await createShop({ name: 'East', ...at(30) });
  const { page, errors } = await browse('city=Thule');
  const map = field(page, 'Map');
  await map.getByRole('link', { name: 'West' }).waitFor();
  await page.locator('.leaflet-outlines-pane path').waitFor();

  await createShop({ name: 'Upstairs', ...at(30) });
  // Shops at one point stay a cluster at any zoom, and the last click lists them.
  const cluster = map.getByRole('button', { name: '2 shops' });
  await expect
    .poll(() => cluster.click().then(listed(page)), { timeout: 20_000, interval: 400 })
    .toEqual(['East', 'Upstairs']);
  expect(errors).toEqual([]);
});

it("follows the system's theme until one is chosen, and remembers that", async () => {
  const { page } = await browse('', { colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  expect(await background()).toBe('rgb(30, 28, 26)');

  await button(page, 'Dark theme').click();
  await page.reload();
  expect(await background()).toBe('rgb(255, 255, 255)');
});

describe('the form', () => {
  it('reads prices as people type them, and another tab shows the result', async () => {
    const id = await createShop({ name: 'Tea Room', area: 'Soho', city: 'Avalon', score: 4 });
    const other = (await browse(`city=Avalon&shop=${id}`)).page;
    const { page, sent, save } = await startEditing(id);
    await expect.poll(listed(other)).toEqual(['Tea Room']);

    await field(page, 'Name').fill('Tea House');
    await field(page, 'Area').fill('');
    await field(page, 'Score').fill('.5');
    await field(page, 'Average price').fill('12,50');
    await field(page, 'Average price').hover();
    await page.mouse.wheel(0, 100);
    await save();

    await expect.poll(listed(other)).toEqual(['Tea House']);
    await shopPage(other).getByText('12.50').waitFor();
    expect(sent).toEqual([{ name: 'Tea House', area: null, avgPrice: '12.50', score: 0.5 }]);
  });

  it('explains each problem beside its field, in the words of the form', async () => {
    const { page, save } = await startEditing('2');
    await field(page, 'Average price').fill('1,250');
    await field(page, 'Token').fill('tøken”');
    await save();
    await expect
      .poll(problems(page))
      .toEqual([expect.stringContaining('12,50'), expect.stringMatching(/characters.*npm start/)]);

    await field(page, 'Average price').fill('1250');
    await field(page, 'Token').fill('wrong');
    expect(await problems(page)()).toEqual([]);
    await save();
    await expect.poll(problems(page)).toEqual([expect.stringMatching(/not valid.*npm start/)]);

    await field(page, 'Token').fill(server.token);
    await field(page, 'Opening hours').fill('x'.repeat(600));
    await field(page, 'Score').fill('7');
    await save();
    await expect
      .poll(problems(page))
      .toEqual([
        expect.stringMatching(/^Opening hours .*512/),
        expect.stringMatching(/^Score .*5/),
      ]);

    await field(page, 'Score').fill('-1');
    await save();
    await expect.poll(problems(page)).toEqual(['Write a score from 0 to 5, such as 4.5.']);

    await field(page, 'Score').fill('1');
    await field(page, 'Opening hours').fill('whenever we like');
    await save();
    await shopPage(page).getByText('These hours are not understood').waitFor();
  });

  it("overwrites someone else's edit only when told to", async () => {
    const id = await createShop({ name: 'Bakery', area: 'Soho' });
    const { page, sent } = await startEditing(id, PHONE);
    await field(page, 'Name').fill('Mine');
    await update(id, 'name: "Theirs", area: "Camden"');

    for (const _ of ['first', 'second']) {
      await field(page, 'Name').press('Enter');
      await expect.poll(focused(page)).toContain('Name is now “Theirs”');
      await page.keyboard.press('Enter');
    }
    const { y, height } = (await page.getByRole('alert').boundingBox()) ?? { y: -1, height: 0 };
    expect([y > 0, y + height <= PHONE.viewport.height]).toEqual([true, true]);
    expect(await stored(id, 'name')).toEqual({ name: 'Theirs' });

    await button(page, 'Overwrite with mine').click();
    await button(page, 'Edit').waitFor();
    expect(await stored(id, 'name area')).toEqual({ name: 'Mine', area: 'Camden' });
    expect(sent.at(-1)).toEqual({ name: 'Mine' });
  });

  it('follows the live shop in untouched fields and in its notice, and saves an old value', async () => {
    const id = await createShop({ name: 'Cumulative', address: '1 High St\nLondon' });
    const { page, save } = await startEditing(id);
    await field(page, 'Address').press('Control+End');
    await page.keyboard.type(' N1');
    await update(id, 'name: "Renamed", address: "First"');
    await expect.poll(() => field(page, 'Name').inputValue()).toBe('Renamed');
    await update(id, 'address: "Second"');
    await page.getByText('Address is now “Second”').waitFor();

    await field(page, 'Name').fill('Cumulative');
    await update(id, 'address: "1 High St\\nLondon"');
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await save();
    await button(page, 'Edit').waitFor();
    expect(await stored(id, 'name address')).toEqual({
      name: 'Cumulative',
      address: '1 High St\nLondon N1',
    });
  });

  it('shows a conflict for an old value, though it has not heard of the new one', async () => {
    const id = await createShop({ name: 'Cumulative' });
    const { page, save } = await startEditing(id);
    await page.route('**/graphql', (route) => route.continue({ url: `${server.url}/graphql` }));
    onTestFinished(() => network.restore());
    network.silence();
    await update(id, 'name: "Renamed"');

    await field(page, 'Name').fill('');
    await field(page, 'Name').fill('Cumulative');
    await save();
    await page.getByText('Name is now “Renamed”').waitFor();
    await button(page, 'Keep theirs').click();
    expect(await field(page, 'Name').inputValue()).toBe('Renamed');
  });

  it('reports a save that fails after its page was left, and keeps the text of a deleted shop', async () => {
    const id = await createShop({ name: 'Stall' });
    const { page, save } = await startEditing(id);
    const held = new Promise<Route>((resolve) => void page.route('**/graphql', resolve));
    await field(page, 'Name').fill('Market Stall');
    await save();
    await button(page, 'Back to the list').click();
    const headers = { 'access-control-allow-origin': '*', 'content-type': 'text/html' };
    await (await held).fulfill({ status: 502, headers, body: '<h1>Bad Gateway</h1>' });

    await page.getByRole('alert').getByText('Saving “Stall” did not succeed').waitFor();
    await page.getByRole('link', { name: 'Back to your changes' }).click();
    await shopPage(page).getByText('answered with status 502').waitFor();

    await ask(`mutation { deleteShop(id: ${id}) { deletedId } }`);
    await shopPage(page).getByText('This shop has been deleted').waitFor();
    expect(await field(page, 'Name').inputValue()).toBe('Market Stall');
  });

  it('gives up on a hung server or at a reload, and does not pretend to cancel', async () => {
    const { page, save } = await startEditing('3');
    await page.clock.install();
    await page.route('**/graphql', () => {});
    await field(page, 'Name').fill('Unanswered');
    await save();
    expect(await button(page, 'Cancel').isDisabled()).toBe(true);
    await page.clock.fastForward(15_000);
    await page.getByText(/did not answer in time.* may still be saved/).waitFor();

    await save();
    await button(page, 'Saving…').waitFor();
    await page.reload();
    await page.getByRole('alert').getByText('may still be saved').waitFor();
  });

  it('keeps what is typed through another shop, a slow save and a race', async () => {
    const id = await createShop({ name: 'Kiosk' });
    const { page, save } = await startEditing(id);
    await field(page, 'Name').fill('Corner Kiosk');
    await page.locator('.card').first().click();
    await button(page, 'Edit').waitFor();
    await page.goBack();
    expect(await field(page, 'Name').inputValue()).toBe('Corner Kiosk');

    let release = () => {};
    const gate = new Promise<void>((resolve) => (release = resolve));
    await page.route('**/graphql', (route) => gate.then(() => route.continue()));
    await save();
    await button(page, 'Saving…').waitFor();
    await field(page, 'Address').fill('2 New Road');
    await update(id, 'area: "Soho"');
    release();
    await shopPage(page).getByRole('heading', { name: 'Corner Kiosk' }).waitFor();
    await save();

    await button(page, 'Edit').waitFor();
    expect(await stored(id, 'name area address')).toEqual({
      name: 'Corner Kiosk',
      area: 'Soho',
      address: '2 New Road',
    });
  });
});

describe('in an outage', () => {
  it('says that it is loading, then why it cannot, and recovers by itself', async () => {
    onTestFinished(() => network.restore());
    network.silence();
    const { page } = await browse('shop=1');
    await shopPage(page).getByText('Loading…').waitFor();

    network.refuse();
    await shopPage(page).getByText('Is “npm start” running?').waitFor();
    expect(await status(page)()).toBe('Offline');

    await network.restore();
    await button(page, /^Restaurant \d/).waitFor();
    await button(page, 'Edit').waitFor();
    expect(await status(page)()).toBe('Live');
  });

  it("says what Offline means, and does not show the last search's results for a new one", async () => {
    const { page } = await browse();
    await page.locator('.card').first().waitFor();
    await page.locator('.cluster').first().waitFor();
    onTestFinished(() => network.restore());
    network.refuse();
    await page.getByText('The connection was lost, so this may be out of date.').waitFor();
    expect(await listed(page)()).toHaveLength(24);
    await page.getByRole('button', { name: 'Zoom out' }).click();
    await expect.poll(() => page.evaluate('history.state.zoom')).toBe(1);
    expect(await page.locator('.cluster').count()).toBeGreaterThan(0);

    await field(page, 'Search').fill('tea');
    await expect.poll(listed(page)).toEqual([]);
    await list(page).getByText('No answer from').waitFor();
    expect(await list(page).locator('h2').textContent()).toBe('Shops');
    await expect.poll(() => page.locator('.cluster').count()).toBe(0);
  });

  it('starts a refused subscription again on "Try again"', async () => {
    const { page } = await openPage();
    let refusing = true;
    await page.routeWebSocket(/graphql/, (browser) => {
      const upstream = browser.connectToServer();
      browser.onMessage((message) => {
        const { id, type } = JSON.parse(String(message));
        if (!refusing || type !== 'subscribe') return upstream.send(message);
        browser.send(JSON.stringify({ id, type: 'error', payload: [{ message: 'Too many.' }] }));
      });
    });
    await page.goto(`${vite.resolvedUrls?.local[0]}`);
    await list(page).getByText('Too many.').waitFor();
    await field(page, 'Map').getByText('Too many.').waitFor();

    refusing = false;
    await list(page).getByRole('button', { name: 'Try again' }).click();
    await button(page, /^Restaurant \d/).waitFor();
    await expect.poll(() => page.getByRole('alert').count()).toBe(0);
  });

  it('says "Stale" for as long as stale shops show, and recovers with MySQL', async () => {
    const { page } = await browse();
    await page.locator('.card').first().waitFor();
    const unread = await createShop({ name: 'Unread' });
    await ask('mutation { invalidateAll }');

    onTestFinished(() => mysql.restore());
    mysql.refuse();
    await expect.poll(status(page)).toBe('Stale');
    await page.getByText('The server cannot reach its database, so some').waitFor();
    await page.evaluate(`location.hash = 'shop=${unread}'`);
    await shopPage(page).getByRole('button', { name: 'Try again' }).waitFor();
    await page.keyboard.press('Escape');
    expect(await status(page)()).toBe('Stale');

    await page.goBack();
    await shopPage(page).getByRole('alert').waitFor();
    await mysql.restore();
    await shopPage(page).getByRole('heading', { name: 'Unread' }).waitFor();
    await expect.poll(status(page)).toBe('Live');
    expect(await page.getByRole('alert').count()).toBe(0);
  });
});
