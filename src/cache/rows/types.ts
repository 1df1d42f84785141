/**
 * Writes report rows, and reads declare what they depend on. These are the words that both use.
 * Tables and columns go by their names in SQL, as the database's catalog spells them.
 */

/** A row's values by column, as a driver or a trigger gives them. A column that it lacks is unknown. */
export type Row = Readonly<Record<string, unknown>>;

/** What a write did to one row. `before` is left out for a new row, and `after` for a deleted one. */
export interface RowChange {
  readonly table: string;
  readonly before?: Row | undefined;
  readonly after?: Row | undefined;
  /**
   * The columns that an update changed. Default: those in which the two rows differ. Generated
   * columns that the rows lack count as changed with their sources.
   */
  readonly changed?: readonly string[] | undefined;
  /** A small JSON object for dependencies that have an `affectedBy`. It is logged as it is. */
  readonly detail?: object | undefined;
}

/**
 * What the log keeps of a value: numbers as they are, booleans as 0 and 1, times in epoch ms, and a
 * hash of a text. Values that the database takes for equal have the same spelling.
 */
export type Spelled = number | string | null;

export type Image = Readonly<Record<string, Spelled | undefined>>;

/**
 * A `RowChange` as the log has it. A large write keeps less of each row, down to empty images and
 * no detail. A change can be logged twice and out of order, so an image is never a value to cache.
 */
export interface Change {
  readonly table: string;
  readonly before?: Image | undefined;
  readonly after?: Image | undefined;
  /** Undefined if the row came or went, or if any column may have changed. */
  readonly changed?: readonly string[] | undefined;
  readonly detail?: unknown;
}

/**
 * The column has one of these values (`null` is `IS NULL`), or lies in a range that includes its
 * ends. A value that cannot be compared with the column's makes the condition narrow nothing.
 */
export type Condition =
  | { readonly column: string; readonly in: readonly unknown[] }
  | { readonly column: string; readonly min?: unknown; readonly max?: unknown };

/** Where a full page ends. Rows that sort past `last` are outside it; ties and NULLs are inside. */
export interface Window {
  readonly column: string;
  readonly descending?: boolean | undefined;
  readonly last: unknown;
}

/** The rows of one table that a value was computed from. For an OR, give one for each side. */
export interface Dependency {
  readonly table: string;
  /** Only rows that meet all of these count. */
  readonly conditions?: readonly Condition[] | undefined;
  /** The columns that are used, besides those of `conditions` and `window`. Default: all. */
  readonly columns?: readonly string[] | undefined;
  readonly window?: Window | undefined;
  /** Asked last, about a change that the rest cannot rule out. If it returns false, the value is kept. */
  readonly affectedBy?: ((change: Change) => boolean) | undefined;
}

/**
 * How a column's values compare. `number` includes booleans, and a `time` without a zone is read as
 * UTC. `exact` is text that equals only itself, less trailing spaces. In `caseless` text, printable
 * ASCII equals only itself in either case, while other text may equal anything.
 */
export type ColumnKind = 'number' | 'time' | 'exact' | 'caseless' | 'uuid';

export interface ColumnSchema {
  /** Undefined if its values cannot be compared outside the database. No image has such a column. */
  readonly kind?: ColumnKind | undefined;
  /** Set if it is the first column of an index; `unique` if it alone is a unique key. */
  readonly index?: 'unique' | 'plain' | undefined;
  /** For a generated column, the columns that it may be computed from. */
  readonly sources?: readonly string[] | undefined;
}

/** A foreign key whose action changes another table's rows without firing that table's triggers. */
export interface Cascade {
  /** The table that has the foreign key. */
  readonly table: string;
  /** From each of that table's columns to the column that it refers to. */
  readonly columns: Readonly<Record<string, string>>;
  /** `set` is SET NULL or SET DEFAULT, and for an update CASCADE too. */
  readonly onDelete?: 'delete' | 'set' | undefined;
  readonly onUpdate?: 'set' | undefined;
}

export interface TableSchema {
  readonly columns: Readonly<Record<string, ColumnSchema>>;
  readonly cascades: readonly Cascade[];
  /** Whether every change to it is reported now. If not, nothing that depends on it is cached. */
  readonly isWatched: boolean;
}

/** By the tables' names. It is replaced, never changed. */
export type Schemas = ReadonlyMap<string, TableSchema>;
