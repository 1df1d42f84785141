/** Values that are not one whole cell: those that span columns, and those inside a cell's JSON. */
import { isObject } from '../read/json-record.ts';
import type { Column } from '../read/source.ts';
import { normalizeHeader } from './headers.ts';
import { embeddedJson } from './text.ts';

export type Recipe =
  /** The cells' texts, if none is empty. */
  | { readonly join: readonly string[]; readonly separator: string }
  /** An object of all the columns that match. The pattern's group is each one's key. */
  | { readonly gather: RegExp }
  /** What the keys lead to in an object that is written into a cell. Of a list, the first is read. */
  | { readonly inside: string; readonly keys: readonly string[] };

export interface Composition {
  readonly parts: readonly Column[];
  /** Undefined if the parts' cells give nothing, so that a later column is tried. */
  combine(cells: readonly unknown[]): unknown;
}

export function findColumn(name: string, columns: readonly Column[]): Column | undefined {
  const key = normalizeHeader(name);
  return columns.findLast((column) => normalizeHeader(column.name) === key);
}

/** Undefined if the file lacks a column that the recipe needs. */
export function compose(
  recipe: Recipe,
  columns: readonly Column[],
): (Column & { composed: Composition }) | undefined {
  const column = (name: string, composed: Composition): ReturnType<typeof compose> =>
    composed.parts[0] && { name, index: composed.parts[0].index, composed };

  if ('gather' in recipe) {
    const parts = columns.filter(({ name }) => recipe.gather.test(name));
    const keys = parts.map(({ name }) => recipe.gather.exec(name)?.[1]);
    return column(parts.map(({ name }) => name).join(', '), {
      parts,
      combine: (cells) =>
        cells.every((cell) => cell === undefined)
          ? undefined
          : Object.fromEntries(cells.map((cell, at) => [keys[at], cell])),
    });
  }
  if ('inside' in recipe) {
    const part = findColumn(recipe.inside, columns);
    return column([part?.name, ...recipe.keys].join('.'), {
      parts: part ? [part] : [],
      combine: ([cell]) => recipe.keys.reduce(valueAt, embeddedJson(cell) ?? cell),
    });
  }
  const parts = recipe.join.flatMap((name) => findColumn(name, columns) ?? []);
  if (parts.length < recipe.join.length) return undefined;
  return column(parts.map(({ name }) => name).join(recipe.separator), {
    parts,
    combine(cells) {
      const texts = cells.map((cell) => (typeof cell === 'object' ? '' : `${cell ?? ''}`.trim()));
      return texts.includes('') ? undefined : texts.join(recipe.separator);
    },
  });
}

function valueAt(data: unknown, key: string): unknown {
  const object: unknown = Array.isArray(data) ? data[0] : data;
  return isObject(object) ? object[key] : undefined;
}
