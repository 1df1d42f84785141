/** Installs, checks and removes triggers, in any database. */
import { invalid, type Rule, rule } from '../../api/check.ts';
import {
  type Catalog,
  findColumn,
  type Install,
  isComplete,
  isInPlace,
  type Query,
  readCatalog,
  type Table,
  withAncestors,
  workingTriggers,
} from './catalog.ts';
import { columnsOf, replaces } from './declaration.ts';
import type { Request, TableDialect } from './dialect.ts';
import {
  alter,
  type Declaration,
  planOf,
  requestFor,
  statementsOf,
  toCreate,
  toDrop,
  triggersBeyond,
} from './statements.ts';

export interface TriggerStatus {
  /** `outdated` means that there are triggers, but not exactly those that these tables need. */
  readonly state: 'installed' | 'outdated' | 'missing';
  /** The triggers of this declaration that the database has, and those that it lacks. */
  readonly current: readonly string[];
  readonly missing: readonly string[];
  /** Those that `install` would drop. */
  readonly outdated: readonly string[];
}

/** By table and column, a type in SQL. */
export type ColumnTypes = Readonly<Record<string, Readonly<Record<string, string>>>>;

export const aWord: Rule = rule(
  'up to 24 lower-case letters, digits or underscores',
  (value) => typeof value === 'string' && /^[a-z0-9_]{1,24}$/.test(value),
);

/** A declaration's triggers in one database. Each method gives the status from before. */
export class Installer {
  readonly #sql: TableDialect;
  readonly #declaration: Declaration;

  constructor(sql: TableDialect, declaration: Declaration) {
    this.#sql = sql;
    this.#declaration = declaration;
  }

  async status(query: Query): Promise<TriggerStatus> {
    return (await this.#survey(query)).status;
  }

  async install(query: Query): Promise<TriggerStatus> {
    const survey = await this.#survey(query);
    await alter(this.#sql, query, this.#toInstall(survey));
    return survey.status;
  }

  /** What `install` would run now. */
  async statementsFor(query: Query): Promise<string[]> {
    return this.#toInstall(await this.#survey(query));
  }

  async remove(query: Query): Promise<TriggerStatus> {
    const { catalog, requests, replaced, status } = await this.#survey(query);
    const ours = catalog.installs.filter(({ id }) => requests.some((each) => each.id === id));
    const others = catalog.installs.filter((each) => ![...ours, ...replaced].includes(each));
    const needed = withAncestors(
      catalog,
      others.map(({ table }) => table),
    );
    const unneeded = ours.filter(
      ({ isAncestor, table }) => !(isAncestor && needed.includes(table)),
    );
    const shared = others.length === 0 ? this.#sql.triggers.shared : [];
    const drops = toDrop(this.#sql, [...unneeded, ...replaced], [...status.outdated, ...shared]);
    await alter(this.#sql, query, drops);
    return status;
  }

  /**
   * The statements that install the triggers, written without the database. They know only the
   * columns of the declaration, and those whose `types` are given.
   */
  statements(types: ColumnTypes = {}): string[] {
    const { tables } = this.#declaration;
    const cascades = Object.values(tables).flatMap((table) => Object.values(table.cascades ?? {}));
    const parents = cascades.map((target) => target.split('.') as [string, string]);
    const names = new Set([...Object.keys(tables), ...parents.map(([parent]) => parent)]);
    const plans = [...names].map((name) => {
      const request = requestFor(this.#declaration, name);
      const referred = parents.flatMap(([parent, column]) => (parent === name ? column : []));
      // Of the columns that a child refers to, the values are wanted too, as those of a short text are.
      const untyped = [
        ...columnsOf(request.declaration).map((column) => [column, '']),
        ...referred.map((column) => [column, 'char(255)']),
      ];
      const known = Object.entries<string>(types[name] ?? Object.fromEntries(untyped));
      const columns = known.map(([column, type]) => ({ name: column, type }));
      return planOf(this.#sql, { ...request, isPartial: !types[name] }, { columns });
    });
    return [...this.#sql.triggers.ddl, ...statementsOf(plans)];
  }

  /** Creates what is missing, and only then drops what is outdated, so no change goes unreported. */
  #toInstall({ catalog, requests, replaced, status }: Survey): string[] {
    for (const request of requests) checkDeclared(request, catalog.tables.get(request.table));
    const creations = toCreate(this.#sql, catalog, requests);
    return [...new Set([...creations, ...toDrop(this.#sql, replaced, status.outdated)])];
  }

  async #survey(query: Query): Promise<Survey> {
    const { tables, prefix } = this.#declaration;
    const catalog = await readCatalog(this.#sql.catalog, query, Object.keys(tables));
    const installs = catalog.installs.filter((install) => install.prefix === prefix);
    const isDeclared = (name: string): boolean =>
      installs.some(({ table, isAncestor }) => table === name && !isAncestor);
    const requests = withAncestors(catalog, Object.keys(tables))
      .filter(
        (name) => Object.hasOwn(tables, name) || (catalog.tables.has(name) && !isDeclared(name)),
      )
      .map((name) => requestFor(this.#declaration, name));
    const replaced = installs.filter((earlier) =>
      requests.some(
        ({ id, table, declaration }) =>
          id !== earlier.id &&
          table === earlier.table &&
          replaces(declaration, earlier.declaration),
      ),
    );

    const wanted = requests.map((request) => {
      const found = installs.find(({ id }) => id === request.id);
      const isUsable = found?.isPartial ? isInPlace : isComplete;
      if (found && isUsable(catalog, found)) return found;
      return planOf(this.#sql, request, catalog.tables.get(request.table)).install;
    });
    const isRecorded = (install: Install): boolean => installs.includes(install);
    const current = wanted.filter(isRecorded).flatMap((each) => workingTriggers(catalog, each));
    const missing = wanted.filter((each) => !isRecorded(each)).flatMap(({ triggers }) => triggers);

    const isOthers = (install: Install): boolean =>
      !replaced.includes(install) && !requests.some(({ id }) => id === install.id);
    const kept = [...wanted, ...installs.filter(isOthers)];
    // Not on ancestors, where an unrecorded trigger may serve a declaration that release 0.2 installed.
    const outdated = Object.keys(tables).flatMap((table) =>
      triggersBeyond(this.#sql, kept, prefix, catalog.tables.get(table)),
    );

    let state: TriggerStatus['state'] = 'outdated';
    if (missing.length + outdated.length === 0) state = 'installed';
    else if (current.length + outdated.length === 0) state = 'missing';
    return { catalog, requests, replaced, status: { state, current, missing, outdated } };
  }
}

interface Survey {
  readonly catalog: Catalog;
  readonly requests: readonly Request[];
  /** The installs of earlier declarations, whose place this one takes. */
  readonly replaced: readonly Install[];
  readonly status: TriggerStatus;
}

function checkDeclared({ table: name, declaration }: Request, table: Table | undefined): void {
  if (!table) throw invalid(`There is no table "${name}", or the account may not read it.`);
  const unknown = columnsOf(declaration).find((column) => !findColumn(table, column));
  if (unknown) throw invalid(`Table "${name}" has no column "${unknown}".`);
}
