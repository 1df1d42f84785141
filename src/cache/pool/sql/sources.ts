/** Finds each use of a table in a query, at any depth, and the columns that it needs. */
import type { Schemas, TableSchema } from '../../rows/types.ts';
import type { Dialect } from './shape.ts';
import { type Node, nameOf, partsOf, walk } from './tree.ts';

export interface Catalog {
  readonly dialect: Dialect;
  readonly tables: Schemas;
  /** The database, or on Postgres the schema, whose tables go by their bare names. */
  readonly home: string;
}

/** An item of a FROM clause. A subquery, a CTE or a function has no table. */
export interface Source {
  readonly alias: string;
  readonly table?: string;
  readonly schema?: TableSchema;
  /** Undefined if all are used. */
  columns: Set<string> | undefined;
}

/** A WHERE or an ON. */
export interface Clause {
  readonly expression: Node;
  readonly select: Select;
  /** The sources whose columns it can name, besides those of outer queries. */
  readonly visible: readonly Source[];
  /** The sources whose rows count only if it holds for them. */
  readonly filtered: readonly Source[];
}

export interface Select {
  readonly sources: Source[];
  /** Those for which no outer join makes up a row of NULLs. */
  required: Source[];
  /** USING and NATURAL give one name to the columns of two sources. */
  mergesColumns: boolean;
}

/** Thrown for a query that cannot be cached. The message says why. */
export class Refusal extends Error {}

const INNER_JOINS = ['Join', 'Inner', 'CrossJoin', 'StraightJoin'];
const LEFT_JOINS = ['Left', 'LeftOuter'];
/** Their identifiers are no columns. */
const OTHER_NAMES = ['name', 'data_type', 'collation', 'charset'];

export class Sources {
  readonly all: Source[] = [];
  readonly clauses: Clause[] = [];
  readonly selects: Map<Node, Select> = new Map();

  readonly #catalog: Catalog;
  /** Each column that the query names, as `[name]` or `[source, name]`. `*` is all of them. */
  readonly #mentions: string[][] = [];
  /** The names that it gives to expressions. */
  readonly #labels = new Set<string>();

  constructor(query: Node, catalog: Catalog) {
    this.#catalog = catalog;
    this.#visitQuery(query, []);
    for (const mention of this.#mentions) this.#useColumn(mention);
  }

  /** The name of the source's column as the catalog spells it, if it has one. */
  columnOf({ schema }: Source, name: string): string | undefined {
    const isSame = this.#catalog.dialect === 'mysql' ? looksLike : Object.is;
    return Object.keys(schema?.columns ?? {}).find((column) => isSame(column, name));
  }

  /** The column that an expression is, if that is certain. */
  resolve(
    expression: Node,
    { select, visible }: Pick<Clause, 'select' | 'visible'>,
  ): { source: Source; column: string } | undefined {
    const parts = this.namesIn(expression);
    const [name, alias] = parts.toReversed();
    if (name === undefined) return undefined;
    let candidates = select.mergesColumns
      ? []
      : visible.filter((each) => this.columnOf(each, name));
    if (alias !== undefined) {
      // An alias that is given twice may mean either, unless one of them is at hand.
      const local = visible.filter((source) => source.alias === alias && parts.length === 2);
      candidates = local.length > 0 ? local : this.#withAlias(alias);
    }
    const [source, other] = candidates;
    const column = source && !other ? this.columnOf(source, name) : undefined;
    return source && column !== undefined ? { source, column } : undefined;
  }

  /** The parts of `a`, `t.a` or `schema.t.a`, and none for any other expression. */
  namesIn(expression: Node): string[] {
    if (expression?.Nested) return this.namesIn(expression.Nested);
    const identifiers = expression?.CompoundIdentifier ?? [expression?.Identifier ?? []].flat();
    return identifiers.map((identifier: Node) => this.#name(identifier));
  }

  #visit(node: Node, ctes: readonly string[]): void {
    walk(node, (key, value) => {
      if (value?.body) this.#visitQuery(value, ctes);
      else if (key === 'Select') this.#visitSelect(value, ctes);
      else if (key.endsWith('Identifier')) this.#mentions.push(this.namesIn({ [key]: value }));
      else if (key === 'QualifiedWildcard') {
        this.#mentions.push([...partsOf(value[0].ObjectName ?? value, this.#catalog.dialect), '*']);
      } else if (key === 'alias') this.#label(value);
      else return !OTHER_NAMES.includes(key);
      return false;
    });
  }

  #visitQuery({ with: clause, ...rest }: Node, outerCtes: readonly string[]): void {
    const definitions: Node[] = clause?.cte_tables ?? [];
    const names = definitions.map(({ alias }) => this.#name(alias.name));
    for (const [i, definition] of definitions.entries()) {
      // In its own definition, a name means the table that it hides.
      this.#visit(definition, [...outerCtes, ...(clause.recursive ? names : names.slice(0, i))]);
    }
    this.#visit(rest, [...outerCtes, ...names]);
  }

  #visitSelect(node: Node, ctes: readonly string[]): void {
    const { from, ...rest } = node;
    const select: Select = { sources: [], required: [], mergesColumns: false };
    this.selects.set(node, select);
    for (const item of from) {
      const { required, clauses } = this.#visitJoins(item, select, ctes);
      select.required.push(...required);
      this.clauses.push(...clauses);
    }
    const { sources: visible, required: filtered } = select;
    this.clauses.push({ expression: node.selection, select, visible, filtered });
    if (node.projection.some((item: Node) => item.Wildcard)) useAllColumns(select.sources);
    this.#visit(rest, ctes);
  }

  #visitJoins(
    { relation, joins }: Node,
    select: Select,
    ctes: readonly string[],
  ): { required: Source[]; clauses: Clause[] } {
    const start = select.sources.length;
    const required = this.#addSource(relation, select, ctes);
    const clauses: Clause[] = [];
    let isCertain = true;
    for (const join of joins) {
      const joined = this.#addSource(join.relation, select, ctes);
      const [kind, constraint] = Object.entries(join.join_operator)[0] as [string, Node];
      const isInner = INNER_JOINS.includes(kind);
      if (isInner) required.push(...joined);
      else isCertain &&= LEFT_JOINS.includes(kind) && constraint !== 'None';

      const visible = select.sources.slice(start);
      const filtered = isInner ? [...required] : joined;
      clauses.push({ expression: constraint.On, select, visible, filtered });
      select.mergesColumns ||= constraint === 'Natural' || constraint.Using !== undefined;
      if (constraint === 'Natural') useAllColumns(visible);
      this.#visit(constraint, ctes);
    }
    return isCertain ? { required, clauses } : { required: [], clauses: [] };
  }

  /** Returns the source, or none for joins in parentheses, which are not narrowed. */
  #addSource(relation: Node, select: Select, ctes: readonly string[]): Source[] {
    const [kind, node] = Object.entries(relation)[0] as [string, Node];
    if (kind === 'NestedJoin') {
      if (node.alias) throw new Refusal('It gives a join a name.');
      this.#visitJoins(node.table_with_joins, select, ctes);
      return [];
    }
    const parts = partsOf(node.name ?? [], this.#catalog.dialect);
    const alias = node.alias ? this.#name(node.alias.name) : (parts.at(-1) ?? '');
    const isTable = kind === 'Table' && !node.args && !ctes.includes(parts.join('.'));
    if (
      isTable &&
      (node.alias?.columns.length || ctes.some((cte) => looksLike(cte, parts.join('.'))))
    ) {
      throw new Refusal(`It gives other names to ${alias} or its columns.`);
    }
    const source = { alias, columns: new Set<string>(), ...(isTable && this.#findTable(parts)) };
    this.all.push(source);
    select.sources.push(source);
    this.#visit(node, ctes);
    return [source];
  }

  #findTable(parts: string[]): { table: string; schema: TableSchema } {
    const { tables, home } = this.#catalog;
    const table = parts.slice(parts.length > 1 && parts[0] === home ? 1 : 0).join('.');
    const schema = tables.get(table);
    if (schema?.isWatched) return { table, schema };
    throw new Refusal(`${table} is not a table with the cache's triggers.`);
  }

  /** Where it is in doubt whose column it is, every source that may have it counts. */
  #useColumn(parts: string[]): void {
    const [name = '', alias] = parts.toReversed();
    const sources = alias === undefined ? this.all : this.#withAlias(alias);
    // On Postgres, the bare name of a source is its whole row.
    const whole = name === '*' ? sources : alias === undefined ? this.#withAlias(name) : [];
    useAllColumns(whole);
    let isKnown = whole.length > 0;
    for (const source of sources) {
      const column = this.columnOf(source, name);
      if (column !== undefined) source.columns?.add(column);
      isKnown ||= column !== undefined || (alias !== undefined && !source.table);
    }
    if (isKnown) return;
    // `t.f` can call a function, and a bare name can be a column that has just been added.
    if (alias !== undefined) throw new Refusal(`${alias}.${name} is not a known column.`);
    if (!this.#labels.has(name)) useAllColumns(sources);
  }

  #withAlias(alias: string): Source[] {
    return this.all.filter((source) => looksLike(source.alias, alias));
  }

  #label(alias: Node): void {
    const names = alias.columns?.map((column: Node) => column.name) ?? [alias];
    for (const name of names) this.#labels.add(this.#name(name));
  }

  #name(identifier: Node): string {
    return nameOf(identifier, this.#catalog.dialect);
  }
}

function useAllColumns(sources: readonly Source[]): void {
  for (const source of sources) source.columns = undefined;
}

export function looksLike(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
