/**
 * Sees the changes that fire no trigger: a table that is emptied, rebuilt, swapped or restored, or
 * that loses its triggers. Twice a second it compares each table with its last sighting, which
 * `cache_tables` keeps while no instance runs, and logs that the whole table may have changed.
 */
import { isDeepStrictEqual } from 'node:util';
import { sharedRead } from '../../protocol/shared-read.ts';
import type { Schemas } from '../../rows/types.ts';
import type { SqlConnection } from '../sql/connection.ts';
import {
  type Catalog,
  digest,
  type Glance,
  OWN_TABLES,
  type Query,
  readCatalog,
  readEntries,
  type Sighting,
  saveEntry,
  schemasOf,
} from './catalog.ts';
import type { TableDialect } from './dialect.ts';
import { type Repairer, unreportedTables } from './repair.ts';
import { Report, type View } from './report.ts';
import type { Warnings } from './warnings.ts';

const LOOK_EVERY_MS = 500;
/** A read of the log waits for a look if the last one is older than this. */
const TRUSTED_MS = 1_500;
export const NO_VIEW: View = {
  catalog: { tables: new Map(), installs: [], sightings: [] },
  schemas: new Map(),
};

export interface WatchOptions {
  /** Tables that count as watched without triggers. */
  readonly reportedTables: readonly string[];
  readonly repairer: Repairer;
  readonly warnings: Warnings;
  rotateLogId(logId: string): Promise<void>;
}

export class TableWatch {
  /** Replaced only after the changes that it shows have been logged. */
  view: View = NO_VIEW;
  /** The view's schemas, less the tables whose triggers were written only for keys and tags. */
  tables: Schemas = NO_VIEW.schemas;

  readonly #sql: TableDialect;
  readonly #connection: SqlConnection;
  readonly #query: Query;
  readonly #options: WatchOptions;
  readonly #look = sharedRead(() => this.#lookNow());
  #logId = '';
  #lookedAtMs = Number.NEGATIVE_INFINITY;
  #isLooking = false;
  #lastGlance: unknown;
  #sightings = new Map<string, Sighting>();
  /** Whether a statement may have been under way at the last look. */
  #isUnsettled = false;
  /** Tables that such a statement may have emptied since they were logged. */
  #doubtful: string[] = [];

  constructor(sql: TableDialect, connection: SqlConnection, options: WatchOptions) {
    this.#sql = sql;
    this.#connection = connection;
    this.#query = (text) => connection.select(text);
    this.#options = options;
  }

  /** Whether the last look still counts. If the next one is due, it begins in the background. */
  isCurrent(logId: string): boolean {
    const ageMs = performance.now() - this.#lookedAtMs;
    if (logId !== this.#logId || ageMs > TRUSTED_MS) return false;
    // A look that fails is not the last look, so a read will soon wait for one, and fail with it.
    if (ageMs > LOOK_EVERY_MS && !this.#isLooking) this.look(logId).catch(() => {});
    return true;
  }

  /** Resolves once all that was done before the call has been logged. */
  look(logId: string): Promise<void> {
    if (logId !== this.#logId) this.#lookedAtMs = Number.NEGATIVE_INFINITY;
    this.#logId = logId;
    return this.#look();
  }

  async #lookNow(): Promise<void> {
    const logId = this.#logId;
    this.#isLooking = true;
    try {
      const glance = await this.#sql.catalog.glance(this.#query, this.#namesIn(this.view.catalog));
      const isNew = !isDeepStrictEqual([logId, glance], this.#lastGlance);
      if (isNew || this.#isUnsettled || !glance.text || (await this.#hasOtherInstalls())) {
        this.#lastGlance = undefined;
        await this.#compare(logId, glance, isNew);
        this.#lastGlance = [logId, glance];
      }
      this.#options.repairer.tend(this.view);
      this.#options.warnings.check(this.view.catalog);
      const unreported = unreportedTables(this.view.catalog).filter(
        (table) => !this.#options.reportedTables.includes(table),
      );
      await this.#log(logId, this.view, unreported);
      if (logId === this.#logId) this.#lookedAtMs = performance.now();
    } finally {
      this.#isLooking = false;
    }
  }

  async #hasOtherInstalls(): Promise<boolean> {
    const { tables, installs } = this.view.catalog;
    if (!tables.has('cache_tables')) return false;
    return !isDeepStrictEqual((await readEntries(this.#query)).installs, installs);
  }

  async #compare(logId: string, glance: Glance, isNew: boolean): Promise<void> {
    const { catalog: reader } = this.#sql;
    const { reportedTables } = this.#options;
    // A replica could otherwise get our record before the change.
    const isBusy = await reader.waitForDdl?.(this.#query, [...this.view.schemas.keys()]).then(
      () => false,
      () => true,
    );
    const catalog = await readCatalog(reader, this.#query, reportedTables);
    const schemas = schemasOf(catalog, reportedTables);
    const stored = new Map(catalog.sightings.map((sighting) => [sighting.table, sighting]));
    const lastOf = (table: string): Sighting | undefined =>
      this.#sightings.get(table) ?? stored.get(table);

    const names = [...reportedTables, ...catalog.installs.map(({ table }) => table)];
    const seen = [...new Set(names)].map((name) => sightingOf(catalog, name, glance));
    const changed = seen.filter((now) => !isSame(lastOf(now.table), now));
    const isUnchanged = isDeepStrictEqual(schemas, this.view.schemas) && changed.length === 0;
    const view = { catalog, schemas: isUnchanged ? this.view.schemas : schemas };
    await this.#log(logId, view, [...changed.map(({ table }) => table), ...this.#doubtful]);

    const clock = clockSighting(catalog, logId);
    if (isRestored(stored.get(clock.table) ?? this.#sightings.get(clock.table), clock)) {
      await this.#options.rotateLogId(logId);
    }
    const unsaved = [...seen, clock].filter((now) => !isSame(stored.get(now.table), now, true));
    if (catalog.tables.has('cache_tables') && unsaved.length > 0) {
      await this.#connection.query(unsaved.map((each) => saveEntry(this.#sql, each)).join('; '));
    }

    // A counter rises just before its statement asks for the table, so one more look must follow.
    const counted = changed.filter(
      ({ table, storage, truncates }) =>
        !storage && truncates !== (lastOf(table)?.truncates ?? truncates),
    );
    if (counted.length > 0) this.#options.warnings.truncateCounted();
    this.#doubtful = [...counted.map(({ table }) => table), ...(isBusy ? this.#doubtful : [])];
    this.#isUnsettled = isNew || isBusy === true;
    this.#sightings = new Map([...seen, clock].map((sighting) => [sighting.table, sighting]));
    const isForKeys = (name: string): boolean => {
      const own = catalog.installs.filter(({ table }) => table === name);
      return own.length > 0 && own.every(({ isPartial }) => isPartial);
    };
    const tables = new Map(
      [...schemas].filter(([name, { isWatched }]) => isWatched || !isForKeys(name)),
    );
    if (changed.length > 0 || !isDeepStrictEqual(tables, this.tables)) this.tables = tables;
    this.view = view;
  }

  async #log(logId: string, view: View, tables: readonly string[]): Promise<void> {
    if (tables.length === 0) return;
    const report = new Report(view);
    for (const table of tables) report.addTable(table);
    // Under another logId nothing is logged, and nothing from before it is cached.
    await this.#sql.moveToLog(this.#connection, logId, [], report.names());
  }

  #namesIn({ tables, installs }: Catalog): string[] {
    const known = [...OWN_TABLES, ...this.#options.reportedTables, ...tables.keys()];
    return [...new Set([...known, ...installs.map(({ table }) => table)])].sort();
  }
}

/** Changes are lost with the inbox, and a server that has restarted may have lost commits. */
function sightingOf({ tables }: Catalog, name: string, glance: Glance): Sighting {
  const { storage, ...table } = tables.get(name) ?? { storage: undefined };
  const inbox = tables.get('cache_inbox');
  return {
    table: name,
    definition: digest([table, inbox?.created, glance.startedAt]),
    storage: storage && `${storage} ${inbox?.storage}`,
    truncates: glance.truncates,
  };
}

function isSame(last: Sighting | undefined, now: Sighting, isExact = false): boolean {
  if (last?.definition !== now.definition || last.logId !== now.logId) return false;
  const hasSameCount = last.truncates === now.truncates;
  if (!last.storage || !now.storage) return hasSameCount;
  return last.storage === now.storage && (hasSameCount || !isExact);
}

/** Only the part of the `logId` that stands for the server. */
function clockSighting({ tables }: Catalog, logId: string): Sighting {
  const { created = '', storage } = tables.get('cache_clock') ?? {};
  return { table: 'cache_clock', definition: created, storage, logId: logId.slice(0, 8) };
}

/** A restore takes the log back, so no record can outdate what is cached. On another server the log has a new id already. */
function isRestored(last: Sighting | undefined, now: Sighting): boolean {
  return last !== undefined && last.logId === now.logId && !isSame(last, now);
}
