/** What differs between databases, where triggers are concerned. */
import type { Dialect } from '../sql/dialect.ts';
import type { CatalogReader, Column, Install, Query, Table } from './catalog.ts';

export interface TableDialect extends Dialect {
  readonly catalog: CatalogReader;
  readonly triggers: TriggerWriter;
}

/** A table that should have triggers. */
export type Request = Omit<Install, 'columns' | 'triggers'>;

/** What triggers are written from. */
export interface TriggerSource extends Request {
  /** The columns to compare, and those of them whose values go into the inbox. */
  readonly columns: readonly Column[];
  readonly reported: readonly Column[];
  /** The columns in keys and tags, whose values go there however long they are. */
  readonly named: readonly Column[];
  /** Whether an UPDATE that changes nothing is reported too. */
  readonly reportsEveryUpdate: boolean;
  /** Undefined if they are written without the database. */
  readonly server: Table['server'] | undefined;
  /** Ends in a digest, so that other triggers, or those that a dump brings, have other names. */
  nameOf(label: string, definition: string): string;
}

/** How a database writes and changes its triggers. */
export interface TriggerWriter {
  /** Creates `cache_inbox` and `cache_tables`. */
  readonly ddl: readonly string[];
  /** Statements that touch no row, and fail where the triggers would. */
  checksFor(source: TriggerSource): string[];
  /** The statements of each trigger can be run more than once. */
  triggersFor(source: TriggerSource): { name: string; create: readonly string[] }[];
  /** Whether images hold the values of a column of this type. */
  isReportedType(type: string): boolean;
  /** Matches the names of the triggers that any release gives under `prefix`. */
  namePattern(prefix: string): RegExp;
  drop(name: string): string;
  /** The triggers that all installs share, which go with the last of those. */
  readonly shared: readonly string[];
  /** Runs a statement that needs a table to itself, and gives up on its lock after a second. */
  alter(query: Query, statement: string): Promise<unknown>;
  isLockTimeout(error: unknown): boolean;
  /** Names the privilege that the account lacks, if that is the cause. */
  explain(error: unknown): unknown;
}
