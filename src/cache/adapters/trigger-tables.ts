/** What the rows of a table mean to the caches. Triggers are generated from this, for any database. */
import { createHash } from 'node:crypto';
import { arrayOf, checkOptions, describe, invalid, type Rule, rule } from '../api/check.ts';

/** Tables by their names in SQL. Columns, too, go by their names in SQL. */
export type TriggerTables = Readonly<Record<string, TriggerTable>>;

/**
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
   * The table's foreign keys that cascade or set NULL, as in `{ order_id: 'orders.id' }`. MySQL
   * fires no trigger for what they do, so the other table's triggers must speak for these rows.
   * Postgres does fire them, and ignores this.
   */
  readonly cascades?: Readonly<Record<string, string>>;
  /** A column to raise by one in an UPDATE that counts, unless the statement changes it. */
  readonly version?: string;
  /** A column to set to the time in UTC, on the same terms. */
  readonly updatedAt?: string;
}

export type Template = readonly (string | { readonly column: string })[];

/** A key or a tag that each row has. */
export interface RowName {
  readonly template: Template;
  /** The columns in the template. */
  readonly columns: readonly string[];
  /** An UPDATE invalidates it if it changes one of these. Undefined if every UPDATE does. */
  readonly when: readonly string[] | undefined;
}

export interface ForeignKey {
  readonly column: string;
  readonly parent: string;
  readonly parentColumn: string;
}

/** A declaration that has been checked, with its short forms spelled out. */
export interface Table extends Pick<TriggerTable, 'columns' | 'version' | 'updatedAt'> {
  readonly name: string;
  readonly keys: readonly (RowName & { readonly cache: string })[];
  readonly tags: readonly RowName[];
  readonly caches: readonly string[];
  readonly cascades: readonly ForeignKey[];
}

const isText = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && !value.includes('\0');
const aColumn = rule("a column's name", isText);
const someColumns = arrayOf("columns' names", isText);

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
};

export function readTables(caller: string, tables: TriggerTables): Table[] {
  if (Object(tables) !== tables || Array.isArray(tables)) {
    throw invalid(`${caller} takes an object of tables by name, but got ${describe(tables)}.`);
  }
  return Object.entries(tables).map(([name, table]) => readTable(name, table));
}

function readTable(name: string, table: TriggerTable): Table {
  const where = `Table "${name}"`;
  checkOptions(where, table, TABLE_RULES);
  const { keys = {}, tags = [], caches = [], cascades = {} } = table;
  if (Object.keys(keys).length + tags.length + caches.length + Object.keys(cascades).length === 0) {
    throw invalid(`${where}: give the keys, tags or caches that a change to it invalidates.`);
  }

  function rowName(text: string, when = table.columns): RowName {
    const template = parseTemplate(where, text);
    const columns = template.flatMap((part) => (typeof part === 'string' ? [] : part.column));
    return { template, columns, when: when && [...new Set([...columns, ...when])] };
  }

  return {
    ...table,
    name,
    caches,
    keys: Object.entries(keys).map(([cache, entry]) => {
      const { key, when } = typeof entry === 'string' ? { key: entry, when: undefined } : entry;
      return { cache, ...rowName(/[{}]/.test(key) ? key : `{${key}}`, when) };
    }),
    tags: tags.map((entry) =>
      typeof entry === 'string' ? rowName(entry) : rowName(entry.tag, entry.when),
    ),
    cascades: Object.entries(cascades).map(([column, target]) => {
      const [parent = '', parentColumn = ''] = target.split('.');
      return { column, parent, parentColumn };
    }),
  };
}

function parseTemplate(where: string, text: string): Template {
  return text.split(/\{([^{}]+)\}/).flatMap((part, index): Template => {
    if (index % 2 === 1) return [{ column: part }];
    if (/[{}]/.test(part)) {
      throw invalid(`${where}: in ${describe(text)}, braces must enclose the name of a column.`);
    }
    return part === '' ? [] : [part];
  });
}

/** Ends in a digest of the definition, so the name alone says whether a trigger is current. */
export function triggerName(label: string, definition: string, maxLength: number): string {
  const digest = createHash('sha256').update(definition).digest('hex').slice(0, 8);
  const words = label.toLowerCase().replace(/\W/g, '_');
  return `${words.slice(0, maxLength - digest.length - 1)}_${digest}`;
}
