/**
 * Holds an import's records in a temporary table until all of them are known to be good. Nobody
 * else sees that table, it locks nothing, and it goes with the connection however that ends.
 */
import type { Connection } from 'mysql2/promise';
import { shops, shopTypes } from '../../db/index.ts';
import type { ShopRecord, ShopValues } from '../records.ts';
import { columnsLike, select, selectNumber } from './sql.ts';

/** The fields that a record may change in a shop that it matches. Bit n of `given` is field n. */
export const CHANGEABLE = [
  'name',
  'type',
  'images',
  'area',
  'address',
  'latitude',
  'longitude',
  'avgPrice',
  'sold',
  'commentCount',
  'score',
  'openHours',
  'featured',
] as const satisfies (keyof ShopValues)[];

/** What a record without an external id is matched by, and so never changes. */
const MATCHED_BY = new Set<string>(['name', 'address', 'latitude', 'longitude']);

/** In the order of `rowOf`. */
const SHOP_COLUMNS = [
  shops.externalId,
  shops.name,
  shops.images,
  shops.area,
  shops.address,
  shops.latitude,
  shops.longitude,
  shops.avgPrice,
  shops.sold,
  shops.commentCount,
  shops.score,
  shops.openHours,
  shops.featured,
  shops.id,
  shops.typeId,
  shops.version,
  shops.createdAt,
  shops.updatedAt,
];
const REPLACED = ['line', 'given', 'type', ...SHOP_COLUMNS.map((column) => column.name)];

const ROWS_PER_INSERT = 2_000;

/**
 * A digest of a row's name, address and location. Locations count as the same to about 10 cm, since
 * a spreadsheet drops the last digits of whatever it saves.
 */
export const LIKENESS = digest(
  'JSON_ARRAY(name, address, CAST(latitude AS DECIMAL(9, 6)), CAST(longitude AS DECIMAL(9, 6)))',
);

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

  /** `twin` keeps apart an export's shops that differ in nothing but their ids. */
  static async create(connection: Connection): Promise<Stage> {
    await connection.query(`CREATE TEMPORARY TABLE import_shops (
      seq INT UNSIGNED PRIMARY KEY,
      first_line BIGINT UNSIGNED NOT NULL,
      twin BIGINT UNSIGNED NOT NULL,
      line BIGINT UNSIGNED NOT NULL,
      given SMALLINT UNSIGNED NOT NULL,
      repeats INT UNSIGNED NOT NULL DEFAULT 0,
      type ${shopTypes.name.getSQLType()},
      ${columnsLike(SHOP_COLUMNS)},
      fingerprint BINARY(16) AS (
        IF(external_id IS NULL, ${LIKENESS}, ${digest("CONCAT('id', external_id)")})
      ) STORED,
      UNIQUE (fingerprint, twin)
    ) ENGINE = InnoDB`);
    return new Stage(connection);
  }

  /** Records are numbered from 1 to this, in the order in which they came. */
  get lastSeq(): number {
    return this.#lastSeq;
  }

  /** Resolves while the last statement is still running, so that the caller can read on. */
  async add(records: readonly ShopRecord[]): Promise<void> {
    for (let start = 0; start < records.length; start += ROWS_PER_INSERT) {
      const rows = records
        .slice(start, start + ROWS_PER_INSERT)
        .map((record) => rowOf(++this.#lastSeq, record));
      const statement = this.#connection.format(
        `INSERT INTO import_shops (seq, first_line, twin, ${REPLACED.join(', ')}) VALUES ?
        ON DUPLICATE KEY UPDATE repeats = repeats + 1,
          ${REPLACED.map((name) => `${name} = VALUES(${name})`).join(', ')}`,
        [rows],
      );
      await this.#sending;
      this.#sending = this.#connection.query(statement);
      // The next call, or `finish`, reports it.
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
    if (values[field] !== undefined && (hasExternalId || !MATCHED_BY.has(field))) given |= 1 << bit;
  }
  return [
    seq,
    line,
    hasExternalId ? 0 : (values.id ?? 0),
    line,
    given,
    values.type,
    values.externalId,
    values.name,
    JSON.stringify(values.images ?? []),
    values.area,
    values.address,
    values.latitude,
    values.longitude,
    values.avgPrice,
    values.sold ?? 0,
    values.commentCount ?? 0,
    values.score,
    values.openHours,
    values.featured ?? false,
    values.id,
    values.typeId,
    values.version,
    values.createdAt,
    values.updatedAt,
  ];
}
