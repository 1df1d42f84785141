/**
 * How a record holds changes: each as one string among its names, and `shops:*` for a whole table.
 *
 *     #{"table":"shops","before":{"sold":4},"after":{"id":7,"sold":5},"changed":["sold"]}
 *
 * If `changed` is there, `before` leaves out the other columns, which are as in `after`.
 */
import { isDeepStrictEqual } from 'node:util';
import { bytesOf } from '../ports.ts';
import { wholeName } from '../protocol/names.ts';
import { spell } from './spelling.ts';
import type { Change, ColumnSchema, Image, Row, RowChange, Schemas, TableSchema } from './types.ts';

/** No key or tag begins with it. */
const MARK = '#';

type Keeps = (column: ColumnSchema) => boolean;

/** What the images keep, from the most to the least. With nothing, a table's changes are few. */
const LEVELS: readonly Keeps[] = [
  () => true,
  ({ index }) => index !== undefined,
  ({ index }) => index === 'unique',
  () => false,
];

/**
 * The names that log these changes, and all that cascades from them. Each table gets an equal share
 * of `maxBytes`, so a large change to one costs the others nothing.
 */
export function encodeChanges(
  schemas: Schemas,
  changes: readonly RowChange[],
  wholeTables: readonly string[],
  maxBytes: number,
): string[] {
  const whole = new Set<string>();
  const byTable = new Map<string, RowChange[]>();

  function addWhole(table: string): void {
    if (whole.has(table)) return;
    whole.add(table);
    for (const child of schemas.get(table)?.cascades ?? []) addWhole(child.table);
  }

  function add(given: RowChange, isCascaded: boolean): void {
    const schema = schemas.get(given.table);
    if (!schema) {
      addWhole(given.table);
      return;
    }
    const change = { ...given, changed: changedColumns(schema, given) };
    if (change.changed?.length === 0 && !change.detail) return;
    if (byTable.get(change.table)?.push(change) === undefined) byTable.set(change.table, [change]);
    for (const child of cascadesOf(schema, change)) {
      if (isCascaded) addWhole(child.table);
      else add(child, true);
    }
  }

  for (const table of wholeTables) addWhole(table);
  for (const change of changes) add(change, false);
  const tables = [...byTable].filter(([table]) => !whole.has(table));
  const encoded = tables.flatMap(([table, ofTable]) => {
    const schema = schemas.get(table) as TableSchema;
    for (const keeps of LEVELS) {
      const names = encodeWithin(maxBytes / tables.length, schema, ofTable, keeps);
      if (names) return names;
    }
    return wholeName(table);
  });
  return [...[...whole].map(wholeName), ...encoded];
}

export function isChange(name: string): boolean {
  return name.startsWith(MARK);
}

/** Throws if it is not a change that this release can read. */
export function decodeChange(name: string): Change {
  const { table, before, after, changed, detail } = JSON.parse(name.slice(MARK.length));
  if (typeof table !== 'string' || !(before || after)) throw new TypeError('not a change');
  if (!changed || !after) return { table, before, after, changed, detail };
  // A copy shares the layout of `after`. Adding columns one by one would take three times the memory.
  const whole = { ...after, ...before };
  for (const column of changed) if (column in whole) whole[column] = before[column];
  return { table, before: whole, after, changed, detail };
}

function changedColumns(
  { columns }: TableSchema,
  { before, after, changed }: RowChange,
): string[] | undefined {
  if (!before || !after) return undefined;
  const differs = (column: string): boolean => !isDeepStrictEqual(before[column], after[column]);
  const all = new Set(changed ?? Object.keys({ ...before, ...after }).filter(differs));
  // It may be an ORM's name for a column, and so stand for any.
  if (![...all].every((column) => Object.hasOwn(columns, column))) return undefined;
  // A Set's loop also visits what is added, so this follows generated columns of generated columns.
  for (const source of all) {
    for (const column in columns) {
      if (!columns[column]?.sources?.includes(source)) continue;
      if (after[column] === undefined || differs(column)) all.add(column);
    }
  }
  return [...all];
}

/** What a row's change does to the rows that refer to it. Only their foreign key is known. */
export function cascadesOf(
  { cascades }: TableSchema,
  { before, after, changed }: RowChange,
): RowChange[] {
  return cascades.flatMap(({ table, columns, onDelete, onUpdate }) => {
    const isRenamed = Object.values(columns).some((column) => changed?.includes(column) ?? true);
    const action = after ? isRenamed && onUpdate : onDelete;
    if (!before || !action) return [];
    const pairs = Object.entries(columns).map(([own, referred]) => [own, before[referred]]);
    const was = Object.fromEntries(pairs);
    return action === 'delete'
      ? { table, before: was }
      : { table, before: was, after: {}, changed: Object.keys(columns) };
  });
}

/** Undefined as soon as they do not fit, so that a large write is not encoded whole at each level. */
function encodeWithin(
  maxBytes: number,
  schema: TableSchema,
  changes: readonly RowChange[],
  keeps: Keeps,
): string[] | undefined {
  const names = new Set<string>();
  let bytes = 0;
  for (const change of changes) {
    const name = encode(schema, change, keeps);
    if (!names.has(name)) bytes += bytesOf([name]);
    if (bytes > maxBytes) return undefined;
    names.add(name);
  }
  return [...names];
}

function encode({ columns }: TableSchema, change: RowChange, keeps: Keeps): string {
  const { table, before, after, changed } = change;
  function imageOf(row: Row, names: readonly string[] = Object.keys(row)): Image {
    const image: Record<string, Image[string]> = {};
    for (const name of names) {
      const column = columns[name];
      if (column && keeps(column)) image[name] = spell(column.kind, row[name]);
    }
    return image;
  }
  const detail = keeps === LEVELS[0] ? change.detail : undefined;
  const images = { before: before && imageOf(before, changed), after: after && imageOf(after) };
  return MARK + JSON.stringify({ table, ...images, changed, detail });
}
