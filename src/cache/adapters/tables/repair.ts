/** Gives new triggers to a watched table that has lost its own, or has outgrown them. */
import type { Schemas } from '../../rows/types.ts';
import type { SqlConnection } from '../sql/connection.ts';
import {
  type Catalog,
  type Install,
  isComplete,
  isInPlace,
  type Query,
  readCatalog,
  unreportedAncestors,
} from './catalog.ts';
import type { Request, TableDialect } from './dialect.ts';
import type { View } from './report.ts';
import { alter, requestFor, toCreate } from './statements.ts';
import type { Warnings } from './warnings.ts';

/** A migration may have more to do to the table, and a dump brings triggers of its own. */
const QUIET_MS = 2_000;
const RETRY_MS = 30_000;

export class Repairer {
  readonly #sql: TableDialect;
  /** Open only during a repair, which may wait for tables. */
  readonly #connection: SqlConnection;
  readonly #warnings: Warnings;
  #schemas: Schemas | undefined;
  #dueAtMs = 0;
  #isRepairing = false;

  constructor(sql: TableDialect, connection: SqlConnection, warnings: Warnings) {
    this.#warnings = warnings;
    this.#sql = sql;
    this.#connection = connection;
  }

  /** Begins a repair in the background, if one is needed and no table has changed for a while. */
  tend({ catalog, schemas }: View): void {
    const nowMs = performance.now();
    if (schemas !== this.#schemas) this.#dueAtMs = nowMs + QUIET_MS;
    this.#schemas = schemas;
    if (nowMs < this.#dueAtMs || this.#isRepairing) return;
    const tables = new Set(repairsOf(catalog).map(({ table }) => table));
    if (tables.size === 0) return;
    this.#dueAtMs = nowMs + RETRY_MS;
    this.#isRepairing = true;
    this.#repair()
      .catch((error: Error) => {
        if (this.#isRepairing) this.#warnings.repairFailed([...tables], error);
      })
      .finally(() => this.stop());
  }

  stop(): void {
    this.#isRepairing = false;
    this.#connection.close();
  }

  async #repair(): Promise<void> {
    this.#connection.open();
    const query: Query = (sql) => this.#connection.query(sql);
    // Somebody may have just installed or removed them.
    const catalog = await readCatalog(this.#sql.catalog, query, []);
    await alter(this.#sql, query, toCreate(this.#sql, catalog, repairsOf(catalog)));
  }
}

/**
 * The tables that may change unseen. Nothing says which keys and tags were read from them, so until
 * the repair each look invalidates all of those.
 */
export function unreportedTables(catalog: Catalog): string[] {
  const isUnreported = (install: Install): boolean =>
    !isInPlace(catalog, install) || unreportedAncestors(catalog, install.table).length > 0;
  return existing(catalog)
    .filter(isUnreported)
    .map(({ table }) => table);
}

function repairsOf(catalog: Catalog): Request[] {
  const requests = existing(catalog).flatMap((install) => {
    const { prefix, skipIfSet, table, isPartial } = install;
    const ancestors = unreportedAncestors(catalog, table)
      .filter((name) => catalog.tables.has(name))
      .flatMap((name): Request[] => {
        const own = catalog.installs.filter((each) => each.table === name);
        return own.length > 0 ? own : [requestFor({ tables: {}, prefix, skipIfSet }, name)];
      });
    return (isPartial ? isInPlace : isComplete)(catalog, install)
      ? ancestors
      : [install, ...ancestors];
  });
  return [
    ...new Map(requests.map((each) => [each.id, { ...each, isPartial: undefined }])).values(),
  ];
}

function existing({ installs, tables }: Catalog): Install[] {
  return installs.filter(({ table }) => tables.has(table));
}
