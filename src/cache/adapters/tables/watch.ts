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
  isOnlyForKeys,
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
/** The same while the next look is under way. */
const SLOW_LOOK_MS = 5_000;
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
  /** What the last look found. */
  #glance: Glance | undefined;
  #sightings = new Map<string, Sighting>();
  /**
   * Set while a TRUNCATE that was counted may be unfinished: the tables to log again for it. The
   * counter rises before the statement has asked for its table, so at least one more look follows.
   */
  #doubted: string[] | undefined;

  constructor(sql: TableDialect, connection: SqlConnection, options: WatchOptions) {
    this.#sql = sql;
    this.#connection = connection;
    this.#query = (text) => connection.select(text);
    this.#options = options;
  }

  /** Whether the last look still counts. If the next one is due, it begins in the background. */
  isCurrent(logId: string): boolean {
    const ageMs = performance.now() - this.#lookedAtMs;
    if (logId !== this.#logId || ageMs > (this.#isLooking ? SLOW_LOOK_MS : TRUSTED_MS)) {
      this.#lookedAtMs = Number.NEGATIVE_INFINITY;
      return false;
    }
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
      const last = this.#lookedAtMs === Number.NEGATIVE_INFINITY ? undefined : this.#glance;
      const glance = await this.#sql.catalog.glance(
        this.#query,
        this.#namesIn(this.view.catalog),
        last,
      );
      const isAsBefore =
        glance.text !== undefined &&
        glance.text === last?.text &&
        glance.startedAt === last.startedAt &&
        glance.truncates === last.truncates;
      if (!isAsBefore || this.#doubted || (await this.#hasOtherInstalls())) {
        await this.#compare(logId, glance);
      }
      this.#glance = glance;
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

  async #compare(logId: string, glance: Glance): Promise<void> {
    const { catalog: reader } = this.#sql;
    const { reportedTables, warnings } = this.#options;
    const isCounted = glance.truncates !== this.#glance?.truncates;
    // A value loaded before its end, or from a replica that has yet to get it, would outlive our record.
    const isUnfinished =
      (isCounted || this.#doubted) &&
      (await reader.isBeingChanged?.(this.#query, [...this.view.schemas.keys()]));
    const catalog = await readCatalog(reader, this.#query, reportedTables);
    const stored = new Map(catalog.sightings.map((sighting) => [sighting.table, sighting]));
    const lastOf = ({ table }: Sighting): Sighting | undefined =>
      this.#sightings.get(table) ?? stored.get(table);

    const names = [...reportedTables, ...catalog.installs.map(({ table }) => table)];
    const seen = [...new Set(names)].map((name) => sightingOf(catalog, name, glance));
    const changed = seen.filter((now) => !isSame(lastOf(now), now));
    const view = { catalog, schemas: schemasOf(catalog, reportedTables) };
    await this.#log(logId, view, [...changed.map(({ table }) => table), ...(this.#doubted ?? [])]);

    const clock = clockSighting(catalog, logId);
    if (isRestored(stored.get(clock.table) ?? lastOf(clock), clock)) {
      await this.#options.rotateLogId(logId);
    }
    const unsaved = [...seen, clock].filter(
      (now) => JSON.stringify(now) !== JSON.stringify(stored.get(now.table)),
    );
    if (catalog.tables.has('cache_tables') && unsaved.length > 0) {
      await this.#connection.query(unsaved.map((each) => saveEntry(this.#sql, each)).join('; '));
    }

    const counted = seen
      .filter((now) => !now.storage && now.truncates !== (lastOf(now) ?? now).truncates)
      .map(({ table }) => table);
    if (counted.length > 0) warnings.truncateCounted();
    const doubted = [...new Set([...counted, ...((isUnfinished && this.#doubted) || [])])];
    this.#doubted = isCounted || isUnfinished ? doubted : undefined;
    this.#sightings = new Map([...seen, clock].map((sighting) => [sighting.table, sighting]));
    this.#publish(view, changed.length > 0);
  }

  /** Each of the two maps stays the same object while no table changes. */
  #publish({ catalog, schemas }: View, hasChanged: boolean): void {
    if (!hasChanged && isDeepStrictEqual(schemas, this.view.schemas)) {
      this.view = { catalog, schemas: this.view.schemas };
    } else {
      this.view = { catalog, schemas };
      this.tables = new Map(
        [...schemas].filter(([name, { isWatched }]) => isWatched || !isOnlyForKeys(catalog, name)),
      );
    }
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

function isSame(last: Sighting | undefined, now: Sighting): boolean {
  if (last?.definition !== now.definition) return false;
  return last.storage && now.storage
    ? last.storage === now.storage
    : last.truncates === now.truncates;
}

/** Only the part of the `logId` that stands for the server. */
function clockSighting({ tables }: Catalog, logId: string): Sighting {
  const { created = '', storage } = tables.get('cache_clock') ?? {};
  return { table: 'cache_clock', definition: created, storage, logId: logId.slice(0, 8) };
}

/**
 * A restore takes the log back, so no record can outdate what is cached. On another server the log
 * has been given a new id already.
 */
function isRestored(last: Sighting | undefined, now: Sighting): boolean {
  return last !== undefined && last.logId === now.logId && !isSame(last, now);
}
