/** Seeded schemas, queries and writes. Values come from small sets, so that conditions often meet. */
import type { Random } from '../../chaos/random.ts';

export interface Sql {
  readonly text: string;
  readonly values: unknown[];
}

const TABLES = ['a', 'b', 'c'];
const ROWS = 8;
/** Stands on both sides of a value that may be sent as a parameter. */
const MARK = '\0';

const TEXTS = ['x', 'X', 'x ', 'y', 'é', 'e', '1', '1x', "o'k", 'a\\b'];
const HOURS = ['01 00', '01 12', '01 21', '02 03', '09 00', '09 20', '20 00'];
const VALUES: Record<string, unknown[]> = {
  id: Array.from({ length: ROWS }, (_, i) => i + 1),
  parent: [1, 2, 3, 4, null],
  n: [-1, 0, 1, 2, 3, 4, null],
  m: [0, 1, 2, 3, 4, 5],
  price: [0.5, 1, 1.1, 2.5, 3],
  word: [...TEXTS, null],
  label: TEXTS,
  moment: HOURS.map((hour) => `2020-01-${hour}:00:00`),
  twice: [0, 2, 4, 6],
};
const COLUMNS = Object.keys(VALUES);
const WRITABLE = COLUMNS.filter((column) => column !== 'twice');
const NUMBERS = ['id', 'parent', 'n', 'm', 'twice'];

export class RandomSql {
  readonly #random: Random;
  readonly #isMysql: boolean;

  constructor(random: Random, isMysql: boolean) {
    this.#random = random;
    this.#isMysql = isMysql;
  }

  /** Each table's `parent` refers to the table before it. */
  schema(): string {
    const text = () =>
      this.#isMysql
        ? `varchar(9) COLLATE ${this.#pick('utf8mb4_bin', 'utf8mb4_general_ci', 'utf8mb4_unicode_520_ci')}`
        : this.#pick('text', 'varchar(9)', 'char(9)');
    const action = () => this.#pick('CASCADE', 'SET NULL');
    return TABLES.flatMap((table, i) => [
      `CREATE TABLE ${table} (id int PRIMARY KEY, parent int, n ${this.#pick('int', 'bigint')}, m int NOT NULL,
        price ${this.#pick('decimal(5, 2)', 'double precision', 'float(20)')}, word ${text()}, label ${text()},
        moment ${this.#isMysql ? this.#pick('datetime', 'date', 'timestamp NULL') : this.#pick('timestamp', 'date', 'timestamptz')},
        twice int GENERATED ALWAYS AS (m * 2) ${this.#isMysql ? this.#pick('STORED', 'VIRTUAL') : 'STORED'}
        ${i > 0 ? `, FOREIGN KEY (parent) REFERENCES ${TABLES[i - 1]} (id) ON DELETE ${action()} ON UPDATE ${action()}` : ''})`,
      ...this.#random
        .shuffled(['n', 'm', 'word', 'label', 'moment'])
        .slice(0, 3)
        .map((column) => `CREATE INDEX ${table}_${column} ON ${table} (${column})`),
      ...VALUES.id.slice(0, 6).map((id) => this.#finish(this.#insert(table, id), 0).text),
    ]).join(';\n');
  }

  write(): Sql {
    const table = this.#pick(...TABLES);
    const where = () => (this.#chance(80) ? `id = ${this.#value('id')}` : this.#test(''));
    const update = () => {
      const column = this.#pick(...WRITABLE, 'n', 'm', 'm');
      return `UPDATE ${table} SET ${column} = ${this.#value(column)} WHERE ${where()}`;
    };
    const insert = () => this.#insert(table, this.#pick(...VALUES.id));
    const remove = () => `DELETE FROM ${table} WHERE id = ${this.#value('id')}`;
    return this.#finish(
      this.#pick(update, update, update, update, insert, insert, insert, remove)(),
    );
  }

  /** A query with ORDER BY has a total order. */
  query(): Sql {
    const [t, u] = [this.#pick(...TABLES), this.#pick(...TABLES)];
    const [x, y, k] = [this.#pick(...COLUMNS), this.#pick(...COLUMNS), this.#pick(...NUMBERS)];
    const sorted = this.#pick('n', 'm', 'm', 'price', 'moment', 'id');
    const direction = this.#pick('', 'DESC');
    const limit = `LIMIT ${MARK}${this.#pick(1, 2, 3, 7)}${MARK} ${this.#pick('', '', 'OFFSET 1')}`;
    const link = `u.${this.#pick(...NUMBERS)} = t.${this.#pick(...NUMBERS)}`;
    const join = this.#pick(
      'JOIN',
      'LEFT JOIN',
      'LEFT JOIN',
      'RIGHT JOIN',
      this.#isMysql ? 'JOIN' : 'FULL JOIN',
    );
    const either = () => this.#pick('t.', 'u.');
    const where = (prefix = '') => (this.#chance(85) ? `WHERE ${this.#condition(prefix)}` : '');
    const few = () => (this.#chance(40) ? where() : '');
    const page = `ORDER BY ${sorted} ${direction}, id ${limit}`;

    const forms = [
      () => `SELECT ${this.#pick('*', x, `${x}, ${y}`, 'count(*)')} FROM ${t} ${where()}`,
      () => `SELECT id FROM ${t} WHERE ${this.#test('')}`,
      () =>
        `SELECT id FROM ${t} WHERE ${this.#test('', this.#pick('moment', 'word', 'label', 'price'))}`,
      () => `SELECT id FROM ${t} WHERE ${this.#test('')} AND ${this.#unevenOr()}`,
      () => `SELECT ${k}, count(*), max(m) FROM ${t} ${where()} GROUP BY ${k} HAVING sum(id) > 2`,
      () => `SELECT t.id, u.${x} FROM ${t} t ${join} ${u} u ON ${link} ${where(either())}`,
      () =>
        `SELECT t.id, u.id AS other FROM ${t} t ${join} ${u} u ON ${link} AND ${this.#test(either())}`,
      () =>
        `SELECT t.id, u.id AS other FROM ${t} t ${join} ${u} u ON ${link} WHERE ${either()}${k} IS NULL`,
      () =>
        `SELECT t.id, u.id AS other FROM ${t} t JOIN ${u} u ON ${link.replace('=', this.#pick('=', '<'))} WHERE t.${link.split('t.')[1]} = ${this.#value('m')}`,
      () => `SELECT count(*) FROM ${t} t ${this.#pick('JOIN', 'LEFT JOIN')} ${u} u USING (${k})`,
      () => `SELECT count(*) FROM ${t} NATURAL JOIN (SELECT u.m FROM ${u} u) d`,
      () =>
        `SELECT t.id, u.m FROM ${t} t LEFT JOIN ${u} u ON u.id = t.id ORDER BY u.m ${this.#isMysql ? '' : 'DESC'}, t.id ${limit}`,
      () => `SELECT u.* FROM ${t} t, ${u} u WHERE ${link} AND ${this.#test('t.')}`,
      () =>
        `SELECT id FROM ${t} t WHERE ${this.#pick('', 'NOT')} EXISTS (SELECT 1 FROM ${u} u WHERE ${link} AND ${this.#test(either())}) AND ${this.#test('t.')}`,
      () =>
        `SELECT id, (SELECT sum(u.m) FROM ${u} u WHERE ${link}) AS total FROM ${t} t ${where('t.')}`,
      () =>
        `SELECT id FROM ${t} WHERE ${k} ${this.#pick('', 'NOT')} IN (SELECT m FROM ${u} ${where()})`,
      () =>
        `SELECT t.id FROM ${t} t WHERE t.m = ${this.#value('m')} UNION ALL SELECT t.id FROM ${u} t WHERE EXISTS (SELECT 1 FROM ${t} u WHERE u.m = t.m)`,
      () => `WITH ${t} AS (SELECT id, m FROM ${t} ${where()}) SELECT id FROM ${t} WHERE m > 1`,
      () => `SELECT id FROM (SELECT id, m FROM ${t} ${page}) d WHERE m = ${this.#value('m')}`,
      () =>
        `SELECT ${this.#pick('*', `id, ${sorted}`, `${x} AS shown, ${sorted}`, 'id')} FROM ${t} ${few()} ${page}`,
      () => `SELECT id, m AS shown, 9 - m AS m FROM ${t} ORDER BY m ${direction}, id ${limit}`,
      () =>
        `SELECT m, ${this.#pick('sum(n) OVER ()', 'lead(n) OVER (ORDER BY m DESC, id)', 'lead(n) OVER (ORDER BY m, id)')} AS total FROM ${t} ORDER BY m ${direction}, id ${limit}`,
      () => `SELECT m, count(*) FROM ${t} GROUP BY m ORDER BY m ${direction} ${limit}`,
      () =>
        `SELECT t.id, ${this.#pick('t.m, u.m AS other', 'u.m, t.m AS other')} FROM ${t} t ${join} ${u} u ON ${link} ORDER BY ${either()}m ${direction}, t.id, u.id ${limit}`,
      () =>
        this.#isMysql
          ? `SELECT id FROM ${t} WHERE ${this.#pick('word', 'label')} = ${this.#pick(0, 1)}`
          : this.#pick(
              `SELECT to_json(t) AS whole FROM ${t} t ${where()}`,
              `SELECT id FROM ${t} WHERE m = ANY (${MARK}[1,4]${MARK})`,
              `SELECT t.id, d.total FROM ${t} t LEFT JOIN LATERAL (SELECT sum(u.m) AS total FROM ${u} u WHERE ${link}) d ON true ${where('t.')}`,
              `SELECT DISTINCT ON (m) m, id FROM ${t} ORDER BY m ${direction}, id ${limit}`,
            ),
    ];
    return this.#finish(this.#pick(...forms)());
  }

  #insert(table: string, id: unknown): string {
    const values = WRITABLE.slice(1).map((column) => this.#value(column));
    return `INSERT INTO ${table} (${WRITABLE}) VALUES (${id}, ${values})`;
  }

  #condition(prefix: string): string {
    const [p, q] = [this.#test(prefix), this.#test(prefix)];
    return this.#pick(
      p,
      p,
      p,
      `${p} AND ${q}`,
      `${p} OR ${q}`,
      `NOT (${p})`,
      `(${p} OR ${q}) AND ${this.#test(prefix)}`,
    );
  }

  /** The end of a condition whose OR binds less tightly than a parser may think. */
  #unevenOr(): string {
    return this.#isMysql
      ? `m ${this.#pick('||', 'XOR', 'DIV 2 OR')} n`
      : `m IS DISTINCT FROM 1 OR ${this.#test('')}`;
  }

  #test(prefix: string, column = this.#pick(...COLUMNS, 'id', 'm', 'n')): string {
    const [name, value] = [prefix + column, () => this.#value(column)];
    const operator = this.#pick('=', '=', '=', '<', '<=', '>', '>=', '<>');
    const not = this.#pick('', '', 'NOT');
    return this.#pick(
      `${name} ${operator} ${value()}`,
      `${name} ${operator} ${value()}`,
      `${value()} ${operator} ${name}`,
      `${name} ${not} IN (${value()}, ${value()})`,
      `${name} ${not} BETWEEN ${value()} AND ${value()}`,
      `${name} IS ${not} NULL`,
    );
  }

  #value(column: string): string {
    return MARK + JSON.stringify(this.#pick(...VALUES[column])) + MARK;
  }

  /** Makes each value a parameter, or writes it into the text. */
  #finish(marked: string, percentBound = 50): Sql {
    const values: unknown[] = [];
    const text = marked.replace(/\0(.*?)\0/g, (_, json) => {
      const value = JSON.parse(json);
      if (Array.isArray(value) || (value !== null && this.#chance(percentBound))) {
        values.push(value);
        return this.#isMysql ? '?' : `$${values.length}`;
      }
      if (typeof value !== 'string') return String(value);
      return `'${(this.#isMysql ? value.replace('\\', '\\\\') : value).replace("'", "''")}'`;
    });
    return { text, values };
  }

  #pick<T>(...items: T[]): T {
    return this.#random.pick(items);
  }

  #chance(percent: number): boolean {
    return this.#random.between(1, 100) <= percent;
  }
}
