/** What a statement may do besides returning rows, and whether its rows follow from its tables alone. */
import { CHANGING, PSEUDO_COLUMNS, PURE, words } from './functions.ts';
import type { Dialect } from './shape.ts';
import { type Node, partsOf, walk } from './tree.ts';

export interface Effects {
  readonly mayWrite: boolean;
  /** Its account, its database, a setting or its temporary tables. */
  readonly mayChangeSession: boolean;
}

export const NO_EFFECTS: Effects = { mayWrite: false, mayChangeSession: false };
export const ANY_EFFECTS: Effects = { mayWrite: true, mayChangeSession: true };

const startingWith = (pattern: string): RegExp =>
  new RegExp(
    String.raw`^(?:[\s(]|/\*(?![!+]|M!)(?:[^*]|\*(?!/))*\*/|--\s[^\n]*\n)*(?:${pattern})\b`,
    'i',
  );

const QUERY = startingWith('select|with');
const WRITE = startingWith('insert|update|delete|replace|merge');
const CONTROL = startingWith(
  String.raw`(?:begin|start|commit|rollback)(?!\s+(?:prepared|not))|savepoint|release|show|set\s+transaction`,
);
const SETTING = startingWith(String.raw`set(?!\s+statement)(?![^]*\()|use|reset|discard`);
const CHANGE_OF_TABLES = /\b(?:alter|create|drop|rename|truncate)\b/i;

export function isQuery(sql: string): boolean {
  return QUERY.test(sql);
}

/** Goes by the first word, so a large INSERT is never parsed. For a query, `judge` knows better. */
export function guessEffects(sql: string): Effects {
  if (/;\s*\S|set_config/i.test(sql)) return ANY_EFFECTS;
  if (WRITE.test(sql) || QUERY.test(sql)) return { mayWrite: true, mayChangeSession: false };
  if (SETTING.test(sql) && !CONTROL.test(sql)) return { mayWrite: false, mayChangeSession: true };
  return CONTROL.test(sql) ? NO_EFFECTS : ANY_EFFECTS;
}

/** The words of a statement that may change tables without firing their triggers. */
export function wordsOfMigration(sql: string): string[] {
  if (WRITE.test(sql) || !CHANGE_OF_TABLES.test(sql)) return [];
  return sql.split(/[\s"`,.;()]+/);
}

/** The kinds of node that only compute from what is below them. */
const UNDERSTOOD = words(`Query Select SetOperation Values UnnamedExpr ExprWithAlias Wildcard
  QualifiedWildcard ObjectName Table Derived NestedJoin UNNEST Join Inner Left LeftOuter Right RightOuter
  FullOuter CrossJoin StraightJoin On Using MySql Expressions LimitOffset OffsetCommaLimit
  Identifier CompoundIdentifier CompoundFieldAccess Dot Subscript Index Slice
  Value Number Boolean SingleQuotedString NationalStringLiteral EscapedStringLiteral HexStringLiteral
  Prefixed TypedString Interval Array Tuple Nested Subquery Exists In List Between AnyOp AllOp BinaryOp
  UnaryOp IsNull IsNotNull IsTrue IsNotTrue IsFalse IsNotFalse IsDistinctFrom IsNotDistinctFrom
  Like ILike RLike SimilarTo MemberOf Case Cast Convert Collate AtTimeZone Extract Ceil Floor DateTimeField
  Position Substring Trim Function Unnamed Expr OrderBy Separator Limit WindowSpec NamedWindow
  Preceding Following`);

const CLAUSES: Readonly<Record<string, string>> = {
  locks: 'It locks rows.',
  sample: 'It takes a sample.',
  version: 'It reads the history of a table.',
  partitions: 'It names a partition.',
  inheritance: 'It leaves out the partitions of a table.',
  select_modifiers: 'It has a modifier such as SQL_NO_CACHE.',
  MatchAgainst: 'The relevance of a full-text match depends on the state of the index.',
};

export interface Verdict extends Effects {
  /** Why its result cannot be cached, whatever its tables are. */
  readonly refusal?: string | undefined;
}

export function judge(statements: Node[] | undefined, dialect: Dialect): Verdict {
  if (!statements) return { ...ANY_EFFECTS, refusal: 'The parser cannot read it.' };
  if (statements.length > 1) return { ...ANY_EFFECTS, refusal: 'It has several statements.' };
  let verdict: Verdict = NO_EFFECTS;
  function refuse(refusal: string, effects = NO_EFFECTS): void {
    if (!verdict.mayWrite) verdict = { ...effects, refusal };
  }

  function checkCall(name: Node[]): void {
    const called = partsOf(name, dialect)
      .join('.')
      .replace(/^pg_catalog\./, '');
    const known = dialect === 'mysql' ? called.toLowerCase() : called;
    if (CHANGING.has(known)) refuse(`The result of ${called}() changes by itself.`);
    else if (!PURE[dialect].has(known))
      refuse(`It calls ${called}(), which is not known to be pure.`, ANY_EFFECTS);
  }

  walk(statements, (key, node) => {
    if (key === 'data_type') {
      if (/"reg/i.test(JSON.stringify(node))) refuse('It reads the catalog.');
      return false;
    }
    if (key === 'Function' || (key === 'Table' && node.args)) checkCall(node.name);
    else if (key === 'Identifier' || key === 'CompoundIdentifier') {
      const { value } = [node].flat().at(0);
      const last: string = [node].flat().at(-1).value.toLowerCase();
      if (value.startsWith('@')) refuse('It uses a variable.');
      else if (PSEUDO_COLUMNS.has(last)) refuse(`The value of ${last} changes by itself.`);
    } else if (key === 'into') refuse('It writes.', ANY_EFFECTS);
    else if (Object.hasOwn(CLAUSES, key)) {
      if (node.length !== 0) refuse(CLAUSES[key] as string);
      return key === 'MatchAgainst';
    } else if ((/^[A-Z]/.test(key) && !UNDERSTOOD.has(key)) || (key === 'Table' && !node.name)) {
      refuse(`It has syntax that is not understood (${key}).`, ANY_EFFECTS);
    }
    return true;
  });
  return verdict;
}
