/** The keys that operators name, such as `shop:7`. */
import type { Cache, Inspection } from '../../cache/index.ts';
import { badInput } from '../graphql/errors.ts';
import { parseCountKey, parseListKey } from '../lists/common.ts';
import { ALL_TYPES } from '../shop-types/caches.ts';
import type { Store } from '../store/store.ts';
import { parseId } from '../values/ids.ts';

const EXAMPLES =
  'shop:7, shop-external-id:A1, shop-vouchers:7, voucher:3, shop-types:all, ' +
  'shop-list:all:any:SOLD_DESC or shop-count:3:true';

interface Key {
  readonly cache: Cache<unknown, unknown>;
  readonly key: unknown;
}

export async function inspect(store: Store, name: string): Promise<Inspection<unknown>> {
  const { cache, key } = parseKey(store, name);
  return cache.inspect(key);
}

export async function invalidateKey(store: Store, name: string): Promise<void> {
  const { cache, key } = parseKey(store, name);
  await cache.invalidate([key]);
}

function parseKey({ caches }: Store, name: string): Key {
  const [, cacheName = '', text = ''] = /^([^:]+):(.+)$/s.exec(name) ?? [];
  function inCache<K, V>(
    cache: Cache<K, V>,
    parse: (text: string) => K | undefined,
  ): Key | undefined {
    const key = cache.name === cacheName ? parse(text) : undefined;
    return key === undefined ? undefined : { cache, key };
  }
  const found =
    inCache(caches.shops, parseId) ??
    inCache(caches.externalIds, String) ??
    inCache(caches.shopVouchers, parseId) ??
    inCache(caches.vouchers, parseId) ??
    inCache(caches.shopTypes, () => (text === ALL_TYPES ? text : undefined)) ??
    inCache(caches.lists, parseListKey) ??
    inCache(caches.counts, parseCountKey);
  if (!found) throw badInput(`That is not a key of the catalog. Keys look like ${EXAMPLES}.`);
  return found;
}
