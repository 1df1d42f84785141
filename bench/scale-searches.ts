/** The text searches that `scale.ts` sends. Each looks for a shop, so popular words come up often. */
import { FACETS, PAGE, type ShopRow, type Workload } from './scale-workloads.ts';
import { Random } from './support/random.ts';
import { TYPINGS, type Typing } from './support/typing.ts';

const firstWord: Typing = (name) => name.split(' ')[0];
const firstLetters =
  (count: number): Typing =>
  (name) =>
    [...name].slice(0, count).join('');

function point({ latitude, longitude }: ShopRow, degrees = 0): string {
  return `{ latitude: ${Number(latitude) + degrees}, longitude: ${Number(longitude) + degrees} }`;
}

function search(name: string, typing: Typing, more = (_: ShopRow) => '', page = PAGE): Workload {
  return {
    name: `search: ${name}`,
    field(shop): string | undefined {
      const text = typing(shop.name, new Random(shop.id));
      return text && `searchShops(text: ${JSON.stringify(text)} ${more(shop)}) ${page}`;
    },
  };
}

export const SEARCHES: readonly Workload[] = [
  ...Object.entries(TYPINGS).map(([name, typing]) => search(name, typing)),
  search('one letter', firstLetters(1)),
  search('two letters', firstLetters(2)),
  search('one word', firstWord),
  search('a word that no shop has besides', (name) => `${name} qqxz`),
  search("a word of another shop's besides", (name) => `${name} bakery`),
  {
    name: 'search: one word and the area',
    field: ({ name, area }) => `searchShops(text: "${name.split(' ')[0]} ${area}") ${PAGE}`,
  },
  search('one word, near a point', firstWord, (shop) => `near: ${point(shop)}`),
  search('one word, of one type', firstWord, ({ typeId }) => `filter: { typeId: ${typeId} }`),
  search(
    'one word, in a viewport',
    firstWord,
    (shop) =>
      `filter: { within: { southWest: ${point(shop, -0.02)}, northEast: ${point(shop, 0.02)} } }`,
  ),
  search(
    'one word, open now, near a point',
    firstWord,
    (shop) => `near: ${point(shop)} filter: { openNow: true }`,
  ),
  search('one word, in a city', firstWord, ({ city }) => `filter: { city: "${city}" }`),
  { ...search('one word, with facets', firstWord, undefined, FACETS), scans: true },
  { ...search('one word, counted', firstWord, undefined, '{ totalCount }'), scans: true },
  { ...search('two letters, counted', firstLetters(2), undefined, '{ totalCount }'), scans: true },
  { ...search('one word, by price', firstWord, () => 'orderBy: PRICE_ASC'), scans: true },
];
