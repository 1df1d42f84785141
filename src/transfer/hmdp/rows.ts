/** The rows of hm-dianping's tables, in the catalog's terms and units. */
import { shopRules, shopTypeRules, voucherRules } from '../../catalog/index.ts';
import { checkHours } from '../interpret/hours.ts';
import { round } from '../interpret/numbers.ts';
import { readImages, tidy } from '../interpret/text.ts';
import type { Noter } from '../notes.ts';
import type { Problem, ShopValues, TypeRecord, VoucherRecord } from '../records.ts';

export type Row = Record<string, unknown> & { readonly id: number };

type Rule<T> = (value: T) => string | undefined;

/** Reads the columns of one row, and collects what is wrong with them. */
export class RowReader {
  readonly problems: Problem[] = [];
  readonly notes: Parameters<Noter>[] = [];
  readonly row: Row;
  readonly idPrefix: string;

  constructor(row: Row, idPrefix = '') {
    this.row = row;
    this.idPrefix = idPrefix;
    this.check('id', row.id, (id) =>
      Number.isSafeInteger(id) && id > 0 ? undefined : 'is not a usable id',
    );
  }

  check<T>(column: string, value: T, rule: Rule<T>): T {
    const reason = rule(value);
    if (reason) this.problems.push({ column, value: this.row[column], reason });
    return value;
  }

  text(column: string, rule: Rule<string>): string | null {
    const text = tidy(String(this.row[column] ?? ''));
    return text === '' ? null : this.check(column, text, rule);
  }

  requiredText(column: string, rule: Rule<string>): string {
    return this.check(column, tidy(String(this.row[column] ?? '')), rule);
  }

  number(column: string, rule: Rule<number>, divisor = 1): number | null {
    return this.row[column] == null
      ? null
      : this.check(column, Number(this.row[column]) / divisor, rule);
  }

  money(column: string, unit: 'yuan' | 'fen', rule: Rule<string>): string {
    const { text } = round(`${this.row[column] ?? 0}e${unit === 'fen' ? -2 : 0}`, 2);
    return this.check(column, text, rule);
  }

  /** Old servers allow zero dates, which are read as no date. */
  time(column: string): Date | null {
    const time = this.row[column];
    return time instanceof Date && time.getTime() > 0 ? time : null;
  }
}

/** The prefix keeps these apart from the ids of any file. */
function externalIdOf(shopId: unknown, { idPrefix }: RowReader): string {
  return `${idPrefix}hmdp:${shopId}`;
}

export function typeOf(reader: RowReader): TypeRecord {
  return {
    id: reader.row.id,
    name: reader.requiredText('name', shopTypeRules.name),
    icon: reader.text('icon', shopTypeRules.icon),
    sort: reader.number('sort', () => undefined) ?? 0,
  };
}

export function shopOf(reader: RowReader, typeNames: ReadonlyMap<unknown, string>): ShopValues {
  const { row, notes } = reader;
  const note: Noter = (...said) => void notes.push(said);
  const type = typeNames.get(row.type_id);
  if (type === undefined) note('a type_id that names no type: left out');
  const latitude = reader.number('y', shopRules.latitude);
  const longitude = reader.number('x', shopRules.longitude);
  const isNullIsland = latitude === 0 && longitude === 0;
  if (isNullIsland) note('a location of 0, 0, taken as no location');
  const openHours = reader.text('open_hours', shopRules.openHours);
  checkHours(openHours, note);
  const hasLocation = latitude !== null && longitude !== null && !isNullIsland;
  return {
    id: row.id,
    externalId: reader.check('id', externalIdOf(row.id, reader), shopRules.externalId),
    name: reader.requiredText('name', shopRules.name),
    type,
    images: reader.check('images', readImages(row.images ?? '', note) ?? [], shopRules.images),
    area: reader.text('area', shopRules.area),
    address: reader.text('address', shopRules.address),
    latitude: hasLocation ? latitude : undefined,
    longitude: hasLocation ? longitude : undefined,
    avgPrice: row.avg_price === null ? null : reader.money('avg_price', 'yuan', shopRules.avgPrice),
    sold: reader.number('sold', shopRules.sold),
    commentCount: reader.number('comments', shopRules.commentCount),
    score: reader.number('score', shopRules.score, 10),
    openHours,
    createdAt: reader.time('create_time'),
    updatedAt: reader.time('update_time'),
  };
}

const LISTED = 1;
const FLASH_SALE = 1;

export function voucherOf(reader: RowReader, shopIsImported: boolean): VoucherRecord {
  const { row } = reader;
  reader.check('shop_id', shopIsImported, (found) =>
    found ? undefined : 'names no shop that is imported',
  );
  // A voucher has no stock and no dates, so a flash sale would be on sale without limit.
  const isFlashSale = Number(row.type) === FLASH_SALE;
  if (isFlashSale) reader.notes.push(['a flash sale, copied as a voucher that is not active']);
  return {
    id: row.id,
    shopExternalId: externalIdOf(row.shop_id, reader),
    title: reader.requiredText('title', voucherRules.title),
    subtitle: reader.text('sub_title', voucherRules.subtitle),
    rules: reader.text('rules', voucherRules.rules),
    price: reader.money('pay_value', 'fen', voucherRules.price),
    value: reader.money('actual_value', 'fen', voucherRules.value),
    active: Number(row.status) === LISTED && !isFlashSale,
  };
}
