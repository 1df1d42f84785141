/**
 * Holds an import's records in a temporary table until all of them are known to be good. No other
 * connection sees that table, it locks nothing, and MySQL drops it when the connection ends.
 */
import type { Connection } from 'mysql2/promise';
import {
  DERIVED_COLUMNS,
  derivedValues,
  type ShopRow,
  shopColumns,
  WRITABLE_COLUMNS,
} from '../../catalog/index.ts';
import { shops, shopTypes } from '../../db/index.ts';
import type { Note } from '../notes.ts';
import type { ShopRecord } from '../records.ts';
import { columnsLike, select } from './sql.ts';

/**
 * What a record may change in the shop that it matches. The staged column `given` has bit n set if
 * the record has a value, or a null, for item n.
 */
export const CHANGEABLE = [
  ...WRITABLE_COLUMNS.filter((key) => key !== 'externalId' && key !== 'typeId'),
  ...(['type', 'region'] as const),
];

/** What a record without an external id is found by, and so does not change. */
const MATCHED_BY = new Set<string>(['name', 'latitude', 'longitude']);

/** A record without a value is staged with the column's default, which a new shop then gets. */
const STAGED = (Object.keys(shopColumns) as (keyof ShopRow)[]).map((key) => {
  const column = shopColumns[key];
  const fallback = WRITABLE_COLUMNS.includes(key) ? column.default : undefined;
  return { key, column, fallback, isJson: column.dataType === 'json' };
});
const SHOP_COLUMNS = [...STAGED.map(({ column }) => column), ...DERIVED_COLUMNS];

/** The columns that a repeat of a shop overwrites, in the order of `rowOf`. */
const REPLACED = [
  'line',
  'given',
  'type',
  'import_region',
  'only_if_stored',
  ...SHOP_COLUMNS.map((column) => column.name),
];

const ROWS_PER_INSERT = 2_000;

/** Locations count as the same to about 10 cm, since a spreadsheet drops the last digits. */
export const NAME_AND_LOCATION = digest(
  'name, CAST(latitude AS DECIMAL(9, 6)), CAST(longitude AS DECIMAL(9, 6))',
);

/** What else keeps two records without external ids apart. Only an export gives an `id`. */
const BRANCH = digest(
  'id, address, area, city, import_region, IF(address IS NULL AND latitude IS NULL, phone, NULL)',
);

function digest(columns: string): string {
  return `UNHEX(LEFT(SHA2(JSON_ARRAY(${columns}), 256), 32))`;
}

export class Stage {
  readonly #connection: Connection;
  #lastSeq = 0;
  #sending: Promise<unknown> = Promise.resolve();

  private constructor(connection: Connection) {
    this.#connection = connection;
  }

  static async create(connection: Connection): Promise<Stage> {
    await connection.query(`CREATE TEMPORARY TABLE import_shops (
      seq INT UNSIGNED PRIMARY KEY,
      first_line BIGINT UNSIGNED NOT NULL,
      line BIGINT UNSIGNED NOT NULL,
      given BIGINT UNSIGNED NOT NULL,
      repeats INT UNSIGNED NOT NULL DEFAULT 0,
      type ${shopTypes.name.getSQLType()},
      only_if_stored BOOLEAN NOT NULL,
      ${columnsLike([shops.importRegion, ...SHOP_COLUMNS])},
      fingerprint BINARY(16) AS (IF(external_id IS NULL, ${NAME_AND_LOCATION}, NULL)) STORED,
      branch BINARY(16) AS (IF(external_id IS NULL, ${BRANCH}, NULL)) STORED,
      UNIQUE (external_id),
      UNIQUE (fingerprint, branch)
    ) ENGINE = InnoDB`);
    return new Stage(connection);
  }

  /** Records are numbered from 1 to this, in the order in which they came. */
  get lastSeq(): number {
    return this.#lastSeq;
  }

  /** Resolves while the last statement is still running, so that the caller can keep reading. */
  async add(records: readonly ShopRecord[]): Promise<void> {
    for (let start = 0; start < records.length; start += ROWS_PER_INSERT) {
      const rows = records
        .slice(start, start + ROWS_PER_INSERT)
        .map((record) => rowOf(++this.#lastSeq, record));
      // A register may list a shop's closed predecessor after it, and that must not replace it.
      const statement = this.#connection.format(
        `INSERT INTO import_shops (seq, first_line, ${REPLACED.join(', ')}) VALUES ?
        ON DUPLICATE KEY UPDATE repeats = repeats + 1,
          ${REPLACED.map((name) => `${name} = IF(VALUES(only_if_stored), ${name}, VALUES(${name}))`).join(', ')}`,
        [rows],
      );
      await this.#sending;
      this.#sending = this.#connection.query(statement);
      // The next call, or `finish`, reports a failure.
      this.#sending.catch(() => {});
    }
  }

  /** Resolves to what the report says of repeated records. */
  async finish(): Promise<Note[]> {
    await this.#sending;
    const repeats = await select<{ first: number; last: number; total: string }>(
      this.#connection,
      `SELECT first_line AS first, line AS last, SUM(repeats) OVER () AS total
      FROM import_shops WHERE repeats > 0 ORDER BY seq LIMIT 10`,
    );
    const text = 'the same shop as another record: the last of each was used';
    const examples = new Map(
      repeats.map(({ first, last }) => [`replaced by line ${last}`, `line ${first}`]),
    );
    return repeats.slice(0, 1).map(({ first, total }) => ({
      text,
      count: Number(total),
      first: `line ${first}`,
      examples,
    }));
  }
}

function rowOf(seq: number, { line, values }: ShopRecord): unknown[] {
  const hasExternalId = values.externalId != null;
  let given = 0;
  for (const [bit, field] of CHANGEABLE.entries()) {
    const mayChange = values.onlyIfStored
      ? field === 'openHours'
      : hasExternalId || !MATCHED_BY.has(field);
    if (values[field] !== undefined && mayChange) given += 2 ** bit;
  }
  const { type, region, onlyIfStored = false } = values;
  const row: unknown[] = [seq, line, line, given, type, region, onlyIfStored];
  for (const { key, fallback, isJson } of STAGED) {
    const value = values[key] ?? fallback;
    row.push(isJson ? JSON.stringify(value) : value);
  }
  row.push(...derivedValues(values));
  return row;
}
