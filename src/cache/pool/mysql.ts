/** The pool on mysql2. Its promise API is a thin layer over the callback one, which is what we wrap. */
import { AsyncResource } from 'node:async_hooks';
import type { Pool } from 'mysql2/promise';
import { mysqlChangeLog } from '../adapters/mysql/log.ts';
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

type Callback<T> = (error: Error | null, result?: T, fields?: { name: string }[]) => void;

interface CorePool {
  getConnection(callback: Callback<CoreConnection>): void;
  releaseConnection(connection: CoreConnection): void;
  format(sql: string, values: unknown): string;
  promise(implementation?: unknown): Pool;
  end(callback?: unknown): void;
}

interface CoreConnection {
  readonly constructor: { createQuery(options: object, callback: Callback<unknown[][]>): Command };
  readonly config: { clientFlags: number; timezone: string; charsetNumber: number };
  readonly serverStatus?: number;
  addCommand(command: Command): unknown;
  release?(): void;
  destroy(): void;
}

interface Packet {
  readonly constructor: new (id: number, buffer: Buffer, start: number, end: number) => Packet;
  readonly buffer: Buffer;
  readonly start: number;
  readonly end: number;
}

interface Command {
  readonly constructor: new (options: object, callback: Callback<unknown[][]>) => Command;
  readonly sql?: string;
  /** Only a query has the first, and only the execution of a prepared statement the second. */
  readonly _queryOptions?: object;
  readonly _executeOptions?: object;
  statement?: object & { query: string };
  parameters?: unknown[] | undefined;
  onResult?: (error: unknown, ...result: unknown[]) => void;
  /** Starts it, and then takes each packet of the answer. */
  execute(packet: Packet | undefined, connection: CoreConnection): boolean;
  emit(event: 'end'): void;
}

const IN_TRANSACTION = 1;
const HEADER_BYTES = 4;
const HARMLESS_COMMANDS = ['Prepare', 'CloseStatement', 'Ping'];

const PLAIN_ROWS = {
  rowsAsArray: true,
  nestTables: false,
  dateStrings: true,
  typeCast: (_field: unknown, next: () => unknown) => next(),
};

const SETTINGS = `SELECT DATABASE(), CONCAT_WS(' ',
  @@sql_mode, @@character_set_client, IF(@@sql_auto_is_null, 'SQL_AUTO_IS_NULL', ''),
  IF(@@autocommit, '', 'autocommit off')
  /*M! , @@tx_isolation */ /*!80000 , @@transaction_isolation */), CONCAT_WS(' ',
  CURRENT_USER(), CURRENT_ROLE(), @@time_zone, @@system_time_zone, @@collation_connection,
  @@character_set_results, @@lc_time_names, @@default_week_format, @@div_precision_increment,
  @@group_concat_max_len, @@max_sort_length, @@sql_select_limit) LIMIT 1`;
/** These count what procedures do, too. */
const CREATED_TABLES = `SHOW SESSION STATUS
  WHERE Variable_name IN ('Com_create_table', 'Com_create_temporary_table') AND Value > 0`;
const UNFOLLOWED =
  /NO_BACKSLASH_ESCAPES|HIGH_NOT_PRECEDENCE|EMPTY_STRING_IS_NULL|ORACLE|MSSQL|SQL_AUTO_IS_NULL|READ-UNCOMMITTED|autocommit off/;

export function isMysqlPool(pool: object): boolean {
  return typeof (Object(pool).pool ?? pool).promise === 'function' && 'getConnection' in pool;
}

export function mysqlPoolDriver(given: object): Driver {
  const core: CorePool = Object(given).pool ?? given;
  return {
    dialect: 'mysql',
    changeLog: () => mysqlChangeLog(core.promise()),
    instrument: (connection, listen) =>
      void new MysqlConnection(connection as CoreConnection, listen),
    format: (sql, values) => ({ sql: core.format(sql, values ?? []), values: [] }),

    async borrow<T>(use: (connection: object) => Promise<T>): Promise<T> {
      const borrowed = await core.promise().getConnection();
      return use(borrowed.connection).finally(() => borrowed.release());
    },

    wrap(members, { lend, close }): object {
      const withPromises = (implementation: unknown): Pool =>
        Object.assign(core.promise.call(wrapped, implementation), members);
      const wrapped: CorePool = overlay(core, {
        ...members,
        promise: withPromises,
        getConnection(callback: Callback<CoreConnection>): void {
          // Otherwise it would run in the async context of whoever released the connection.
          const caller = new AsyncResource('CachePool');
          core.getConnection((error, connection) => {
            if (connection) lend(connection);
            caller.runInAsyncScope(callback, undefined, error, connection);
          });
        },
        releaseConnection: (connection: CoreConnection) => connection.release?.(),
        end: (callback: unknown) => void close().finally(() => core.end(callback)),
      });
      return given === core ? wrapped : withPromises(Object(given).Promise);
    },
  };
}

class MysqlConnection implements Connection {
  readonly core: CoreConnection;
  /** A copy that sends nothing, for commands that are played back. It is made with the settings. */
  muted: CoreConnection;
  /** The driver does not export this class. It is taken from the first answer. */
  Packet: Packet['constructor'] | undefined;
  readonly send: (command: Command) => void;
  #hasLockedTables = false;

  constructor(core: CoreConnection, listen: (connection: Connection) => ConnectionEvents) {
    if (core.serverStatus === undefined) throw invalid('cachePool needs mysql2 3.27 or later.');
    this.core = core;
    this.muted = mute(core);
    const events = listen(this);
    const { addCommand, release } = core;

    const intercept = (command: Command): Command => {
      if (command._queryOptions ?? command._executeOptions) {
        const statement = new MysqlStatement(command, this);
        const lock = /^\s*(?:(lock)|unlock|begin|start)\b/i.exec(statement.sql);
        if (lock) this.#hasLockedTables = lock[1] !== undefined;
        events.statement(statement);
      } else {
        events.command(!HARMLESS_COMMANDS.includes(command.constructor.name));
        addCommand.call(core, command);
      }
      return command;
    };
    core.addCommand = intercept;
    // A connection that closes replaces the method with one that fails the command.
    this.send = (command) =>
      (core.addCommand === intercept ? addCommand : core.addCommand).call(core, command);
    if (!release) return;
    core.release = (): void => {
      events.released();
      release.call(core);
    };
  }

  /** LOCK TABLES counts, since it locks the inbox too, and a write could not wait for that. */
  isInTransaction(): boolean {
    return ((this.core.serverStatus ?? 0) & IN_TRANSACTION) !== 0 || this.#hasLockedTables;
  }

  select(sql: string): Promise<unknown[][]> {
    return new Promise((resolve, reject) => {
      const command = this.core.constructor.createQuery({ sql, ...PLAIN_ROWS }, (error, rows) =>
        error ? reject(error) : resolve(rows ?? []),
      );
      if (!this.Packet) {
        tap(command, (packet) => {
          this.Packet = packet.constructor;
        });
      }
      this.send(command);
    });
  }

  async readSettings(tables: readonly string[]): Promise<Settings> {
    const [[row], created] = await Promise.all([
      this.select(SETTINGS),
      this.select(CREATED_TABLES),
    ]);
    const [database = '', modes = '', others] = (row ?? []).map(String);
    const hiddenTables: string[] = [];
    // MySQL has no list of a session's temporary tables.
    for (const table of created.length > 0 ? tables : []) {
      const shown = await this.select(`SHOW CREATE TABLE \`${table.replaceAll('`', '``')}\``).catch(
        () => [],
      );
      if (!String(shown[0]?.[1]).startsWith('CREATE TABLE')) hiddenTables.push(table);
    }
    this.muted = mute(this.core);
    const { clientFlags, timezone, charsetNumber } = this.core.config;
    const unfollowed = modes.includes(' utf8')
      ? UNFOLLOWED.exec(modes)?.[0]
      : 'another character set than UTF-8';
    return {
      key: `${database} ${modes} ${others} ${clientFlags} ${timezone} ${charsetNumber}`,
      database,
      schema: database,
      hiddenTables,
      refusal: unfollowed && `Its connection has ${unfollowed}.`,
      misreads: modes.includes('ANSI_QUOTES') ? '"' : undefined,
    };
  }

  close(): void {
    this.core.destroy();
  }
}

/** Its recording is the packets of its answer, each with its length in place of its header, in base64. */
class MysqlStatement implements Statement {
  readonly sql: string;
  readonly values: readonly unknown[];
  readonly format: string;
  readonly callsBack: boolean;

  readonly #command: Command;
  readonly #connection: MysqlConnection;

  constructor(command: Command, connection: MysqlConnection) {
    command.parameters &&= copyValues(command.parameters);
    this.sql = String(command.sql ?? command.statement?.query);
    this.values = command.parameters ?? [];
    this.format = command._executeOptions ? 'binary' : 'text';
    this.callsBack = Boolean(command.onResult);
    this.#command = command;
    this.#connection = connection;
  }

  onAnswer(listener: (error: unknown, deliver: () => void) => void): void {
    const command = this.#command;
    const { onResult } = command;
    if (!onResult) return;
    command.onResult = (...answer) => {
      // The driver calls back again if a command that has timed out then fails.
      command.onResult = onResult;
      listener(answer[0], () => onResult.apply(command, answer));
    };
  }

  send(): void {
    this.#connection.send(this.#command);
  }

  record(maxBytes: number): () => string | undefined {
    const packets: Buffer[] = [];
    let bytes = 0;
    const fits = (): boolean => (bytes * 4) / 3 < maxBytes - 100;
    tap(this.#command, ({ buffer, start, end }) => {
      bytes += end - start;
      if (!fits()) return;
      const copy = Buffer.from(buffer.subarray(start, end));
      copy.writeUInt32LE(copy.length);
      packets.push(copy);
    });
    return () => (fits() ? Buffer.concat(packets).toString('base64') : undefined);
  }

  replay(recording: string): void {
    try {
      this.#play(this.#command, recording);
    } catch (error) {
      this.fail(error as Error);
    }
  }

  tailOf(recording: string): Promise<Tail> {
    return new Promise((resolve, reject) => {
      const options = { sql: this.sql, ...PLAIN_ROWS };
      const command = new this.#command.constructor(options, (error, rows = [], fields = []) => {
        if (error) reject(error);
        else
          resolve({
            names: fields.map(({ name }) => name),
            rowCount: rows.length,
            lastRow: rows.at(-1),
          });
      });
      this.#play(command, recording);
    });
  }

  fail(error: Error): void {
    this.#command.onResult?.(error);
    this.#command.emit('end');
  }

  #play(command: Command, recording: string): void {
    const { muted } = this.#connection;
    const Packet = this.#connection.Packet as Packet['constructor'];
    // This connection may not have prepared it yet.
    if (command._executeOptions)
      command.statement ??= { query: this.sql, id: 0 } as { query: string };
    const buffer = Buffer.from(recording, 'base64');
    let isDone = command.execute(undefined, muted);
    for (let start = 0; !isDone; ) {
      const end = start + Math.max(buffer.readUInt32LE(start), HEADER_BYTES);
      isDone = command.execute(new Packet(0, buffer, start, end), muted);
      start = end;
    }
  }
}

function mute(core: CoreConnection): CoreConnection {
  return Object.assign(Object.create(Object.getPrototypeOf(core)), core, {
    writePacket(): void {},
  });
}

function tap(command: Command, listener: (packet: Packet) => void): void {
  const { execute } = command;
  command.execute = (packet, connection) => {
    if (packet) listener(packet);
    return execute.call(command, packet, connection);
  };
}
