/** The pool on pg. Its classes come from the caller's pool, so we import none. */
import { AsyncResource } from 'node:async_hooks';
import type { PostgresPool } from '../adapters/postgres/driver.ts';
import { postgresChangeLog } from '../adapters/postgres/log.ts';
import { invalid } from '../api/check.ts';
import {
  type Connection,
  type ConnectionEvents,
  copyValues,
  type Driver,
  overlay,
  type Settings,
  type Statement,
} from './driver.ts';
import type { Tail } from './sql/window.ts';

type Callback = (error: unknown, result?: unknown, ...more: unknown[]) => void;
type Row = (string | null)[];

interface CorePool extends PostgresPool {
  connect(
    callback?: (error: unknown, client: Client | undefined, done: unknown) => void,
  ): Promise<Client>;
  end(callback?: unknown): unknown;
}

interface Client {
  readonly constructor: { Query: new (...args: unknown[]) => Query };
  readonly binary?: boolean;
  readonly _types: object;
  query(config: unknown, values?: unknown, callback?: unknown): unknown;
  getTransactionStatus?(): string | null;
  release(error?: unknown): void;
  end(): Promise<void>;
}

/** A `Query` of pg, or as far as `submit` a cursor or a stream. */
interface Query {
  text?: string | undefined;
  values?: unknown;
  callback?: Callback;
  query_timeout?: number;
  readonly name?: string;
  readonly rows?: number;
  readonly binary?: boolean;
  readonly cursor?: { text?: string };
  readonly _result: { _types?: object };
  handleRowDescription(message: { fields: object[] }): void;
  handleDataRow(message: { fields: Row }): void;
  handleCommandComplete(message: { text: string }): void;
  handleReadyForQuery(): void;
}

interface Messages {
  /** The members of each field, of which the first is its name. */
  fields: unknown[][];
  rows: Row[];
  tag: string;
}

const AS_TEXT = { getTypeParser: () => String };

const SETTINGS = `WITH found AS (
    SELECT name, relnamespace, oid FROM unnest($1::text[] || 'cache_clock'::text) name
    LEFT JOIN pg_catalog.pg_class ON oid = to_regclass(quote_ident(name))
  ), home AS (
    SELECT relnamespace FROM found WHERE name = 'cache_clock' LIMIT 1
  )
  SELECT current_database(),
    (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = (TABLE home)),
    concat_ws(' ', current_user, current_schemas(false), (
      SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_catalog.pg_settings
      WHERE context = 'user' AND source <> 'default' AND name !~ '^(application_name|transaction_)|timeout$')),
    current_setting('standard_conforming_strings') = 'on' AND current_setting('client_encoding') = 'UTF8'
      AND current_setting('extra_float_digits')::int > 0,
    (SELECT coalesce(json_agg(name), '[]') FROM found
      WHERE strpos(name, '.') = 0 AND relnamespace IS DISTINCT FROM (TABLE home))`;

export function isPostgresPool(pool: object): boolean {
  return typeof Object(pool).Client === 'function' && 'totalCount' in pool;
}

export function postgresPoolDriver(given: object): Driver {
  const core = given as CorePool;
  return {
    dialect: 'postgresql',
    changeLog: () => postgresChangeLog(core),
    instrument: (client, listen) => void new PostgresConnection(client as Client, listen),
    format: (sql, values) => ({ sql, values: Array.isArray(values) ? values : [] }),

    async borrow<T>(use: (connection: object) => Promise<T>): Promise<T> {
      const client = await core.connect();
      return use(client).finally(() => client.release());
    },

    wrap: (members, { lend, close }) =>
      overlay(core, {
        ...members,
        connect: (callback?: Callback) =>
          withCallback(callback, (done) => {
            // Otherwise it would run in the async context of whoever released the client.
            const caller = new AsyncResource('CachePool');
            void core.connect((error, client, release) => {
              if (client && !error) lend(client);
              caller.runInAsyncScope(done, undefined, error, client, client?.release ?? release);
            });
          }),
        end: (callback?: Callback) =>
          withCallback(callback, (done) => void close().finally(() => core.end(done))),
      }),
  };
}

/** Each of pg's methods takes a callback, or else returns a promise. */
function withCallback(callback: Callback | undefined, run: (done: Callback) => void): unknown {
  if (callback) return run(callback);
  return new Promise((resolve, reject) => {
    run((error, result) => (error ? reject(error) : resolve(result)));
  }).catch((error: Error) => {
    // As pg does, so that the stack leads to the caller and not to the socket.
    Error.captureStackTrace(error);
    throw error;
  });
}

class PostgresConnection implements Connection {
  readonly client: Client;
  readonly send: (query: object) => unknown;
  /** The driver does not export this class. It is taken from the first answer. */
  Field: (new (...members: unknown[]) => object) | undefined;

  constructor(client: Client, listen: (connection: Connection) => ConnectionEvents) {
    const { Query } = client.constructor;
    if (!client.getTransactionStatus || !Query?.prototype.handleDataRow) {
      throw invalid('cachePool needs pg 8.23 or later, without pg-native.');
    }
    this.client = client;
    const events = listen(this);
    const send = client.query.bind(client);
    this.send = send;
    /** A prepared statement can be run by its name alone, even if only hits have given its text. */
    const prepared = new Map<string, string | undefined>();

    client.query = (config, values, callback) => {
      if (config === undefined || config === null) return send(config);
      if (typeof Object(config).submit === 'function') {
        const stream = config as Query;
        stream.callback ??= [values, callback].find(
          (each) => typeof each === 'function',
        ) as Callback;
        events.statement(new PostgresStatement(stream, this, 'It is read as a stream.'));
        return stream;
      }
      const query = new Query(config, values, callback);
      query.query_timeout = Object(config).query_timeout;
      query.values = copyValues(query.values);
      if (query.name) query.text ??= prepared.get(query.name);
      if (query.name) prepared.set(query.name, query.text);
      const isPlain = !query.rows && !query.binary && !client.binary;
      return withCallback(query.callback, (done) => {
        query.callback = done;
        events.statement(
          new PostgresStatement(
            query,
            this,
            isPlain ? undefined : 'It asks for binary rows, or a few at a time.',
          ),
        );
      });
    };

    // The pool gives a client a new `release` at each checkout.
    let { release } = client;
    Object.defineProperty(client, 'release', {
      enumerable: true,
      set: (next) => {
        release = next;
      },
      get() {
        const current = release;
        return (
          current &&
          ((error: unknown) => {
            events.released();
            current(error);
          })
        );
      },
    });
  }

  isInTransaction(): boolean {
    return this.client.getTransactionStatus?.() !== 'I';
  }

  async select(text: string, values?: unknown[]): Promise<Row[]> {
    const result = await this.send({ text, values, rowMode: 'array', types: AS_TEXT });
    const { rows, fields } = result as { rows: Row[]; fields: object[] };
    this.Field ??= fields[0]?.constructor as PostgresConnection['Field'];
    return rows;
  }

  async readSettings(tables: readonly string[]): Promise<Settings> {
    const [row = []] = await this.select(SETTINGS, [tables]);
    const [database = '', schema = '', others, isUsual, hidden = ''] = row.map(String);
    return {
      key: `${database} ${others}`,
      database,
      schema,
      hiddenTables: JSON.parse(hidden),
      refusal:
        isUsual === 't'
          ? undefined
          : 'Its connection has an unusual way to write texts or numbers.',
    };
  }

  close(): void {
    this.client.end().catch(() => {});
  }
}

class PostgresStatement implements Statement {
  readonly sql: string;
  readonly values: readonly unknown[];
  readonly format = 'text';
  readonly refusal: string | undefined;
  readonly callsBack: boolean;

  readonly #query: Query;
  readonly #connection: PostgresConnection;

  constructor(query: Query, connection: PostgresConnection, refusal: string | undefined) {
    const { text = query.cursor?.text, values } = query;
    this.sql = String(text);
    // Values that are no array are an error, which is the driver's to raise.
    this.values = Array.isArray(values) ? values : values ? [{}] : [];
    this.refusal = refusal;
    this.callsBack = Boolean(query.callback);
    this.#query = query;
    this.#connection = connection;
  }

  onAnswer(listener: (error: unknown, deliver: () => void) => void): void {
    const { callback } = this.#query;
    this.#query.callback = (...answer) => listener(answer[0], () => callback?.(...answer));
  }

  send(): void {
    this.#connection.send(this.#query);
  }

  record(maxBytes: number): () => Messages | undefined {
    const query = this.#query;
    const { handleRowDescription, handleDataRow, handleCommandComplete } = query;
    const messages: Messages = { fields: [], rows: [], tag: '' };
    let bytes = 0;
    query.handleRowDescription = (message) => {
      messages.fields = message.fields.map(Object.values);
      handleRowDescription.call(query, message);
    };
    query.handleDataRow = (message) => {
      if (bytes <= maxBytes) messages.rows.push(message.fields);
      for (const value of message.fields) bytes += (value?.length ?? 2) + 3;
      handleDataRow.call(query, message);
    };
    query.handleCommandComplete = (message) => {
      messages.tag = message.text;
      handleCommandComplete.call(query, message);
    };
    return () => (bytes <= maxBytes ? messages : undefined);
  }

  replay({ fields, rows, tag }: Messages): void {
    const { client } = this.#connection;
    const Field = this.#connection.Field as NonNullable<PostgresConnection['Field']>;
    const query = this.#query;
    query._result._types ??= client._types;
    query.handleRowDescription({ fields: fields.map((members) => new Field(...members)) });
    for (const row of rows) query.handleDataRow({ fields: row });
    query.handleCommandComplete({ text: tag });
    query.handleReadyForQuery();
  }

  async tailOf({ fields, rows }: Messages): Promise<Tail> {
    return {
      names: fields.map(([name]) => String(name)),
      rowCount: rows.length,
      lastRow: rows.at(-1),
    };
  }

  fail(error: Error): void {
    this.#query.callback?.(error);
  }
}
