/** Decides whether a change can affect a value. It only spares: whatever is unknown affects. */
import { spell } from './spelling.ts';
import type { Change, Dependency, Image, Spelled, TableSchema } from './types.ts';

/** A dependency with its values spelled, less the conditions that cannot be tested. Plain JSON. */
export interface RowFilter {
  readonly sets: readonly { readonly column: string; readonly values: readonly Spelled[] }[];
  readonly ranges: readonly Range[];
  /** Every column that is used. Undefined if all are. */
  readonly columns: readonly string[] | undefined;
}

interface Range {
  readonly column: string;
  readonly min: number;
  readonly max: number;
  /** True for a window, since databases differ in where they sort NULL. */
  readonly hasNull: boolean;
}

export function toFilter(schema: TableSchema, dependency: Dependency): RowFilter {
  const { conditions = [], window, columns } = dependency;
  const sets: RowFilter['sets'][number][] = [];
  const ranges: Range[] = [];

  function addRange(column: string, min: unknown, max: unknown, hasNull: boolean): void {
    const { kind } = schema.columns[column] ?? {};
    if (kind !== 'number' && kind !== 'time') return;
    ranges.push({
      column,
      min: (spell(kind, min) as number | undefined) ?? -Number.MAX_VALUE,
      max: (spell(kind, max) as number | undefined) ?? Number.MAX_VALUE,
      hasNull,
    });
  }

  for (const condition of conditions) {
    const { column } = condition;
    if ('in' in condition) {
      const values = condition.in.map((value) => spell(schema.columns[column]?.kind, value));
      if (!values.includes(undefined)) sets.push({ column, values: values as Spelled[] });
    } else {
      addRange(column, condition.min, condition.max, false);
    }
  }
  if (window?.descending) addRange(window.column, window.last, undefined, true);
  else if (window) addRange(window.column, undefined, window.last, true);

  const tested = [...conditions, ...(window ? [window] : [])].map(({ column }) => column);
  const used = columns && [...new Set([...columns, ...tested])];
  // No change would ever list a column that the table lacks, such as a misspelled one.
  const areKnown = used?.every((column) => Object.hasOwn(schema.columns, column));
  return { sets, ranges, columns: areKnown ? used : undefined };
}

export function affects(filter: RowFilter, { before, after, changed }: Change): boolean {
  const { columns } = filter;
  if (columns && changed && !changed.some((column) => columns.includes(column))) return false;
  return mayInclude(filter, before) || mayInclude(filter, after);
}

function mayInclude({ sets, ranges }: RowFilter, image: Image | undefined): boolean {
  if (!image) return false;
  for (const { column, values } of sets) {
    const value = image[column];
    if (value !== undefined && !values.includes(value)) return false;
  }
  for (const { column, min, max, hasNull } of ranges) {
    const value = image[column];
    if (typeof value === 'number' ? value < min || value > max : value === null && !hasNull) {
      return false;
    }
  }
  return true;
}
