/** Text and nearby searches for a peer: shopgraph's own search code, with no cache under it. */
import { deriveShops } from '../../src/catalog/derived/derive.ts';
import { ADMIN, type CatalogContext, openCatalog } from '../../src/catalog/index.ts';
import type { Connection } from '../../src/catalog/lists/connection.ts';
import { encodeCursor } from '../../src/catalog/lists/cursor.ts';
import { queries } from '../../src/catalog/search/resolvers.ts';
import { write } from '../../src/catalog/store/write.ts';
import { openDatabase } from '../../src/db/index.ts';
import { noCache } from './no-cache.ts';
import { type Page, selectFullShops } from './pages.ts';

const database = openDatabase({ url: process.env.DATABASE_URL as string });
const catalog = openCatalog({ database, cache: noCache });

const newContext = (): CatalogContext => catalog.context(noCache.scope(), () => ADMIN);

export async function search(field: 'searchShops' | 'nearbyShops', args: object): Promise<Page> {
  const connection: Connection = await queries[field](
    {},
    { first: 20, ...args } as never,
    newContext(),
  );
  const { order, ids, ranks, hasNextPage } = await connection.page();
  const [id, rank] = [ids.at(-1), ranks.at(-1) as number];
  const endCursor = id === undefined ? undefined : encodeCursor(order, { rank, id });
  return { nodes: await selectFullShops(ids), pageInfo: { hasNextPage, endCursor } };
}

/** Brings a shop into the search index. */
export function index(id: number): Promise<void> {
  return write(newContext().store, async ({ connection, commit }) => {
    await deriveShops(connection, [id], 'wait');
    await commit();
  });
}
