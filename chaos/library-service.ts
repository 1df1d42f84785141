/** Answers the operations of client.ts by their names, in the shapes that the GraphQL server gives. */
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Cache, CacheClient, ReadScope, Strategy } from '../src/cache/index.ts';
import type { ShopOperation } from './client.ts';
import type { SeenShop } from './trace.ts';

interface Variables {
  id: number;
  ids: number[];
  filter: { typeId?: number };
  first: number;
  input: { name?: string; phone: string; typeId?: number; sold?: number };
}

const STRATEGIES: readonly Strategy[] = ['pass-through', 'mutex', 'logical', 'pinned', 'auto'];

export const SHOP_CACHE = {
  name: 'shop',
  strategy: (id: number): Strategy => STRATEGIES[id % STRATEGIES.length] as Strategy,
  ttlMs: 3_000,
};

export async function pageOf(
  ids: readonly number[],
  first: number,
  shops: Cache<number, SeenShop>,
  scope: ReadScope,
): Promise<object> {
  const found = await shops.getMany(ids.slice(0, first), scope);
  return {
    totalCount: ids.length,
    pageInfo: { hasNextPage: ids.length > first },
    nodes: found.filter((shop) => shop !== null),
  };
}

export function serve(
  cache: CacheClient,
  handlers: Record<ShopOperation, (variables: Variables, scope: ReadScope) => Promise<unknown>>,
): void {
  createServer(async (request, response) => {
    if (request.url === '/readyz') return void response.end();
    const scope = cache.scope();
    let body: object;
    try {
      const sent = (await json(request)) as { operationName: ShopOperation; variables: Variables };
      const result = await handlers[sent.operationName](sent.variables, scope);
      body = { data: { result }, extensions: { stale: scope.stale } };
    } catch (error) {
      const { message, code } = Object(error);
      body = { errors: [{ message, extensions: { code } }] };
    }
    response.setHeader('cache-status', `library; detail=${scope.tier}`).end(JSON.stringify(body));
  }).listen(Number(process.env.PORT), '127.0.0.1');
}
