/** Copies the shops, types and vouchers of a hm-dianping database. */
import type { Connection } from 'mysql2/promise';
import { type Database, openDatabase } from '../../db/index.ts';
import { TransferError } from '../errors.ts';
import { type ImportOptions, type ImportSummary, Intake } from '../intake.ts';
import type { Services } from '../job.ts';
import { type Extras, stageAndMerge } from '../merge/index.ts';
import { select, selectNumber } from '../merge/sql.ts';
import type { Stage } from '../merge/stage.ts';
import { createVoucherTables, stageVouchers } from '../merge/vouchers.ts';
import type { TypeRecord } from '../records.ts';
import { Rejects } from '../write/rejects.ts';
import { type Row, RowReader, shopOf, typeOf, voucherOf } from './rows.ts';

/** Columns are named, so that a database of another shape fails rather than gives empty fields. */
const COLUMNS = {
  tb_shop_type: 'id, name, icon, sort',
  tb_shop: `id, name, type_id, images, area, address, x, y, avg_price, sold, comments, score,
    open_hours, create_time, update_time`,
  tb_voucher: `id, shop_id, title, sub_title, rules, pay_value, actual_value, type, status,
    EXISTS (SELECT 1 FROM tb_shop WHERE tb_shop.id = tb_voucher.shop_id) AS shop_exists`,
};
type Table = keyof typeof COLUMNS;

const PAGE_SIZE = 1_000;

export async function importHmdp(
  services: Services,
  url: string,
  options: ImportOptions = {},
): Promise<ImportSummary> {
  const source = openSource(url);
  const intake = new Intake(options, new Rejects(options.rejects ?? 'hmdp.rejects.jsonl'));
  try {
    const merged = await stageAndMerge(services, options, async (stage, catalog) => {
      let connected = false;
      const extras = await source
        .session(({ connection }) => {
          connected = true;
          return copy(connection, { stage, catalog, intake }, options);
        }, options.signal)
        .catch((error: unknown) => {
          throw connected ? error : sourceError(error);
        });
      await intake.finish();
      return extras;
    });
    return intake.summary(merged, true);
  } finally {
    await Promise.all([source.close(), intake.discard()]);
  }
}

/** hm-dianping's own settings give the URL with `jdbc:` before it. */
function openSource(url: string): Database {
  try {
    return openDatabase({ url: url.replace(/^jdbc:/, '') });
  } catch (error) {
    throw new TransferError((error as Error).message.replace('DATABASE_URL', '--hmdp'));
  }
}

function sourceError(error: unknown): never {
  throw new TransferError(`Cannot read the hm-dianping database. ${(error as Error).message}`);
}

async function copy(
  source: Connection,
  { stage, catalog, intake }: { stage: Stage; catalog: Connection; intake: Intake },
  options: ImportOptions,
): Promise<Extras> {
  await source
    .query(
      'SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY',
    )
    .catch(sourceError);
  const counts = Object.keys(COLUMNS).map((table) => `(SELECT COUNT(*) FROM ${table})`);
  const total = await selectNumber(source, `SELECT ${counts.join(' + ')}`).catch(sourceError);
  let done = 0;

  /** Yields the good rows of a table, converted, a page at a time. */
  async function* pagesOf<T>(table: Table, convert: (reader: RowReader) => T): AsyncGenerator<T[]> {
    for (let offset: unknown = -1; ; ) {
      const page = `SELECT ${COLUMNS[table]} FROM ${table} WHERE id > ? ORDER BY id LIMIT ${PAGE_SIZE}`;
      const rows: Row[] = await select<Row>(source, page, [offset]).catch(sourceError);
      yield rows.flatMap((row) => {
        const reader = new RowReader(row, options.idPrefix);
        const record = convert(reader);
        const place = `${table} ${row.id}`;
        if (reader.problems.length > 0) {
          intake.reject(place, row, reader.problems);
          return [];
        }
        for (const [text, example] of reader.notes) intake.notes.add(text, place, example);
        return [record];
      });
      await intake.endBatch();
      done += rows.length;
      options.onProgress?.('reading', done / Math.max(total, 1));
      if (rows.length < PAGE_SIZE) return;
      offset = rows.at(-1)?.id;
    }
  }

  const types: TypeRecord[] = [];
  for await (const page of pagesOf('tb_shop_type', typeOf)) types.push(...page);
  const typeNames = new Map(types.map(({ id, name }) => [id, name]));

  const rejectedShops = new Set<unknown>();
  const shops = pagesOf('tb_shop', (reader) => {
    const values = shopOf(reader, typeNames);
    if (reader.problems.length > 0) rejectedShops.add(reader.row.id);
    return { line: reader.row.id, values };
  });
  for await (const page of shops) await stage.add(page);

  await createVoucherTables(catalog);
  const vouchers = pagesOf('tb_voucher', (reader) =>
    voucherOf(reader, Boolean(reader.row.shop_exists) && !rejectedShops.has(reader.row.shop_id)),
  );
  for await (const page of vouchers) await stageVouchers(catalog, page);
  return { types, hasVouchers: true };
}
