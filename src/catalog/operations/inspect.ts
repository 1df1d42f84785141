import type { Inspection } from '../../cache/index.ts';
import { badInput } from '../graphql/errors.ts';
import { parseCountKey, parseListKey } from '../lists/common.ts';
import { ALL_TYPES } from '../shop-types/caches.ts';
import type { Caches, Store } from '../store/store.ts';
import { parseId } from '../values/ids.ts';

const EXAMPLES =
  'shop:7, shop-external-id:A1, shop-vouchers:7, voucher:3, shop-types:all, ' +
  'shop-list:all:any:SOLD_DESC or shop-count:3:true';

export async function inspect({ caches }: Store, name: string): Promise<Inspection<unknown>> {
  const [, cacheName = '', key = ''] = /^([^:]+):(.+)$/s.exec(name) ?? [];
  const inspection = inspectKey(caches, cacheName, key);
  if (!inspection) throw badInput(`That is not a key of the catalog. Keys look like ${EXAMPLES}.`);
  return inspection;
}

function inspectKey(
  caches: Caches,
  cacheName: string,
  key: string,
): Promise<Inspection<unknown>> | undefined {
  function inCache<K>(
    cache: { name: string; inspect(key: K): Promise<Inspection<unknown>> },
    parse: (key: string) => K | undefined,
  ): Promise<Inspection<unknown>> | undefined {
    const parsed = cache.name === cacheName ? parse(key) : undefined;
    return parsed === undefined ? undefined : cache.inspect(parsed);
  }
  return (
    inCache(caches.shops, parseId) ??
    inCache(caches.externalIds, String) ??
    inCache(caches.shopVouchers, parseId) ??
    inCache(caches.vouchers, parseId) ??
    inCache(caches.shopTypes, (text) => (text === ALL_TYPES ? text : undefined)) ??
    inCache(caches.lists, parseListKey) ??
    inCache(caches.counts, parseCountKey)
  );
}
