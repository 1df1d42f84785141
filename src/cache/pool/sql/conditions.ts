/**
 * Reads the conditions that a table's rows must meet to count for a query. Leaving one out only costs
 * misses, so each rule takes no more than is certain.
 */
import { spell } from '../../rows/spelling.ts';
import type { ColumnKind, Condition } from '../../rows/types.ts';
import type { Clause, Source, Sources } from './sources.ts';
import { type Node, slotOf, walk } from './tree.ts';

/** The values of one slot of a statement. */
export type Slots = (slot: number) => readonly unknown[];

type Operand = (slots: Slots) => readonly unknown[];

/** A condition whose values are still to be bound. */
export interface Test {
  readonly side: 'in' | 'min' | 'max';
  readonly operand: Operand;
}

export type TestsByColumn = Map<string, Set<Test>>;

/** The side that `column OP value` bounds, and the side that `value OP column` does. */
const SIDES: Readonly<Record<string, [Test['side'], Test['side']]>> = {
  Eq: ['in', 'in'],
  Gt: ['min', 'max'],
  GtEq: ['min', 'max'],
  Lt: ['max', 'min'],
  LtEq: ['max', 'min'],
};

export function findTests(sources: Sources): Map<Source, TestsByColumn> {
  const found = new Map(sources.all.map((source) => [source, new Map() as TestsByColumn]));
  /** From the tests of one column to those of a column that must equal it. */
  const links: [Set<Test>, Set<Test>][] = [];

  function testsOf({ source, column }: { source: Source; column: string }): Set<Test> {
    const byColumn = found.get(source) as TestsByColumn;
    if (!byColumn.has(column)) byColumn.set(column, new Set());
    return byColumn.get(column) as Set<Test>;
  }

  for (const clause of sources.clauses) {
    for (const [subject, side, others] of conjuncts(clause).flatMap(comparisons)) {
      const target = sources.resolve(subject, clause);
      if (!target || !clause.filtered.includes(target.source)) continue;
      const operands = others.map(toOperand);
      if (operands.every((operand) => operand !== undefined)) {
        testsOf(target).add({ side, operand: (slots) => operands.flatMap((each) => each(slots)) });
      } else if (side === 'in' && others.length === 1) {
        const other = sources.resolve(others[0], clause);
        if (other && kindOf(other) === kindOf(target))
          links.push([testsOf(other), testsOf(target)]);
      }
    }
  }
  // No chain of links is longer than their number.
  for (const _ of links) for (const [from, to] of links) for (const test of from) to.add(test);
  return found;
}

export function kindOf(of: { source: Source; column: string }): ColumnKind | undefined {
  return of.source.schema?.columns[of.column]?.kind;
}

/** The expressions that must all be true. */
function conjuncts({ expression }: Pick<Clause, 'expression'>): Node[] {
  if (!expression || hasBareOr(expression)) return [];
  const { Nested: nested, BinaryOp: binary } = expression;
  const parts = nested ? [nested] : binary?.op === 'And' ? [binary.left, binary.right] : undefined;
  return parts?.flatMap((part) => conjuncts({ expression: part })) ?? [expression];
}

/**
 * The parser may bind an OR more tightly than the database does: MySQL's `||` and `XOR`, or one that
 * follows `IS DISTINCT FROM`. So outside parentheses, it puts the whole expression in doubt.
 */
function hasBareOr(expression: Node): boolean {
  let isFound = false;
  walk(expression, (key, value) => {
    isFound ||= key === 'op' && ['Or', 'Xor', 'StringConcat'].includes(value);
    return !['Nested', 'Function', 'Case', 'body'].includes(key);
  });
  return isFound;
}

const NULL = { Value: { value: 'Null' } };

/** The ways to read an expression as a comparison of something with a list of others. */
function comparisons(expression: Node): [Node, Test['side'], Node[]][] {
  const { BinaryOp: binary, Between: between, In: set, AnyOp: any, IsNull: isNull } = expression;
  const sides = SIDES[binary?.op];
  if (sides) {
    return [
      [binary.left, sides[0], [binary.right]],
      [binary.right, sides[1], [binary.left]],
    ];
  }
  if (between && !between.negated) {
    return [
      [between.expr, 'min', [between.low]],
      [between.expr, 'max', [between.high]],
    ];
  }
  if (set?.target.List && !set.negated) return [[set.expr, 'in', set.target.List]];
  if (any?.compare_op === 'Eq') return [[any.left, 'in', [{ Elements: any.right }]]];
  return isNull ? [[isNull, 'in', [NULL]]] : [];
}

function toOperand(expression: Node): Operand | undefined {
  const { UnaryOp: unary, Elements: array, Value: literal } = expression;
  if (literal?.value === 'Null') return () => [null];
  if (literal?.value.Boolean !== undefined) return () => [literal.value.Boolean];
  const slot = slotOf(unary?.op === 'Minus' ? unary.expr : (array ?? expression));
  if (slot === undefined) return undefined;
  if (unary) return (slots) => slots(slot).map((n) => (typeof n === 'number' ? -n : undefined));
  if (array)
    return (slots) => slots(slot).flatMap((each) => (Array.isArray(each) ? each : [undefined]));
  return (slots) => slots(slot);
}

/** A time is read in the session's zone, or loses its own, or is cut to a date. None moves it further. */
const TIME_SLACK_MS = 2 * 86_400_000;

export function bind(
  column: string,
  kind: ColumnKind | undefined,
  { side, operand }: Test,
  slots: Slots,
): Condition | undefined {
  const values = operand(slots);
  if (side === 'in' && values.every((value) => isExact(kind, value))) return { column, in: values };
  if (kind !== 'number' && kind !== 'time') return undefined;

  const points = values.map((value) => spell(kind, value));
  if (!points.every((point) => typeof point === 'number')) return undefined;
  const [low, high] = [
    points.reduce((a, b) => Math.min(a, b)),
    points.reduce((a, b) => Math.max(a, b)),
  ];
  // MySQL may round a fraction to the type of an integer column.
  const [min, max] =
    kind === 'number'
      ? [Math.floor(low), Math.ceil(high)]
      : [new Date(low - TIME_SLACK_MS), new Date(high + TIME_SLACK_MS)];
  return { column, ...(side !== 'max' && { min }), ...(side !== 'min' && { max }) };
}

/** Whether only rows with this very value can equal it. */
function isExact(kind: ColumnKind | undefined, value: unknown): boolean {
  const spelled = spell(kind, value);
  if (spelled === undefined || spelled === null) return spelled === null;
  if (kind === 'number' || kind === 'time') return kind === 'number' && Number.isInteger(spelled);
  // To an ENUM, '2' is its second member. A character set may lack what takes two code units.
  return !/^\s*\+?\d{1,3}\s*$|[\ud800-\udfff]/.test(value as string);
}
