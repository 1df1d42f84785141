/**
 * The triggers that invalidate, for any writer, what a mutation would: compare `invalidateShop`,
 * `invalidateShopTypes` and `invalidateVoucher`. Columns and tags are taken from where they are
 * declared, so a new field or filter needs no edit here.
 */
import { type Column, getTableColumns } from 'drizzle-orm';
import { type MysqlTriggers, mysqlTriggers, type TriggerTable } from '../../cache/index.ts';
import { OWN_CONNECTION, shopTypes, vouchers } from '../../db/index.ts';
import { TRIGGER_TAGS, VOUCHERS_TAG } from '../lists/tags.ts';
import { shopColumns } from '../shops/model.ts';

/** An UPDATE counts if it changes one of these columns, and then raises the version if there is one. */
function cached(
  columns: Readonly<Record<string, Column>>,
): Pick<TriggerTable, 'columns' | 'version' | 'updatedAt'> {
  return {
    columns: Object.values(columns).map(({ name }) => name),
    version: columns.version?.name,
    updatedAt: columns.updatedAt?.name,
  };
}

export const triggers: MysqlTriggers = mysqlTriggers(
  {
    shops: {
      ...cached(shopColumns),
      keys: { shop: 'id', 'shop-external-id': { key: 'external_id', when: ['id'] } },
      tags: TRIGGER_TAGS,
    },
    shop_types: { ...cached(getTableColumns(shopTypes)), caches: ['shop-types'] },
    vouchers: {
      ...cached(getTableColumns(vouchers)),
      keys: { voucher: 'id', 'shop-vouchers': 'shop_id' },
      tags: [VOUCHERS_TAG],
      cascades: { shop_id: 'shops.id' },
    },
  },
  { prefix: 'shopgraph', skipIfSet: OWN_CONNECTION },
);
