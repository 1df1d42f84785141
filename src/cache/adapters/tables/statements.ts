/** The statements that create and drop a table's triggers, in an order that lets no change go unreported. */
import { setTimeout as sleep } from 'node:timers/promises';
import { CacheBusyError } from '../../api/errors.ts';
import {
  type Catalog,
  type Column,
  digest,
  findColumn,
  type Install,
  isComplete,
  type Query,
  saveEntry,
  type Table,
  workingTriggers,
} from './catalog.ts';
import { rowNamesOf, type TriggerTables } from './declaration.ts';
import type { Request, TableDialect, TriggerSource } from './dialect.ts';
import { wholeTableRow } from './report.ts';

const LOCK_ATTEMPTS = 5;
const LOCK_PAUSE_MS = 1_000;
/** Postgres allows 63 characters, and MySQL 64. */
const MAX_LABEL_LENGTH = 54;

export interface Declaration {
  readonly tables: TriggerTables;
  readonly prefix: string;
  readonly skipIfSet?: string | undefined;
}

interface Plan {
  readonly install: Install;
  readonly checks: readonly string[];
  readonly steps: readonly string[];
}

/** A table that the declaration lacks is an ancestor of one that it has. */
export function requestFor({ tables, prefix, skipIfSet }: Declaration, table: string): Request {
  const declared = Object.hasOwn(tables, table) ? tables[table] : undefined;
  const request = { prefix, table, declaration: declared ?? {}, skipIfSet, isAncestor: !declared };
  return { id: digest(request), ...request };
}

/** Gives new triggers to each of the tables whose own are not complete. */
export function toCreate(
  sql: TableDialect,
  catalog: Catalog,
  requests: readonly Request[],
): string[] {
  const earlier = catalog.installs.filter(({ id }) => requests.some((each) => each.id === id));
  const plans = requests
    .filter(({ id }) => !earlier.some((each) => each.id === id && isComplete(catalog, each)))
    .map((request) => planOf(sql, request, catalog.tables.get(request.table)));
  const names = plans.flatMap(({ install }) => install.triggers);
  const before = earlier.filter(({ id }) => plans.some(({ install }) => install.id === id));
  // A name can be the same only if the trigger has gone, is switched off, or has moved away with a
  // table that was renamed.
  const broken = before.flatMap((install) => {
    const working = workingTriggers(catalog, install);
    return install.triggers.filter((name) => !working.includes(name));
  });
  const superseded = before.flatMap(({ triggers, prefix, table, isAncestor }) => [
    ...triggers,
    // A table that was restored has the triggers of its dump.
    ...(isAncestor ? [] : triggersBeyond(sql, catalog.installs, prefix, catalog.tables.get(table))),
  ]);
  const hasOwnTables = catalog.tables.has('cache_inbox') && catalog.tables.has('cache_tables');
  return [
    ...(hasOwnTables ? [] : sql.triggers.ddl),
    ...statementsOf(plans, broken.map(sql.triggers.drop)),
    ...superseded.filter((name) => !names.includes(name)).map(sql.triggers.drop),
  ];
}

/** The table's triggers that have this prefix, and belong to none of these installs. */
export function triggersBeyond(
  sql: TableDialect,
  installs: readonly Install[],
  prefix: string,
  table: Table | undefined,
): string[] {
  const pattern = sql.triggers.namePattern(prefix);
  const known = installs.flatMap((each) => (each.table === table?.name ? each.triggers : []));
  return (table?.triggers ?? [])
    .map(({ name }) => name)
    .filter((name) => pattern.test(name) && !known.includes(name));
}

/** The entries go first, or an instance would put the triggers back. */
export function toDrop(
  sql: TableDialect,
  installs: readonly Install[],
  others: readonly string[],
): string[] {
  const names = new Set([...installs.flatMap(({ triggers }) => triggers), ...others]);
  return [
    ...installs.map(({ id }) => `DELETE FROM cache_tables WHERE id = '${id}'`),
    ...[...names].map(sql.triggers.drop),
  ];
}

export function statementsOf(plans: readonly Plan[], drops: readonly string[] = []): string[] {
  const checks = plans.flatMap((plan) => plan.checks);
  return [...new Set([...checks, ...drops, ...plans.flatMap(({ steps }) => steps)])];
}

export function planOf(
  sql: TableDialect,
  request: Request,
  table?: Pick<Table, 'columns'> & Partial<Table>,
): Plan {
  const names = rowNamesOf(request.declaration);
  const named = names
    .flatMap(({ columns }) => columns)
    .flatMap((name) => findColumn(table, name) ?? []);
  const columns = (table?.columns ?? []).filter((each) => !each.isVirtual || named.includes(each));
  const isReported = (column: Column): boolean =>
    named.includes(column) || sql.triggers.isReportedType(column.type);
  const source: TriggerSource = {
    ...request,
    columns,
    reported: columns.filter(isReported),
    named,
    server: table?.server,
    reportsEveryUpdate: names.some(({ when }) => when === undefined),
    nameOf(label, definition): string {
      const words = `${request.prefix} ${label} ${request.table}`.toLowerCase().replace(/\W/g, '_');
      const ending = digest([request.id, table?.created, definition]).slice(0, 8);
      return `${words.slice(0, MAX_LABEL_LENGTH)}_${ending}`;
    },
  };
  const triggers = sql.triggers.triggersFor(source);
  const install = {
    ...request,
    columns: columns.map(({ name }) => name),
    triggers: triggers.map(({ name }) => name),
  };
  // What changed before now was never reported.
  const wholeTable = sql.text(wholeTableRow(request.table, request.id));
  return {
    install,
    checks: sql.triggers.checksFor(source),
    steps: [
      ...triggers.flatMap((trigger) => trigger.create),
      saveEntry(sql, install),
      `INSERT INTO cache_inbox (changes) VALUES (${wholeTable})`,
    ],
  };
}

/** While a change of triggers waits for a table, so do its queries. The pauses let those through. */
export async function alter(
  sql: TableDialect,
  query: Query,
  statements: readonly string[],
): Promise<void> {
  for (const statement of statements) {
    for (let attempt = 1; ; attempt++) {
      try {
        await sql.triggers.alter(query, statement);
        break;
      } catch (error) {
        if (!sql.triggers.isLockTimeout(error)) throw sql.triggers.explain(error);
        if (attempt === LOCK_ATTEMPTS) throw tableInUse();
        await sleep(LOCK_PAUSE_MS);
      }
    }
  }
}

function tableInUse(): Error {
  return new CacheBusyError(
    'An open transaction is using a table whose triggers must change. Try again when it has ended.',
    LOCK_PAUSE_MS,
  );
}
