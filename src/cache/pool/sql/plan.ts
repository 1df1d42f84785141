/** Reads a shape of statement once, so that each statement of that shape has only to bind its values. */
import type { Dependency } from '../../rows/types.ts';
import { bind, findTests, kindOf, type Slots } from './conditions.ts';
import { judge, type Verdict } from './effects.ts';
import { type Catalog, Refusal, Sources } from './sources.ts';
import type { Node } from './tree.ts';
import { findPage, type Page } from './window.ts';

/** A plan without a `refusal` is one of a query that can be cached. */
export interface Plan extends Verdict {
  readonly tables: readonly string[];
  readonly page?: Page | undefined;
  /** `last` is from `page.lastIn`. */
  dependencies(slots: Slots, last?: unknown): Dependency[];
}

export function uncached(verdict: Verdict): Plan {
  return { ...verdict, tables: [], dependencies: () => [] };
}

export function toPlan(statements: Node[] | undefined, catalog: Catalog): Plan {
  const verdict = judge(statements, catalog.dialect);
  if (verdict.refusal) return uncached(verdict);
  try {
    return { ...verdict, ...readQuery(statements?.[0].Query, catalog) };
  } catch (error) {
    const refusal =
      error instanceof Refusal ? error.message : 'It has syntax that is not understood.';
    return uncached({ ...verdict, refusal });
  }
}

function readQuery(query: Node, catalog: Catalog): Omit<Plan, keyof Verdict> {
  const sources = new Sources(query, catalog);
  const testsBySource = findTests(sources);
  const page = findPage(query, sources);
  const uses = sources.all.flatMap((source) => {
    const { table } = source;
    const columns = source.columns && [...source.columns];
    const tests = [...(testsBySource.get(source) ?? [])].flatMap(([column, ofColumn]) =>
      [...ofColumn].map((test) => ({ column, kind: kindOf({ source, column }), test })),
    );
    return table === undefined
      ? []
      : { table, columns, tests, page: page?.source === source && page };
  });
  // Such as a check of the connection's health, which must reach the database.
  if (uses.length === 0) throw new Refusal('It reads no table.');

  return {
    tables: uses.map(({ table }) => table),
    page,
    dependencies: (slots, last) =>
      uses.map(({ table, columns, tests, page }) => ({
        table,
        conditions: tests.flatMap(
          ({ column, kind, test }) => bind(column, kind, test, slots) ?? [],
        ),
        ...(columns && { columns }),
        ...(page &&
          last != null && { window: { column: page.column, descending: page.descending, last } }),
      })),
  };
}
