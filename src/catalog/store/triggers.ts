/** How the cache hears of the catalog's tables: which have triggers, and which need none. */
import { type Column, getTableColumns, getTableName, type Table } from 'drizzle-orm';
import {
  CacheUsageError,
  type ChangeLog,
  type MysqlTriggers,
  mysqlChangeLog,
  mysqlTriggers,
  type TriggerStatus,
  type TriggerTable,
} from '../../cache/index.ts';
import {
  type Database,
  derivedShops,
  OWN_CONNECTION,
  shops,
  shopTags,
  shopTypes,
  vouchers,
} from '../../db/index.ts';
import { NOTE_COUNT_SQL } from '../shops/counters.ts';
import { shopColumns } from '../shops/model.ts';

/** Anybody may write to these. */
const OPEN_TABLES: readonly Table[] = [shops, shopTypes, vouchers];
export const OPEN_TABLE_NAMES: readonly string[] = OPEN_TABLES.map(getTableName);
/** Only the derivation writes to these, and it reports its rows. */
const DERIVED_TABLES: readonly Table[] = [derivedShops, shopTags];

/** The triggers on the catalog's tables, and on those of its extensions. */
export function catalogTriggers(extensionTables: readonly string[] = []): MysqlTriggers {
  return mysqlTriggers(
    {
      ...Object.fromEntries(extensionTables.map((name) => [name, {}])),
      shops: { ...versioned(shopColumns), beforeUpdate: NOTE_COUNT_SQL },
      shop_types: {},
      vouchers: versioned(getTableColumns(vouchers)),
    },
    {
      prefix: 'shopgraph',
      skipIfSet: OWN_CONNECTION,
      columnTypes: Object.fromEntries(
        OPEN_TABLES.map((each) => [getTableName(each), typesOf(each)]),
      ),
    },
  );
}

export const triggers: MysqlTriggers = catalogTriggers();

export const WAYS_OUT: string =
  'If this account may not create triggers, have an administrator run what `shopgraph triggers ' +
  'print` prints; on MySQL this account then still needs the TRIGGER privilege, to see them. If ' +
  'nobody but shopgraph writes to this database, set SOLE_WRITER=true instead.';

/** Gives the status from before. */
export function installCatalogTriggers(
  database: Database,
  extensionTables: readonly string[] = [],
): Promise<TriggerStatus> {
  return database.session(({ connection }) =>
    catalogTriggers(extensionTables)
      .install(connection)
      .catch((cause: unknown) => {
        if (!(cause instanceof CacheUsageError)) throw cause;
        throw new Error(`${cause.message} ${WAYS_OUT}`);
      }),
  );
}

/** With `soleWriter`, nobody but shopgraph writes, so no table needs triggers. */
export function catalogLog(database: Database, { soleWriter = false } = {}): ChangeLog {
  const reported = [...DERIVED_TABLES, ...(soleWriter ? OPEN_TABLES : [])];
  return mysqlChangeLog(database.connectionOptions, { reportedTables: reported.map(getTableName) });
}

/** An UPDATE that changes one of these columns raises the version. */
function versioned(columns: Readonly<Record<string, Column>>): TriggerTable {
  return {
    columns: Object.values(columns).map(({ name }) => name),
    version: columns.version?.name,
    updatedAt: columns.updatedAt?.name,
  };
}

function typesOf(table: Table): Record<string, string> {
  const columns = Object.values(getTableColumns(table));
  const stored = columns.filter(({ generated }) => generated?.mode !== 'virtual');
  return Object.fromEntries(stored.map((column) => [column.name, column.getSQLType()]));
}
