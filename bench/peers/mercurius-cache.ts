/**
 * Mercurius with JIT, whose instances share whole pages through Redis. A page holds its shops' types
 * and vouchers, so a hit is one GET. It refers to its shops, and to its list, its place or its
 * words. A mutation invalidates those references before it answers. It compresses nothing.
 *
 * With the argument `searches`, its writes also keep the search index.
 */
import Fastify from 'fastify';
import { Redis } from 'ioredis';
import mercurius from 'mercurius';
import mercuriusCache, { type MercuriusCacheOptions } from 'mercurius-cache';
import type { Point } from '../../src/catalog/index.ts';
import { ORDERINGS, type Order, SHOP_ORDERS } from '../../src/catalog/lists/orders.ts';
import type { ShopWrite } from '../support/shop-sql.ts';
import {
  type Page,
  type PageArguments,
  saveShop,
  selectFullShops,
  selectPage,
  typeDefs,
} from './pages.ts';
import { index, search } from './searches.ts';
import { TTL_MS } from './shops.ts';

/** A nearby search refers to the squares of this many degrees that its kilometre may reach. */
const SQUARE_DEGREES = 0.02;

const keepsIndex = process.argv[2] === 'searches';

interface Payload {
  readonly shop: { readonly typeId: number };
  readonly userErrors: readonly never[];
}

async function save(_: unknown, write: ShopWrite): Promise<Payload> {
  const shop = await saveShop(write);
  if (keepsIndex && (write.input.name || write.input.location)) await index(Number(shop.id));
  return { shop, userErrors: [] };
}

function squareOf({ latitude, longitude }: Point, north = 0, east = 0): string {
  const steps = [latitude / SQUARE_DEGREES + north, longitude / SQUARE_DEGREES + east];
  return `square:${steps.map(Math.floor)}`;
}

function squaresAround(center: Point): string[] {
  const squares = [-0.5, 0.5].flatMap((north) =>
    [-1, 0, 1].map((east) => squareOf(center, north, east)),
  );
  return [...new Set(squares)];
}

function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/\S+/g) ?? []).map((word) => `word:${word}`);
}

function listOf(order: Order, typeId: string | number = 'all'): string {
  return `list:${typeId}:${order}`;
}

/** Caches a page under its shops, and under what `more` gives for its arguments. */
function pagePolicy<Arguments>(more: (args: Arguments) => string[]): object {
  return {
    key: ({ arg }: { arg: Arguments }) => JSON.stringify(arg),
    references: ({ arg }: { arg: Arguments }, _key: string, { nodes }: Page) => [
      ...more(arg),
      ...nodes.map(({ id }) => `shop:${id}`),
    ],
  };
}

/** The shop, and the lists and searches that it may have moved in or joined. */
function invalidate(
  _: unknown,
  { id, input }: ShopWrite,
  _context: unknown,
  _info: unknown,
  { shop }: Payload,
): string[] {
  const orders = SHOP_ORDERS.filter((order) => !id || (ORDERINGS[order].field ?? '') in input);
  const lists = orders.flatMap((order) => [listOf(order), listOf(order, shop.typeId)]);
  const searches = [
    ...(input.location ? [squareOf(input.location)] : []),
    ...wordsOf(input.name ?? ''),
  ];
  return [...(id ? [`shop:${id}`] : []), ...(keepsIndex ? searches : lists)];
}

const options = {
  schema: typeDefs,
  resolvers: {
    Query: {
      shop: async (_: unknown, { id }: { id: string }) => (await selectFullShops([Number(id)]))[0],
      shops: (_: unknown, page: PageArguments) => selectPage(page),
      nearbyShops: (_: unknown, args: object) => search('nearbyShops', args),
      searchShops: (_: unknown, args: object) => search('searchShops', args),
    },
    Mutation: { createShop: save, updateShop: save },
  },
  jit: 1,
  compilerOptions: { disableLeafSerialization: true },
};
const client = new Redis(process.env.REDIS_URL as string, { enableAutoPipelining: true });
const caching: MercuriusCacheOptions = {
  ttl: TTL_MS / 1_000,
  storage: { type: 'redis', options: { client, invalidation: true } },
  policy: {
    Query: {
      shop: {
        key: ({ arg }: { arg: { id: string } }) => arg.id,
        references: ({ arg }: { arg: { id: string } }) => [`shop:${arg.id}`],
      },
      shops: pagePolicy((page: PageArguments) => [listOf(page.orderBy, page.filter?.typeId)]),
      nearbyShops: pagePolicy(({ center }: { center: Point }) => squaresAround(center)),
      searchShops: pagePolicy(({ text }: { text: string }) => wordsOf(text)),
    },
    Mutation: { createShop: { invalidate }, updateShop: { invalidate } },
  },
};

await Fastify()
  .register(mercurius, options)
  .register(mercuriusCache.default, caching)
  .listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
