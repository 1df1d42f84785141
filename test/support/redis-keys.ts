import { versionOf } from '../../src/catalog/cache-options.ts';
import { SHOP_SHAPE } from '../../src/catalog/shops/model.ts';

export function redisKeyOfShop(prefix: string, id: number): string {
  return `${prefix}shop@${versionOf(SHOP_SHAPE)}+:${id}`;
}
