/**
 * Mercurius with JIT, whose instances share whole pages through Redis. A page holds its shops' types
 * and vouchers, so a hit is one GET. It refers to its list and its shops, and a mutation invalidates
 * those references before it answers.
 */
import Fastify from 'fastify';
import { Redis } from 'ioredis';
import mercurius from 'mercurius';
import mercuriusCache, { type MercuriusCacheOptions } from 'mercurius-cache';
import { ORDERINGS, type Order, SHOP_ORDERS } from '../../src/catalog/lists/orders.ts';
import {
  type Page,
  type PageArguments,
  type ShopInput,
  saveShop,
  selectPage,
  typeDefs,
} from './pages.ts';
import { TTL_MS } from './shops.ts';

interface Write {
  readonly id?: string;
  readonly input: ShopInput;
}

interface Payload {
  readonly shop: { readonly typeId: number };
  readonly userErrors: readonly never[];
}

async function save(_: unknown, { id, input }: Write): Promise<Payload> {
  return { shop: await saveShop(input, id), userErrors: [] };
}

function listOf(order: Order, typeId: string | number = 'all'): string {
  return `list:${typeId}:${order}`;
}

function references({ arg }: { arg: PageArguments }, _key: string, { nodes }: Page): string[] {
  return [listOf(arg.orderBy, arg.filter?.typeId), ...nodes.map(({ id }) => `shop:${id}`)];
}

/** The shop, and the lists that it may have moved in or joined. */
function invalidate(
  _: unknown,
  { id, input }: Write,
  _context: unknown,
  _info: unknown,
  { shop }: Payload,
): string[] {
  const orders = SHOP_ORDERS.filter((order) => !id || (ORDERINGS[order].field ?? '') in input);
  const lists = orders.flatMap((order) => [listOf(order), listOf(order, shop.typeId)]);
  return id ? [`shop:${id}`, ...lists] : lists;
}

const options = {
  schema: typeDefs,
  resolvers: {
    Query: { shops: (_: unknown, page: PageArguments) => selectPage(page) },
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
    Query: { shops: { key: ({ arg }: { arg: object }) => JSON.stringify(arg), references } },
    Mutation: { createShop: { invalidate }, updateShop: { invalidate } },
  },
};

await Fastify()
  .register(mercurius, options)
  .register(mercuriusCache.default, caching)
  .listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
