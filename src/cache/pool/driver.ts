/**
 * What the pool needs of a driver. The cache keeps an answer as the server sent it, and a hit plays
 * that back into the driver's own command. So each caller gets rows of its own, decoded by the
 * driver with that caller's options.
 */
import { types } from 'node:util';
import type { ChangeLog } from '../ports.ts';
import type { Dialect } from './sql/shape.ts';
import type { Tail } from './sql/window.ts';

/** Something that the default codec keeps. */
export type Recording = string | object;

/** A driver's command, taken on its way to the server. */
export interface Statement {
  readonly sql: string;
  /** Those that the server binds. */
  readonly values: readonly unknown[];
  /** What else decides how the answer is encoded. */
  readonly format: string;
  /** Set if its answer cannot be played back. */
  readonly refusal?: string | undefined;
  /** False if its caller listens to events. */
  readonly callsBack: boolean;
  /** Calls `listener` in place of the caller's callback. */
  onAnswer(listener: (error: unknown, deliver: () => void) => void): void;
  send(): void;
  /** Call it before `send`. Its result gives the recording, unless that grew past `maxBytes`. */
  record(maxBytes: number): () => Recording | undefined;
  replay(recording: Recording): void;
  tailOf(recording: Recording): Promise<Tail>;
  fail(error: Error): void;
}

/** What a connection's answers depend on, besides the statement and the rows. */
export interface Settings {
  /** Connections with the same key share results. */
  readonly key: string;
  /** The database, and the schema in it, that has the cache's tables. On MySQL they are one. */
  readonly database: string;
  readonly schema: string;
  /** Watched tables whose names mean something else here, such as a temporary table. */
  readonly hiddenTables: readonly string[];
  /** Set if it reads statements or rows in a way that we do not follow. */
  readonly refusal?: string | undefined;
  /** A text that it would read in another way than we do. */
  readonly misreads?: string | undefined;
}

export interface Connection {
  isInTransaction(): boolean;
  /** Runs a statement of our own, and gives its rows as arrays. */
  select(sql: string): Promise<unknown[][]>;
  readSettings(tables: readonly string[]): Promise<Settings>;
  close(): void;
}

/** What the driver tells about one connection. */
export interface ConnectionEvents {
  /** It must call one of the statement's `send`, `replay` and `fail`. */
  statement(statement: Statement): void;
  /** Another command is about to be sent. */
  command(mayChangeSession: boolean): void;
  released(): void;
}

export interface Driver {
  readonly dialect: Dialect;
  changeLog(): ChangeLog;
  /** Routes all that is sent on a connection of the driver through the events. */
  instrument(connection: object, listen: (connection: Connection) => ConnectionEvents): void;
  /** Checks a connection out of the pool for the length of `use`. */
  borrow<T>(use: (connection: object) => Promise<T>): Promise<T>;
  /** The statement that `pool.query(sql, values)` would send. */
  format(sql: string, values: unknown): Pick<Statement, 'sql' | 'values'>;
  /** The pool in the form that it was given in, with the members added. */
  wrap(members: object, hooks: PoolHooks): object;
}

export interface PoolHooks {
  /** Called with each connection that is checked out through the wrapper. */
  lend(connection: object): void;
  /** Called before the pool ends. */
  close(): Promise<void>;
}

/** `target`, with these members in place of its own. Its other methods see the members too. */
export function overlay<T extends object>(target: T, members: object): T {
  return new Proxy(target, {
    get: (_, key) => Reflect.get(Object.hasOwn(members, key) ? members : target, key),
  });
}

/** A statement that waits must keep the values that it was given, whatever its caller does to them. */
export function copyValues<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyValues) as T;
  if (types.isDate(value)) return new Date(value) as T;
  return Buffer.isBuffer(value) ? (Buffer.from(value) as T) : value;
}
