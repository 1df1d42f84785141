/** A mix that fills everything that a server keeps: the LRUs, the memo, documents, compiled code. */
import { CITIES } from '../../src/catalog/seed/vocabulary.ts';
import { body } from '../load/trace.ts';
import { type Random, zipf } from '../support/random.ts';
import { type Browsing, browse } from './pages.ts';
import { FIELDS, manyShops, oneShop, PAGE_SELECTION, someIds } from './requests.ts';

interface Known extends Browsing {
  readonly shops: number;
  popularId(random: Random): number;
}

interface Kind {
  readonly name: string;
  readonly percent: number;
  make(random: Random, known: Known): string;
}

function nearby(random: Random): string {
  const { latitude, longitude } = random.pick(CITIES).center;
  const offset = (): number => (random.fraction() - 0.5) / 5;
  return body(
    `query ($center: PointInput!) { nearbyShops(center: $center, radiusMeters: 1000) ${PAGE_SELECTION} }`,
    { center: { latitude: latitude + offset(), longitude: longitude + offset() } },
  );
}

export const MIX: readonly Kind[] = [
  { name: 'Zipf lookups', percent: 45, make: (random, known) => oneShop(known.popularId(random)) },
  { name: 'Zipf pages', percent: 25, make: (random, known) => known.read(random) },
  {
    name: 'batches of any 20 shops',
    percent: 15,
    make: (random, { shops }) => manyShops(someIds(random, 20, shops)),
  },
  {
    name: 'unknown ids',
    percent: 5,
    make: (random, { shops }) => oneShop(random.between(2 * shops, 2 ** 31 - 1)),
  },
  {
    name: 'documents with the id written in',
    percent: 5,
    make: (random, known) => body(`{ shop(id: ${known.popularId(random)}) { ${FIELDS} } }`),
  },
  { name: 'nearby searches', percent: 4, make: nearby },
  { name: 'writes', percent: 1, make: (random, known) => known.write(random) },
];

/** Gives the function that makes up one request. */
export async function everything(url: string, shops: number): Promise<(random: Random) => string> {
  const popularId = zipf(Array.from({ length: shops }, (_, at) => at + 1));
  const known = { ...(await browse(url)), shops, popularId };
  const kinds = MIX.flatMap((kind) => Array<Kind>(kind.percent).fill(kind));
  return (random) => random.pick(kinds).make(random, known);
}
