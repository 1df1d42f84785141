/** What differs between the SQL logs of MySQL and Postgres. */
import type { SqlTransaction } from '../../ports.ts';
import type { Connect, SqlConnection } from './connection.ts';

/** Runs SQL in a caller's transaction. The result has the shape of the caller's library. */
export type RunSql = (sql: string) => PromiseLike<unknown>;

/** A database's SQL. */
export interface Dialect {
  /** The time at which the statement began. */
  readonly now: string;
  fromNow(ms: number): string;
  msUntil(time: string): string;
  /** A literal that reads the same whatever the session's settings. */
  text(value: string): string;
  /** Ends an INSERT, so that it sets these columns of a row that has its `id`. */
  onDuplicate(columns: readonly string[]): string;
  hasTable(name: string): string;
  readonly isReadOnly: string;
  /** Whether the clock's `log_id` was drawn on another server, or for another database. */
  readonly isForeign: string;
  readonly inboxHasRows: string;

  /** One text that runs the statements as one transaction. */
  transaction(statements: readonly string[]): string;
  /** The same, for statements that use a new `logId`. It fails on a read-only server. */
  withNewLogId(statements: (logId: string) => readonly string[]): string;
  /** Statements that bump the clock, insert the record, and select the clock's `POSITION`. */
  record(nonce: string, names: readonly string[]): string[];
  /** Statements that fail unless they run in a transaction that may commit. */
  readonly beforeRecord: readonly string[];
  /** Have the server cut off a session that stalls, and undo that, unless `beforeRecord` does. */
  readonly stallLimit?: { readonly set: string; readonly undo: string };

  isMissing(what: 'table' | 'column', error: unknown): boolean;
  /** Whether the error shows that a transaction did not commit. */
  isRefusal(error: unknown): boolean;
  /** What the caller of a failed commit is told. */
  explain(error: unknown): unknown;

  /**
   * Deletes these rows of the inbox and logs the names, or a gap, in one transaction. Another server
   * may reuse the ids, so under another `logId` it does nothing, and resolves to false.
   */
  moveToLog(
    connection: SqlConnection,
    logId: string,
    ids: readonly string[],
    names: readonly string[] | undefined,
  ): Promise<boolean>;
}

/** A driver, and the pool that the log was given. */
export interface Driver {
  /** Opens a connection of the log's own, with the pool's address and account. */
  readonly connect: Connect;
  /** If the transaction takes several statements at once, runs them and gives the last rows. */
  batchRunner(transaction: SqlTransaction): RunSql | undefined;
  /** Closes the pool's idle connections now, and the others when they are released. */
  retirePool(): void;
}
