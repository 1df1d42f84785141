/** Makes up shops and vouchers. The same count gives the same ones. */
import type { shops, vouchers } from '../../db/index.ts';
import { EARTH_RADIUS_METERS, type Point, RADIANS_PER_DEGREE } from '../values/geography.ts';
import { CITIES, OPEN_HOURS, TAGS } from './vocabulary.ts';

type NewShop = typeof shops.$inferInsert;
type NewVoucher = typeof vouchers.$inferInsert;

export interface SamplePlan {
  readonly count: number;
  readonly firstId: number;
  /** The id of each of `TYPE_NAMES`. */
  readonly typeIds: readonly number[];
}

/** Cities grow with the count, so that a nearby search finds as many shops at any scale. */
const SHOPS_PER_SQUARE_KM = 25;
const MIN_CITY_RADIUS_METERS = 2_000;
const FEATURED_EVERY = 100;
const OPENED_FROM_MS = Date.UTC(2022, 0, 1);
const OPENED_OVER_MS = Date.UTC(2025, 0, 1) - OPENED_FROM_MS;

/** Numbers from 0 up to 1 that depend on the seed alone: a counter, put through a bit mixer. */
function randomNumbers(seed: number): () => number {
  let counter = Math.imul(seed, 64);
  return () => {
    let bits = ++counter;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** The `number`th shop of the plan, counted from 1. */
export function sampleShop(
  { count, firstId, typeIds }: SamplePlan,
  number: number,
): { shop: NewShop; vouchers: NewVoucher[] } {
  const random = randomNumbers(number);
  const below = (limit: number): number => Math.floor(random() * limit);
  const pick = <T>(choices: readonly T[]): T => choices[below(choices.length)] as T;
  const usually = <T>(value: T): T | null => (random() < 0.95 ? value : null);

  const id = firstId + number - 1;
  const { name: city, center, language, areas } = pick(CITIES);
  // Squaring makes the first types, such as restaurants, the commonest.
  const trade = Math.floor(random() ** 2 * typeIds.length);
  const sold = Math.floor(20_000 ** random()) - 1;
  const createdAt = new Date(
    OPENED_FROM_MS + Math.floor(((number - random()) / count) * OPENED_OVER_MS),
  );
  const shop = {
    id,
    externalId: `sample-${id}`,
    name: language.name(pick(language.words), language.trades[trade] as string),
    typeId: typeIds[trade],
    images: Array.from(
      { length: below(3) },
      (_, at) => `https://example.com/shops/${id}/${at + 1}.jpg`,
    ),
    area: pick(areas),
    address: language.address(pick(language.words), 1 + below(400)),
    ...pointAround(center, cityRadiusMeters(count) * Math.sqrt(random()), 2 * Math.PI * random()),
    avgPrice: usually(`${8 + below(20) * below(12)}.${pick(['00', '00', '50'])}`),
    sold,
    commentCount: below(sold / 4),
    score: usually((50 - below(13) - below(13)) / 10),
    openHours: pick(OPEN_HOURS),
    featured: number % FEATURED_EVERY === 0,
    createdAt,
    updatedAt: createdAt,
  };
  const itsVouchers = Array.from({ length: pick([0, 0, 0, 1, 1, 2]) }, () => {
    const value = pick([20, 50, 100, 200]);
    return {
      shopId: id,
      title: `${value} to spend`,
      subtitle: pick(['Any day', 'Monday to Friday', 'For new customers']),
      rules: 'One per visit. No change is given.',
      price: `${(value * pick([7, 8, 9])) / 10}.00`,
      value: `${value}.00`,
      active: random() < 0.9,
    };
  });
  const tags = Array.from({ length: below(3) }, () => pick(TAGS[trade] as readonly string[]));
  const details = {
    // Numbers from 555-0100 to 555-0199 are reserved for fiction.
    phone: usually(`+1 212 555 0${100 + below(100)}`),
    website: usually(`https://example.com/shops/${id}`),
    city,
    tags: [...new Set(tags)],
    attributes: random() < 0.3 ? [{ key: 'wifi', value: pick(['free', 'paid', 'no']) }] : [],
  };
  return { shop: { ...shop, ...details }, vouchers: itsVouchers };
}

function cityRadiusMeters(count: number): number {
  const squareKm = count / CITIES.length / SHOPS_PER_SQUARE_KM;
  return Math.max(MIN_CITY_RADIUS_METERS, 1_000 * Math.sqrt(squareKm / Math.PI));
}

function pointAround({ latitude, longitude }: Point, meters: number, bearing: number): Point {
  const degrees = meters / EARTH_RADIUS_METERS / RADIANS_PER_DEGREE;
  const eastward = (degrees * Math.sin(bearing)) / Math.cos(latitude * RADIANS_PER_DEGREE);
  return {
    latitude: Math.round((latitude + degrees * Math.cos(bearing)) * 1e6) / 1e6,
    longitude: Math.round((longitude + eastward) * 1e6) / 1e6,
  };
}
