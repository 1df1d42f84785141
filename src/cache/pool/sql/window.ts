/** A full page of sorted rows does not depend on the rows that sort past its end. */
import type { Window } from '../../rows/types.ts';
import { kindOf, type Slots } from './conditions.ts';
import { AGGREGATES } from './functions.ts';
import { looksLike, type Source, type Sources } from './sources.ts';
import { type Node, slotOf, walk } from './tree.ts';

/** The end of a result. Times are text, as the database wrote them. */
export interface Tail {
  readonly names: readonly string[];
  readonly rowCount: number;
  readonly lastRow: readonly unknown[] | undefined;
}

export interface Page extends Omit<Window, 'last'> {
  readonly source: Source;
  /** The last row's sort value, if the page is full and it is certain which field that is. */
  lastIn(tail: Tail, slots: Slots): unknown;
}

export function findPage(query: Node, sources: Sources): Page | undefined {
  const { body, order_by: order, limit_clause: limits } = query;
  const select = sources.selects.get(body.Select);
  const first = order?.kind.Expressions?.[0];
  const limit = slotOf((limits?.LimitOffset ?? limits?.OffsetCommaLimit)?.limit);
  if (!select || !first || limit === undefined || combinesRows(body.Select, order))
    return undefined;

  const scope = { select, visible: select.sources };
  const sorted = sources.resolve(first.expr, scope);
  const { sort = 'Asc' } = first.options;
  if (!sorted || !select.required.includes(sorted.source) || sort.Using) return undefined;
  if (kindOf(sorted) !== 'number' && kindOf(sorted) !== 'time') return undefined;
  const { source, column } = sorted;

  const items: Node[] = body.Select.projection;
  const stars = items.filter((item) => item.Wildcard || item.QualifiedWildcard);
  const position = items.findIndex((item) => {
    const selected = sources.resolve(item.UnnamedExpr ?? item.ExprWithAlias?.expr, scope);
    return selected?.source === source && selected.column === column;
  });
  // Among the fields of a `*` it can be found only by its name.
  const hasStar = stars.length > 0;
  const isInStar = stars.some(
    ({ Wildcard: all, QualifiedWildcard: some }) =>
      all || sources.namesIn(some[0].ObjectName?.at(-1))[0] === source.alias,
  );
  if (hasStar ? !isInStar || select.mergesColumns : position < 0) return undefined;
  const isBare = sources.namesIn(first.expr).length === 1;

  return {
    source,
    column,
    descending: sort === 'Desc',
    lastIn({ names, rowCount, lastRow }, slots): unknown {
      const index = hasStar ? names.indexOf(column) : position;
      // In ORDER BY, a bare name means a field of the result before it means a column.
      const hasNamesake = names.some((name, i) => i !== index && looksLike(name, column));
      if (hasNamesake && (isBare || hasStar)) return undefined;
      return rowCount === Number(slots(limit)[0]) ? lastRow?.[index] : undefined;
    },
  };
}

/** Whether a row of the result may depend on other rows than its own. */
function combinesRows(select: Node, order: Node): boolean {
  const { distinct, having, group_by: groups, projection } = select;
  let isFound = Boolean(distinct || having || groups.Expressions?.[0].length !== 0);
  walk([projection, order], (key, node) => {
    const name = key === 'Function' && node.name.at(-1).Identifier.value.toLowerCase();
    isFound ||= key === 'over' || AGGREGATES.has(name);
    return true;
  });
  return isFound;
}
