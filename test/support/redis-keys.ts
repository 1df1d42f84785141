import { SHOP_SHAPE } from '../../src/catalog/shops/model.ts';
import { versionOf } from '../../src/catalog/store/cache-options.ts';

export function redisKeyOfShop(prefix: string, id: number): string {
  return `${prefix}shop@${versionOf(SHOP_SHAPE)}:${id}`;
}
