/** What a search finds in a small catalog, and in what order. */
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { readQuery } from '../../src/catalog/search/query.ts';
import { countTypos } from '../../src/catalog/search/typos.ts';
import { selectSimilarWords } from '../../src/catalog/search/vocabulary.ts';
import { codesOf, createFleet, createShop, type Fleet, type Instance } from '../support/catalog.ts';
import { find, SEARCH, search } from './helpers.ts';

let fleet: Fleet;
let instance: Instance;
let supermarket: string;

const at = (latitude: number) => ({ latitude, longitude: 0 });

beforeAll(async () => {
  fleet = await createFleet();
  instance = await fleet.start();
  const created = await instance.data(
    'mutation { createShopType(input: { name: "Supermarket" }) { shopType { id } } }',
  );
  supermarket = created.createShopType.shopType.id;
  const shops = [
    { name: 'Corner Store', area: 'Dia Quarter', sold: 9_000 },
    { name: 'Diamond Grill', sold: 5_000 },
    { name: 'Dia Market', sold: 100, avgPrice: '9' },
    { name: 'Maxi Dia', sold: 120, avgPrice: '5' },
    { name: 'Dia', typeId: supermarket },
    { name: 'Mercadona', typeId: supermarket, city: 'València' },
    { name: 'Ted Drewes Frozen Custard', tags: ['Ice Cream', 'Desserts'] },
    { name: 'Barbeque Nation', sold: 900 },
    { name: 'Barbecue Nation Annex' },
    { name: 'Coffee Day', sold: 50 },
    { name: 'Day Coffee' },
    { name: "Joe's Pizza" },
    { name: 'Pizza Hut', sold: 70 },
    { name: 'Super Wal-Mart' },
    { name: 'Big Starbucks' },
    { name: 'Gate 12345' },
    { name: '鼎泰豐_SOGO復興店' },
    { name: '星巴克-南京西門市' },
    { name: 'さくらベーカリー' },
    { name: 'ร้านก๋วยเตี๋ยวเรือ' },
    { name: 'Lidl North', location: at(10), sold: 1 },
    { name: 'Lidl South', location: at(-10), sold: 3 },
    { name: 'Lidl Online', sold: 2 },
  ];
  for (const shop of shops) await createShop(instance, shop);
});
afterAll(() => fleet.close());

it.each([
  ['custard ted', 'Ted Drewes Frozen Custard'],
  ['ted d', 'Ted Drewes Frozen Custard'],
  ['ice cream', 'Ted Drewes Frozen Custard'],
  ['frozen dess', 'Ted Drewes Frozen Custard'],
  ['supermarket valencia', 'Mercadona'],
  ['mercadona supermraket', 'Mercadona'],
  ['mercadonna', 'Mercadona'],
  ['emrcadoan', 'Mercadona'],
  ['merkad', 'Mercadona'],
  ['joes pizza', "Joe's Pizza"],
  ['joe pizza', "Joe's Pizza"],
  ['pizzahut', 'Pizza Hut'],
  ['piza hut', 'Pizza Hut'],
  ['walmart', 'Super Wal-Mart'],
  ['star-bucks', 'Big Starbucks'],
  ['鼎泰丰', '鼎泰豐_SOGO復興店'],
  ['丰', '鼎泰豐_SOGO復興店'],
  ['sogo 复兴', '鼎泰豐_SOGO復興店'],
  ['星巴克南京西', '星巴克-南京西門市'],
  ['ﾍﾞｰｶﾘｰ', 'さくらベーカリー'],
  ['ก๋วยเตี๋ยว', 'ร้านก๋วยเตี๋ยวเรือ'],
  ['-hut* +"pizza" %', 'Pizza Hut'],
])('finds by %j only %j', async (text, name) => {
  expect(await find(instance, text)).toEqual([name]);
});

it.each(['', '  ', '%', '_', "'\\", 'lidk', 'pyzzo', '12346', 'zzzzzz qqq'])(
  'finds nothing by %j',
  async (text) => {
    expect(await search(instance, text)).toMatchObject({ nodes: [], totalCount: 0 });
    expect(await find(instance, text, { orderBy: 'ID' })).toEqual([]);
  },
);

it('ranks the whole name, then words of the name by popularity, then other fields', async () => {
  expect(await find(instance, 'dia')).toEqual([
    'Dia',
    'Maxi Dia',
    'Dia Market',
    'Diamond Grill',
    '鼎泰豐_SOGO復興店', // The last character is "dian".
    'Corner Store',
  ]);
  expect(await find(instance, 'day coffee')).toEqual(['Day Coffee', 'Coffee Day']);
});

it('ranks exact matches before typos, however popular', async () => {
  expect(await find(instance, 'barbecue nation')).toEqual([
    'Barbecue Nation Annex',
    'Barbeque Nation',
  ]);
});

it('ranks equal matches by nearness, and shops without a location last', async () => {
  expect(await find(instance, 'lidl')).toEqual(['Lidl South', 'Lidl Online', 'Lidl North']);
  expect(await find(instance, 'lidl', { near: at(1) })).toEqual([
    'Lidl North',
    'Lidl South',
    'Lidl Online',
  ]);
});

it('gives the shops with the most words if none has all, the rarest word first', async () => {
  expect(await find(instance, 'frozen custard pizza')).toEqual(['Ted Drewes Frozen Custard']);
  expect(await find(instance, 'lidl pizza hut grill zzz')).toEqual(['Pizza Hut']);
  expect(await find(instance, 'pizza custard')).toEqual([
    'Ted Drewes Frozen Custard',
    'Pizza Hut',
    "Joe's Pizza",
  ]);
});

it('applies filters and orders to the matches', async () => {
  expect(await find(instance, 'dia', { filter: { typeId: supermarket } })).toEqual(['Dia']);
  expect(await find(instance, 'dia', { filter: { typeId: '999' } })).toEqual([]);
  expect(await find(instance, 'dia', { filter: { name: 'mond' } })).toEqual(['Diamond Grill']);
  expect(await find(instance, 'dia', { orderBy: 'PRICE_ASC', first: 2 })).toEqual([
    'Maxi Dia',
    'Dia Market',
  ]);
});

it('says when it has dropped words', async () => {
  for (const [text, isPartialMatch] of [
    ['pizza hut', false],
    ['the pizza hat', false],
    ['pizza hut grill', true],
    ['pizza hut zzzzz', true],
    ['zzzzz qqqqq', false],
  ] as const) {
    expect(await search(instance, text), text).toMatchObject({ isPartialMatch });
  }
});

it('lets a filter or a viewport only narrow what the text matches', async () => {
  // "Lidl North" is in the viewport and has one of the words, but "Lidl South" has both.
  const within = { southWest: at(5), northEast: at(15) };
  for (const orderBy of [undefined, 'ID']) {
    const found = await search(instance, 'lidl south', { filter: { within }, orderBy });
    expect(found).toMatchObject({ nodes: [], totalCount: 0, isPartialMatch: false });
  }
  const clusters = await instance.data(
    'query ($within: BoundsInput!) { shopClusters(within: $within, text: "lidl south") { count } }',
    { within },
  );
  expect(clusters).toEqual({ shopClusters: [] });
});

it('finds nearby shops by a text, the nearest first', async () => {
  await createShop(instance, { name: 'Aldi Far', location: at(10.02), sold: 100 });
  await createShop(instance, { name: 'Aldi Close', location: at(10.01) });
  const nearby = async (text: string) => {
    const { nearbyShops } = await instance.data(
      `query ($center: PointInput!, $text: String) {
        nearbyShops(center: $center, text: $text) { nodes { name } totalCount isPartialMatch }
      }`,
      { center: at(10), text },
    );
    const { nodes, totalCount, isPartialMatch } = nearbyShops;
    return [nodes.map(({ name }: { name: string }) => name).join(), totalCount, isPartialMatch];
  };
  expect(await nearby('aldi')).toEqual(['Aldi Close,Aldi Far', 2, false]);
  expect(await nearby('aldi zzzzz')).toEqual(['Aldi Close,Aldi Far', 2, true]);
  expect(await nearby(' ')).toEqual(['Lidl North,Aldi Close,Aldi Far', 3, false]);
});

it('sends no SQL for a search that was made before, however it is spelt', async () => {
  await search(instance, 'Frozen Custard');
  const { scope } = await instance.ask(SEARCH, { text: ' frózen  CUSTARD' });
  expect(scope.tier).toBe('lru');
});

it('names the argument that is wrong', async () => {
  const long = await instance.ask(SEARCH, { text: 'x'.repeat(256) });
  expect(codesOf(long)).toEqual(['BAD_USER_INPUT']);
  expect(long.errors?.[0]?.message).toBe('text must be at most 255 characters, but has 256.');
  const far = await instance.ask(SEARCH, { text: 'x', near: at(91) });
  expect(far.errors?.[0]?.message).toMatch(/^near.latitude must be/);
});

it('finds in its indexes every word that is within the typos allowed', async () => {
  const words = ['wxyz', 'abcde', 'abcdefg', 'abcdefgh', 'abcdefghi', 'aabbaabbaa', 'αβγδεζηθι'];
  await createShop(instance, { name: words.join(' ') });
  const edit = fc.tuple(
    fc.nat(3),
    fc.constantFrom(0, 1, 2, 4, -3, -2, -1),
    fc.constantFrom(...'aq'),
  );
  let withinReach = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...words),
      fc.array(edit, { minLength: 1, maxLength: 2 }),
      async (word, edits) => {
        const letters = [...word];
        for (const [kind, index, letter] of edits) {
          if (kind < 3) letters.splice(index, Number(kind > 0), ...(kind < 2 ? [letter] : []));
          else letters.splice(index, 2, ...letters.slice(index).slice(0, 2).reverse());
        }
        const typed = letters.join('');
        fc.pre(countTypos(typed, word) !== undefined);
        withinReach++;
        const similar = await instance.database.read((db) =>
          selectSimilarWords(db, readQuery(typed).words),
        );
        expect(similar).toContain(word);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
  expect(withinReach).toBe(500);
});
