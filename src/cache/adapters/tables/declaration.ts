/** What a program says about a table: which keys, tags and caches its rows stand for, if any. */
import { arrayOf, checkOptions, describe, invalid, type Rule, rule } from '../../api/check.ts';

/** Tables by their names in SQL. Columns, too, go by their names in SQL. */
export type TriggerTables = Readonly<Record<string, TriggerTable>>;

/**
 * Triggers always report the rows that change, so `{}` is enough for caches that declare what they
 * depend on. The rest is for caches that go by keys and tags.
 *
 * An INSERT or a DELETE invalidates all of the row's keys, tags and caches. So does an UPDATE, for
 * the old row and the new, unless `columns` or `when` narrows it.
 *
 * In a template such as `category:{category_id}`, braces stand for the column's value as text. If
 * that is NULL, the row has no such key or tag.
 */
export interface TriggerTable {
  /** For each cache, the column that holds its key, or a template such as `{tenant}:{id}`. */
  readonly keys?: Readonly<
    Record<string, string | { readonly key: string; readonly when: readonly string[] }>
  >;
  /**
   * Templates of tags. With `when`, an UPDATE invalidates a tag or a key only if it changes one of
   * those columns, or one in the template.
   */
  readonly tags?: readonly (string | { readonly tag: string; readonly when: readonly string[] })[];
  /** Caches that any change invalidates whole. */
  readonly caches?: readonly string[];
  /** The columns that are cached. Without this list, even an UPDATE that changes nothing counts. */
  readonly columns?: readonly string[];
  /**
   * The table's foreign keys that cascade or set NULL, as in `{ order_id: 'orders.id' }`. Only
   * MySQL's `statements` and `script` need them, as they cannot ask the database.
   */
  readonly cascades?: Readonly<Record<string, string>>;
  /** A column to raise by one in an UPDATE that counts, unless the statement changes it. */
  readonly version?: string;
  /** A column to set to the time in UTC, on the same terms. */
  readonly updatedAt?: string;
  /** A trigger's statements to run after those two, which may set other columns of `NEW`. */
  readonly beforeUpdate?: string;
}

export type Template = readonly (string | { readonly column: string })[];

/** A key or a tag that each row has, or a whole cache. */
export interface RowName {
  /** Undefined for a tag. */
  readonly cache: string | undefined;
  /** Undefined for a whole cache. */
  readonly template: Template | undefined;
  /** The columns in the template. */
  readonly columns: readonly string[];
  /** An UPDATE invalidates it if it changes one of these. Undefined if every UPDATE does. */
  readonly when: readonly string[] | undefined;
}

const isText = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && !value.includes('\0');
const aColumn = rule("a column's name", isText);
const someColumns = arrayOf("columns' names", isText);
export const someTables: Rule = arrayOf("tables' names", isText);

function recordOf(expected: string, accepts: Rule['accepts']): Rule {
  return rule(
    expected,
    (value) =>
      Object(value) === value &&
      !Array.isArray(value) &&
      Object.values(Object(value)).every(accepts),
  );
}

function textOrWhen(property: 'key' | 'tag'): Rule['accepts'] {
  return (value) =>
    isText(value) || (isText(Object(value)[property]) && someColumns.accepts(Object(value).when));
}

const TABLE_RULES: Record<keyof TriggerTable, Rule> = {
  keys: recordOf('an object that gives each cache a column or { key, when }', textOrWhen('key')),
  tags: arrayOf('strings or { tag, when }', textOrWhen('tag')),
  caches: arrayOf("caches' names", isText),
  columns: someColumns,
  cascades: recordOf(
    "an object such as { order_id: 'orders.id' }",
    (value) => isText(value) && /^[^.]+\.[^.]+$/.test(value),
  ),
  version: aColumn,
  updatedAt: aColumn,
  beforeUpdate: rule('SQL statements', isText),
};

export function checkTables(caller: string, tables: TriggerTables): void {
  if (Object(tables) !== tables || Array.isArray(tables)) {
    throw invalid(`${caller} takes an object of tables by name, but got ${describe(tables)}.`);
  }
  for (const [name, table] of Object.entries(tables)) {
    checkOptions(`Table "${name}"`, table, TABLE_RULES);
    for (const part of rowNamesOf(table).flatMap(({ template = [] }) => template)) {
      if (typeof part !== 'string' || !/[{}]/.test(part)) continue;
      throw invalid(
        `Table "${name}": in ${describe(part)}, braces must enclose the name of a column.`,
      );
    }
  }
}

/** The declaration's keys, tags and caches, with their short forms spelled out. */
export function rowNamesOf(table: TriggerTable): RowName[] {
  const { keys = {}, tags = [], caches = [] } = table;
  function rowName(cache: string | undefined, text: string, when = table.columns): RowName {
    const template = text
      .split(/\{([^{}]+)\}/)
      .map((part, index) => (index % 2 === 1 ? { column: part } : part));
    const columns = template.flatMap((part) => (typeof part === 'string' ? [] : part.column));
    return { cache, template, columns, when: when && [...columns, ...when] };
  }
  return [
    ...Object.entries(keys).map(([cache, entry]) => {
      const { key, when } = typeof entry === 'string' ? { key: entry, when: undefined } : entry;
      return rowName(cache, /[{}]/.test(key) ? key : `{${key}}`, when);
    }),
    ...tags.map((entry) =>
      typeof entry === 'string'
        ? rowName(undefined, entry)
        : rowName(undefined, entry.tag, entry.when),
    ),
    ...caches.map((cache) => ({ cache, template: undefined, columns: [], when: table.columns })),
  ];
}

/** Every column that the declaration names. */
export function columnsOf(table: TriggerTable): string[] {
  const { columns = [], cascades = {}, version = [], updatedAt = [] } = table;
  const named = rowNamesOf(table).flatMap((name) => name.when ?? name.columns);
  return [...new Set([columns, named, Object.keys(cascades), version, updatedAt].flat())];
}

/**
 * Whether `later` looks after every cache and tag that `earlier` does, and so can take its place.
 * Otherwise both stay, since they may belong to different parts of a service.
 */
export function replaces(later: TriggerTable, earlier: TriggerTable): boolean {
  const subjectsOf = (table: TriggerTable): string[] => [
    ...rowNamesOf(table).map(({ cache, template }) => cache ?? JSON.stringify(template)),
    ...[table.version ?? [], table.updatedAt ?? []].flat().map((column) => `.${column}`),
  ];
  const covered = subjectsOf(later);
  return subjectsOf(earlier).every((subject) => covered.includes(subject));
}
