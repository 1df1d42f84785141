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
import type { ShopRecord } from '../records.ts';
import { columnsLike, select, selectNumber } from './sql.ts';

/**
 * What a record may change in the shop that it matches. The staged column `given` has bit n set if
 * the record has a value, or a null, for item n.
 */
export const CHANGEABLE = WRITABLE_COLUMNS.filter((key) => key !== 'externalId').map((key) =>
  key === 'typeId' ? 'type' : key,
);

/** What a record without an external id is matched by, and so does not change. */
const MATCHED_BY = new Set<string>(['name', 'address', 'latitude', 'longitude']);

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
  'other_id',
  'other_address',
  ...SHOP_COLUMNS.map((column) => column.name),
];

const ROWS_PER_INSERT = 2_000;

/**
 * A digest of a row's name, address and location. Locations count as the same to about 10 cm, since
 * a spreadsheet drops the last digits of whatever it saves.
 */
export function nameAndPlace(address = 'address'): string {
  return digest(
    `JSON_ARRAY(name, ${address}, CAST(latitude AS DECIMAL(9, 6)), CAST(longitude AS DECIMAL(9, 6)))`,
  );
}

function digest(expression: string): string {
  return `UNHEX(LEFT(SHA2(${expression}, 256), 32))`;
}

export interface Repeats {
  /** How many records a later one replaced. */
  readonly count: number;
  readonly examples: readonly { readonly firstLine: number; readonly line: number }[];
}

export class Stage {
  readonly #connection: Connection;
  #lastSeq = 0;
  #sending: Promise<unknown> = Promise.resolve();

  private constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** `export_id` keeps two shops of an export apart when only their ids differ. */
  static async create(connection: Connection): Promise<Stage> {
    await connection.query(`CREATE TEMPORARY TABLE import_shops (
      seq INT UNSIGNED PRIMARY KEY,
      first_line BIGINT UNSIGNED NOT NULL,
      export_id BIGINT UNSIGNED NOT NULL,
      line BIGINT UNSIGNED NOT NULL,
      given BIGINT UNSIGNED NOT NULL,
      repeats INT UNSIGNED NOT NULL DEFAULT 0,
      type ${shopTypes.name.getSQLType()},
      other_id ${shops.externalId.getSQLType()},
      other_address ${shops.address.getSQLType()},
      ${columnsLike(SHOP_COLUMNS)},
      fingerprint BINARY(16) AS (
        IF(external_id IS NULL, ${nameAndPlace()}, ${digest("CONCAT('id', external_id)")})
      ) STORED,
      UNIQUE (fingerprint, export_id)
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
      const statement = this.#connection.format(
        `INSERT INTO import_shops (seq, first_line, export_id, ${REPLACED.join(', ')}) VALUES ?
        ON DUPLICATE KEY UPDATE repeats = repeats + 1,
          ${REPLACED.map((name) => `${name} = VALUES(${name})`).join(', ')}`,
        [rows],
      );
      await this.#sending;
      this.#sending = this.#connection.query(statement);
      // The next call, or `finish`, reports a failure.
      this.#sending.catch(() => {});
    }
  }

  async finish(): Promise<Repeats> {
    await this.#sending;
    const count = await selectNumber(this.#connection, 'SELECT SUM(repeats) FROM import_shops');
    if (count === 0) return { count, examples: [] };
    const examples = await select<Repeats['examples'][number]>(
      this.#connection,
      'SELECT first_line AS firstLine, line FROM import_shops WHERE repeats > 0 ORDER BY seq LIMIT 10',
    );
    return { count, examples };
  }
}

function rowOf(seq: number, { line, values }: ShopRecord): unknown[] {
  const hasExternalId = values.externalId != null;
  let given = 0;
  for (const [bit, field] of CHANGEABLE.entries()) {
    const isRewritten = field === 'address' && values.otherAddress !== undefined;
    const mayChange = hasExternalId || isRewritten || !MATCHED_BY.has(field);
    if (values[field] !== undefined && mayChange) given += 2 ** bit;
  }
  const row: unknown[] = [
    seq,
    line,
    hasExternalId ? 0 : (values.id ?? 0),
    line,
    given,
    values.type,
    values.otherId,
    values.otherAddress,
  ];
  for (const { key, fallback, isJson } of STAGED) {
    const value = values[key] ?? fallback;
    row.push(isJson ? JSON.stringify(value) : value);
  }
  row.push(...derivedValues(values));
  return row;
}
