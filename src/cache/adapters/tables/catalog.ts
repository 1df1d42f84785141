/**
 * What the database says of the watched tables, beside what `cache_tables` records of them: which
 * triggers were installed, and how each table looked when it was last seen.
 */
import { createHash } from 'node:crypto';
import type { Cascade, ColumnSchema, Schemas, TableSchema } from '../../rows/types.ts';
import { asciiJson } from '../sql/commit.ts';
import type { Dialect } from '../sql/dialect.ts';
import type { TriggerTable } from './declaration.ts';

/** Gives the rows of the last SELECT. */
export type Query = <Row>(sql: string) => Promise<Row[]>;

export interface Column extends ColumnSchema {
  readonly name: string;
  /** In SQL, as in `varchar(20)`. */
  readonly type: string;
  /** Computed when it is read. Triggers leave it alone, unless a key or a tag needs it. */
  readonly isVirtual?: boolean;
}

export interface Table {
  readonly name: string;
  readonly columns: readonly Column[];
  /** Its own foreign keys that change its rows without firing its triggers. */
  readonly parents: readonly (Omit<Cascade, 'table'> & { readonly parent: string })[];
  readonly triggers: readonly Trigger[];
  /** Differs once another table has taken its name. */
  readonly created: string;
  /** Differs once it has been emptied or rebuilt. Undefined if the account may not see that. */
  readonly storage: string | undefined;
  /** Why triggers cannot account for what its readers see, if they cannot. */
  readonly obstacle?: string | undefined;
  readonly server: 'MySQL' | 'MariaDB' | 'Postgres';
}

export interface Trigger {
  readonly name: string;
  /** Differs once it has been created again, or switched off and on. */
  readonly created: string;
  /** Whether it fires, and can report, for every writer. */
  readonly isWorking: boolean;
}

/** The triggers of one declaration on one table. Their rows in the inbox carry its `id`. */
export interface Install {
  readonly id: string;
  readonly prefix: string;
  readonly table: string;
  readonly declaration: TriggerTable;
  readonly skipIfSet?: string | undefined;
  /** Set if the table was not declared, and has triggers because its changes cascade. */
  readonly isAncestor?: boolean | undefined;
  /** Set if they were written without the table at hand, and so know only the declared columns. */
  readonly isPartial?: boolean | undefined;
  /** The columns that they compare. */
  readonly columns: readonly string[];
  readonly triggers: readonly string[];
}

/** All that shows a change which fires no trigger. */
export interface Sighting {
  readonly table: string;
  /** A digest of its creation, columns, foreign keys and triggers, and of the server's start. */
  readonly definition: string;
  readonly storage?: string | undefined;
  /** Stands in for `storage`: how many tables the whole server has emptied. */
  readonly truncates?: string | undefined;
  readonly logId?: string;
}

export interface Catalog {
  /** The watched tables that exist, their ancestors, and the cache's own. */
  readonly tables: ReadonlyMap<string, Table>;
  readonly installs: readonly Install[];
  readonly sightings: readonly Sighting[];
}

/** What a quick look at the server shows. */
export interface Glance {
  /** Differs whenever `readTables` may give something new. Undefined if that cannot be told. */
  readonly text: string | undefined;
  readonly startedAt: string;
  readonly truncates?: string;
  /** Whatever lets the next glance be quicker. */
  readonly notes?: unknown;
}

/** How to read a database's catalog. */
export interface CatalogReader {
  /** Those of the tables that exist. */
  readTables(query: Query, names: readonly string[]): Promise<Table[]>;
  glance(query: Query, names: readonly string[], last: Glance | undefined): Promise<Glance>;
  /** Whether a statement that `glance` has counted may still be emptying one of the tables. */
  isBeingChanged?(query: Query, names: readonly string[]): Promise<boolean>;
}

export const OWN_TABLES: readonly string[] = ['cache_clock', 'cache_inbox', 'cache_tables'];

/** Reads the tables that have an install, these `others`, and every ancestor of either. */
export async function readCatalog(
  reader: CatalogReader,
  query: Query,
  others: readonly string[],
): Promise<Catalog> {
  const tables = new Map<string, Table>();
  const asked = new Set<string>();
  async function add(names: readonly string[]): Promise<void> {
    const fresh = [...new Set(names)].filter((name) => !asked.has(name));
    if (fresh.length === 0) return;
    for (const name of fresh) asked.add(name);
    const found = await reader.readTables(query, fresh);
    for (const table of found) tables.set(table.name, table);
    await add(found.flatMap(({ parents }) => parents.map(({ parent }) => parent)));
  }

  await add([...OWN_TABLES, ...others]);
  const entries = tables.has('cache_tables') ? await readEntries(query) : NO_ENTRIES;
  await add(entries.installs.map(({ table }) => table));
  return { tables, ...entries };
}

type Entries = Omit<Catalog, 'tables'>;
const NO_ENTRIES: Entries = { installs: [], sightings: [] };

export async function readEntries(query: Query): Promise<Entries> {
  const rows = await query<{ entry: string }>('SELECT entry FROM cache_tables ORDER BY id');
  const entries = rows.map(({ entry }) => JSON.parse(entry));
  return {
    installs: entries.filter((entry) => 'declaration' in entry),
    sightings: entries.filter((entry) => 'definition' in entry),
  };
}

export function saveEntry(sql: Dialect, entry: Install | Sighting): string {
  const id = 'id' in entry ? entry.id : digest(entry.table);
  return `INSERT INTO cache_tables (id, entry) VALUES ('${id}', ${sql.text(asciiJson(entry))})
${sql.onDuplicate(['entry'])}`;
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** MySQL does not mind the case of a column's name, so a declaration may have another. */
export function findColumn(
  table: Pick<Table, 'columns'> | undefined,
  name: string,
): Column | undefined {
  return (
    table?.columns.find((column) => column.name === name) ??
    table?.columns.find((column) => column.name.toLowerCase() === name.toLowerCase())
  );
}

/** These tables, and all whose changes cascade to them. */
export function withAncestors({ tables }: Catalog, names: readonly string[]): string[] {
  const all = new Set(names);
  for (const name of all) for (const { parent } of tables.get(name)?.parents ?? []) all.add(parent);
  return [...all];
}

export function workingTriggers({ tables }: Catalog, { table, triggers }: Install): string[] {
  const found = (tables.has('cache_inbox') && tables.get(table)?.triggers) || [];
  return triggers.filter((name) => found.some((each) => each.name === name && each.isWorking));
}

export function isInPlace(catalog: Catalog, install: Install): boolean {
  return workingTriggers(catalog, install).length === install.triggers.length;
}

/** Whether the triggers are in place, and compare exactly the columns that the table has now. */
export function isComplete(catalog: Catalog, install: Install): boolean {
  const columns = catalog.tables.get(install.table)?.columns ?? [];
  const compares = (name: string): boolean => install.columns.includes(name);
  return (
    isInPlace(catalog, install) &&
    columns.every(({ name, isVirtual }) => isVirtual || compares(name)) &&
    install.columns.every((name) => columns.some((column) => column.name === name))
  );
}

/** The ancestors of a table that lack triggers for the columns that their children refer to. */
export function unreportedAncestors(catalog: Catalog, table: string): string[] {
  const keys = withAncestors(catalog, [table]).flatMap(
    (name) => catalog.tables.get(name)?.parents ?? [],
  );
  const isReported = ({ parent, columns }: (typeof keys)[number]): boolean =>
    catalog.installs.some(
      (install) =>
        install.table === parent &&
        isInPlace(catalog, install) &&
        Object.values(columns).every((column) => install.columns.includes(column)),
    );
  return keys.filter((key) => !isReported(key)).map(({ parent }) => parent);
}

/** Whether its only triggers were written from a declaration, for the keys and tags in that. */
export function isOnlyForKeys({ installs }: Catalog, name: string): boolean {
  const own = installs.filter(({ table }) => table === name);
  return own.length > 0 && own.every(({ isPartial }) => isPartial);
}

/** `reported` tables need no triggers, since their writers report every row. */
export function schemasOf(catalog: Catalog, reported: readonly string[]): Schemas {
  const { tables, installs } = catalog;
  const isWatched = ({ name, obstacle }: Table): boolean =>
    reported.includes(name) ||
    (!obstacle &&
      installs.some((install) => install.table === name && isComplete(catalog, install)) &&
      unreportedAncestors(catalog, name).length === 0);
  const watched = withAncestors(catalog, [...reported, ...installs.map(({ table }) => table)])
    .sort()
    .flatMap((name) => tables.get(name) ?? []);

  const schemaOf = (table: Table): TableSchema => ({
    columns: Object.fromEntries(
      table.columns.map(({ name, kind, index, sources }) => [name, { kind, index, sources }]),
    ),
    cascades: watched.flatMap(({ name, parents }) =>
      parents.flatMap(({ parent, ...key }) =>
        parent === table.name ? { table: name, ...key } : [],
      ),
    ),
    isWatched: isWatched(table),
  });
  return new Map(watched.map((table) => [table.name, schemaOf(table)]));
}
