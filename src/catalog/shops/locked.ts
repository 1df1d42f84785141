/** A shop under a write's lock, its update, and what is derived after that. */
import { DERIVE_STATE, shops } from '../../db/index.ts';
import { deriveShops } from '../derived/derive.ts';
import { DERIVED_COLUMNS, hoursAssignments } from '../derived/derivers.ts';
import type { Batch, Later, WritableModel } from '../store/batch.ts';
import { selectFrom } from '../store/model.ts';
import { changedFields } from '../values/input.ts';
import { nextVersions, type Versions } from './counters.ts';
import type { ShopField, ShopValues } from './fields.ts';
import { type Shop, shopColumns, shopModel, toColumns } from './model.ts';

export interface LockedShop extends Shop, Versions {
  /** What is derived from it is known to be current. */
  readonly isDerived: boolean;
  /** By MySQL's clock. */
  readonly readAt: string;
  /** Their fields hold stand-ins, so any value that is given for one is a change. */
  readonly oddColumns: readonly string[];
}

const columns = {
  ...shopColumns,
  editVersion: shops.editVersion,
  countVersion: shops.countVersion,
};

export const lockedShops: WritableModel<LockedShop> = {
  table: shops,
  columns,
  select: selectFrom(
    shops,
    [...Object.values(columns), ...DERIVED_COLUMNS, shops.deriveState],
    // Unlike `now()`, it is taken after any wait for the lock.
    'sysdate(3) as read_at',
  ),
  fromRow(row): LockedShop {
    const oddColumns: string[] = [];
    return Object.assign(
      shopModel.fromRow(row, ({ name }) => oddColumns.push(name)),
      {
        editVersion: row.edit_version as number,
        countVersion: row.count_version as number,
        isDerived: row.derive_state === DERIVE_STATE.current,
        oddColumns,
        readAt: `${String(row.read_at).replace(' ', 'T')}Z`,
      },
    );
  },
  toColumns: ({ isDerived: _, updatedAt, ...values }) => ({
    ...toColumns(values),
    updatedAt: updatedAt && new Date(updatedAt),
  }),
  async derive(connection, changes, rows): Promise<void> {
    const ids = rows
      .filter(({ after }) => after?.derive_state !== DERIVE_STATE.current)
      .map(({ before, after }) => (before ?? after)?.id as number);
    for (const change of await deriveShops(connection, ids, 'wait')) changes.row(change);
  },
};

/** Changes nothing, not even the version, if the shop has these values already. */
export function planUpdate(
  batch: Batch,
  shop: LockedShop,
  values: Partial<ShopValues>,
): Later<Shop> {
  const corrected = shop.oddColumns.filter((name) => values[name as ShopField] !== undefined);
  const changed = [...changedFields(shop, values), ...corrected];
  if (changed.length === 0) return () => shop;
  return batch.update(
    lockedShops,
    shop.id,
    { ...values, ...nextVersions(shop, changed), updatedAt: shop.readAt, isDerived: false },
    shop.isDerived ? hoursAssignments(shop, values) : undefined,
  );
}
