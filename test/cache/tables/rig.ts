/** A database with triggers, a client on it, and a way to ask which cached values a statement outdates. */
import { randomBytes } from 'node:crypto';
import { createConnection, createPool } from 'mysql2/promise';
import { onTestFinished } from 'vitest';
import {
  CacheClient,
  type Dependency,
  installTriggers,
  type LogOptions,
  mysqlChangeLog,
  mysqlChangeLogDdl,
  mysqlTriggers,
  postgresChangeLog,
  postgresChangeLogDdl,
  postgresTriggers,
  type TriggerOptions,
  type TriggerTables,
} from '../../../src/cache/index.ts';
import { createPostgresDatabase, openClient, openPool } from '../../support/postgres.ts';
import { createDatabase, redisUrl, sql, uniquePrefix } from '../../support/servers.ts';

export const KINDS = ['mysql', 'postgres'] as const;
export type Kind = (typeof KINDS)[number];
export type Rig = Awaited<ReturnType<typeof createRig>>;

export const SCHEMA = `
  CREATE TABLE products (id INT PRIMARY KEY, sku VARCHAR(20) UNIQUE, category INT, price DECIMAL(8, 2),
    weight FLOAT, note TEXT, active BOOLEAN DEFAULT TRUE, version INT NOT NULL DEFAULT 1);
  CREATE TABLE reviews (id INT PRIMARY KEY, product_id INT, author VARCHAR(20),
    FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE replies (id INT PRIMARY KEY, review_id INT,
    FOREIGN KEY (review_id) REFERENCES reviews (id) ON DELETE CASCADE);
  CREATE TABLE notes (id INT PRIMARY KEY, amount DECIMAL(8, 2));
  INSERT INTO products (id, sku, category, price, weight) VALUES (1, 'a', 3, 1, 1), (2, 'b', 3, 2, 1);
  INSERT INTO reviews VALUES (1, 1, 'ann'), (2, 2, 'bo');
  INSERT INTO replies VALUES (1, 1);
  INSERT INTO notes VALUES (1, 1.25)`;

const MYSQL = { multipleStatements: true, allowPublicKeyRetrieval: true };

/** A value is `cache:key`, `#tag`, or what it depends on. */
export type Values = Record<string, Dependency> | string[];

export const rowsOf = (table: string, column?: string, value?: unknown): Dependency => ({
  table,
  conditions: column ? [{ column, in: [value] }] : [],
});

/** Both drivers' pools and connections, as far as these tests go. */
// biome-ignore lint/suspicious/noExplicitAny: one of two drivers
type Driver = any;

export async function createRig(kind: Kind, schema = SCHEMA, givenUrl?: string) {
  const isMysql = kind === 'mysql';
  const url = givenUrl ?? (await (isMysql ? createDatabase() : createPostgresDatabase()));
  const prefix = uniquePrefix();

  function poolAt(address: string): Driver {
    if (!isMysql) return openPool(address);
    const pool = createPool({ uri: address, ...MYSQL });
    onTestFinished(() => pool.end());
    return pool;
  }

  async function connection(address = url): Promise<Driver> {
    if (!isMysql) return openClient(address);
    const opened = await createConnection({ uri: address, ...MYSQL });
    onTestFinished(() => opened.destroy());
    return opened;
  }

  const pool = poolAt(url);
  await pool.query([...(isMysql ? mysqlChangeLogDdl : postgresChangeLogDdl), schema].join(';'));
  const writer = await connection();
  /** Each load gives a new value, on any client. */
  let loads = 0;

  async function connect({ as = url, ...options }: LogOptions & { as?: string } = {}) {
    const log = (isMysql ? mysqlChangeLog : postgresChangeLog)(poolAt(as), options);
    const client = await CacheClient.connect({
      redis: redisUrl(),
      prefix,
      log,
      redisTimeoutMs: 10_000,
    });
    onTestFinished(() => client.close());
    const warnings: string[] = [];
    client.on('warning', ({ message }) => warnings.push(message));

    const load = async (keys: string[]) => new Map(keys.map((key) => [key, ++loads]));
    const byRows = client.define({
      name: 'by-rows',
      dependsOn: (key: string) => [JSON.parse(key)],
      load,
    });
    const byKeys = new Map<string, { get(key: string): Promise<unknown> }>();

    function read(value: string | Dependency) {
      if (typeof value !== 'string') return byRows.get(JSON.stringify(value));
      if (value[0] === '#')
        return client.getOrSet(value, () => ++loads, { tags: [value.slice(1)] });
      const [name, key] = value.split(/:(.*)/s);
      if (!byKeys.has(name)) byKeys.set(name, client.define({ name, load }));
      return byKeys.get(name)?.get(key);
    }

    /** Caches the values, and gives a function that says which of them have been outdated since. */
    async function remember(values: Values) {
      const entries = Array.isArray(values)
        ? values.map((value) => [value, value] as const)
        : Object.entries(values);
      const readAll = () => Promise.all(entries.map(([, value]) => read(value)));
      await client.sync();
      const before = await readAll();
      return async () => {
        const after = await readAll();
        return entries.flatMap(([name], index) => (after[index] === before[index] ? [] : name));
      };
    }

    async function outdatedBy(statement: string, values: Values) {
      const outdated = await remember(values);
      await writer.query(statement);
      await client.sync();
      return outdated();
    }

    const isWatched = (table: string) => client.tables().get(table)?.isWatched;
    return { client, warnings, read, remember, outdatedBy, isWatched };
  }

  return {
    url,
    pool,
    writer,
    connection,
    connect,
    triggers: (tables: TriggerTables, options?: TriggerOptions): Driver =>
      (isMysql ? mysqlTriggers : postgresTriggers)(tables, options),
    async select(statement: string): Promise<Record<string, unknown>[]> {
      const result = await pool.query(statement);
      return isMysql ? result[0] : result.rows;
    },
    /** The URL of a new MySQL account with these grants, in which `db` stands for the database. */
    async account(...grants: string[]) {
      const other = new URL(url);
      other.username = other.password = `u${randomBytes(6).toString('hex')}`;
      const user = `${other.username}@'127.0.0.1'`;
      await sql(url, `CREATE USER ${user} IDENTIFIED BY '${other.password}'`);
      for (const grant of grants) {
        await sql(url, `GRANT ${grant.replace('db.', `${other.pathname.slice(1)}.`)} TO ${user}`);
      }
      return other.href;
    },
  };
}

/** With triggers for a declaration, or else from `installTriggers`, and a client. */
export async function startRig(kind: Kind, tables?: TriggerTables, schema = SCHEMA) {
  const rig = await createRig(kind, schema);
  await (tables ? rig.triggers(tables).install(rig.pool) : installTriggers(rig.pool));
  return { ...rig, ...(await rig.connect()) };
}
