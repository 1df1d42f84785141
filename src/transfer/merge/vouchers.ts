/** Stages and merges vouchers. A voucher is matched by its shop and its title. */
import type { Connection } from 'mysql2/promise';
import { shops, vouchers } from '../../db/index.ts';
import type { VoucherRecord } from '../records.ts';
import type { Counts } from './shops.ts';
import { columnsLike, differs, execute, selectNumber } from './sql.ts';

const CHANGEABLE = [
  vouchers.subtitle,
  vouchers.rules,
  vouchers.price,
  vouchers.value,
  vouchers.active,
];
const NAMES = CHANGEABLE.map((column) => column.name);

export async function createVoucherTables(connection: Connection): Promise<void> {
  await connection.query(`
    CREATE TEMPORARY TABLE import_vouchers (
      id BIGINT UNSIGNED PRIMARY KEY, ${columnsLike([shops.externalId, vouchers.title, ...CHANGEABLE])}
    ) ENGINE = InnoDB;
    CREATE TEMPORARY TABLE import_voucher_matches (
      id BIGINT UNSIGNED PRIMARY KEY, shop_id BIGINT UNSIGNED, voucher_id BIGINT UNSIGNED
    ) ENGINE = InnoDB`);
}

export async function stageVouchers(
  connection: Connection,
  records: readonly VoucherRecord[],
): Promise<void> {
  if (records.length === 0) return;
  const rows = records.map((v) => [
    v.id,
    v.shopExternalId,
    v.title,
    v.subtitle,
    v.rules,
    v.price,
    v.value,
    v.active,
  ]);
  await execute(connection, 'INSERT INTO import_vouchers VALUES ?', [rows]);
}

/** Call it after the shops are merged. */
export async function mergeVouchers(
  connection: Connection,
  options: { keepIds: boolean; dryRun: boolean },
): Promise<Counts> {
  // A shop may have several vouchers with one title: the nth record takes the nth voucher.
  const total = await execute(
    connection,
    `INSERT INTO import_voucher_matches
    SELECT r.id, s.id, v.id
    FROM (
      SELECT id, external_id, title, ROW_NUMBER() OVER (PARTITION BY external_id, title ORDER BY id) AS place
      FROM import_vouchers
    ) r
    LEFT JOIN shops s ON s.external_id = r.external_id
    LEFT JOIN (
      SELECT id, shop_id, title, ROW_NUMBER() OVER (PARTITION BY shop_id, title ORDER BY id) AS place
      FROM vouchers
    ) v ON v.shop_id = s.id AND v.title = r.title AND v.place = r.place`,
  );
  const records = 'import_voucher_matches m JOIN import_vouchers r ON r.id = m.id';
  const matched = `${records} JOIN vouchers v ON v.id = m.voucher_id`;
  const isChanged = NAMES.map((name) => differs(`v.${name}`, `r.${name}`)).join(' OR ');
  const changed = await selectNumber(
    connection,
    `SELECT COUNT(*) FROM ${matched} WHERE ${isChanged}`,
  );
  const added = await selectNumber(
    connection,
    `SELECT COUNT(*) FROM ${records} WHERE m.voucher_id IS NULL`,
  );

  if (changed > 0 && !options.dryRun) {
    const assignments = NAMES.map((name) => `v.${name} = r.${name}`).join(', ');
    await execute(
      connection,
      `UPDATE ${matched} SET ${assignments}, v.version = v.version + 1 WHERE ${isChanged}`,
    );
  }
  if (added > 0 && !options.dryRun) {
    await execute(
      connection,
      `INSERT INTO vouchers (id, shop_id, title, ${NAMES.join(', ')})
      SELECT ${options.keepIds ? 'r.id' : 'NULL'}, m.shop_id, r.title, ${NAMES.map((name) => `r.${name}`).join(', ')}
      FROM ${records} WHERE m.voucher_id IS NULL AND m.shop_id IS NOT NULL ORDER BY r.id`,
    );
  }
  return { added, changed, unchanged: total - added - changed };
}
