import { checkKeys, describe, invalid } from '../api/check.ts';
import { CacheCommitUnknownError, CacheUsageError } from '../api/errors.ts';
import type { Cache, CacheOptions, Changes } from '../api/types.ts';
import {
  bytesOf,
  type ChangeLog,
  type LogRecord,
  RECORD_BYTES,
  type SqlTransaction,
} from '../ports.ts';
import { isPlainKey, tagNames, wholeName } from '../protocol/names.ts';
import type { Protocol } from '../protocol/protocol.ts';
import { encodeChanges } from '../rows/record.ts';
import { encodeDetail, isDetail } from '../rows/tags.ts';
import type { RowChange } from '../rows/types.ts';
import type { Evict } from './evictor.ts';

/** A record is read by every instance, so it is kept small. More keys name their whole cache. */
const MAX_NAMES = 10_000;
/** More rows than this would keep nothing of their images, so they count as their whole tables. */
const MAX_ROWS = 20_000;
/** Tags that do not fit in this with their details are named without them. */
const MAX_DETAILED_BYTES = 16_384;

/** What a write needs of a cache. */
export interface Writable<K> {
  readonly name: string;
  readonly evict: Evict<K>;
  readonly rows: CacheOptions<K, unknown>['rows'];
  keyToString(key: K): string;
  namesOf(keyString: string): string[];
}

/** By their names. */
export type Caches = ReadonlyMap<string, Writable<never>>;

/** Each cache's keys, by their string forms. */
type Keys = Map<Writable<unknown>, Map<string, unknown>>;

/** What one write says that it changed, and how far its commit got. */
export class ChangeSet implements Changes {
  /** The keys to delete from both tiers: those that were named, and those of the changed rows. */
  readonly replacedKeys: Keys = new Map();
  /** Set once `commit` has succeeded. */
  record: LogRecord | undefined;
  commitUnknown: CacheCommitUnknownError | undefined;
  /** Whether the record was left to the caller's transaction. */
  inTransaction = false;

  readonly #log: ChangeLog;
  readonly #tables: Protocol['tables'];
  readonly #caches: Caches;
  readonly #rows: RowChange[] = [];
  readonly #wholeTables = new Set<string>();
  readonly #namedKeys: Keys = new Map();
  readonly #names = new Set<string>();
  /** Each detail, followed by its tags. */
  #detailed: readonly string[] = [];
  #closed = false;

  constructor({ log, tables }: Protocol, caches: Caches) {
    this.#log = log;
    this.#tables = tables;
    this.#caches = caches;
  }

  row(change: RowChange): void {
    this.#checkOpen();
    const { table, before, after } = Object(change) as RowChange;
    if (typeof table !== 'string' || !(before || after)) {
      throw invalid(`changes.row takes { table, before, after }, but got ${describe(change)}.`);
    }
    if (this.#rows.length >= MAX_ROWS) this.#wholeTables.add(table);
    if (this.#wholeTables.has(table)) return;
    // Copies, since the caller may go on to change its rows.
    this.#rows.push({ ...change, before: before && { ...before }, after: after && { ...after } });
    for (const cache of this.#caches.values()) {
      if (cache.rows?.table !== table) continue;
      const keys = [before?.[cache.rows.column], after?.[cache.rows.column]].filter(isPlainKey);
      addKeys(this.replacedKeys, cache as Writable<unknown>, keys);
    }
  }

  table(table: string): void {
    this.#checkOpen();
    if (typeof table !== 'string') {
      throw invalid(`changes.table takes a table's name, but got ${describe(table)}.`);
    }
    this.#wholeTables.add(table);
  }

  keys<K>(cache: Cache<K, unknown>, keys: readonly K[]): void {
    const writable = this.#open(cache);
    checkKeys(cache.name, keys);
    addKeys(this.#namedKeys, writable, keys);
    addKeys(this.replacedKeys, writable, keys);
  }

  tags(tags: readonly string[], detail?: object): void {
    this.#checkOpen();
    const added = new Set(tagNames('changes.tags', tags).filter((tag) => !this.#names.has(tag)));
    if (detail !== undefined && this.#addDetailed(encodeDetail(detail), added)) return;
    if (this.#names.size + added.size > MAX_NAMES) {
      throw invalid(`One write can name at most ${MAX_NAMES} tags. Name a whole cache instead.`);
    }
    for (const tag of added) this.#names.add(tag);
  }

  all(cache: Cache<never, unknown>): void {
    this.allNamed(this.#open(cache).name);
  }

  allNamed(cache: string): void {
    this.#names.add(wholeName(cache));
  }

  async commit(transaction: SqlTransaction): Promise<void> {
    this.#checkOpen();
    if (!this.#log.commit) {
      throw invalid(
        'changes.commit needs a SQL log: pass log: mysqlChangeLog(pool) or ' +
          'postgresChangeLog(pool) to connect. With Redis alone, commit the transaction yourself.',
      );
    }
    this.inTransaction = true;
    try {
      this.record = await this.#log.commit(transaction, this.names());
    } catch (error) {
      if (error instanceof CacheCommitUnknownError) this.commitUnknown = error;
      // What was written outside a transaction has committed, and must still be logged.
      if (error instanceof CacheUsageError) this.inTransaction = false;
      throw error;
    }
  }

  names(): string[] {
    const others = [...this.#names, ...this.#detailed];
    let room = RECORD_BYTES - bytesOf(others);
    const keyNames = [...this.#namedKeys].flatMap(([cache, keys]) => {
      const { name } = cache;
      if (keys.size > MAX_NAMES) return wholeName(name);
      const names = [...keys.keys()].flatMap((keyString) => cache.namesOf(keyString));
      const bytes = bytesOf(names);
      if (bytes > room) return wholeName(name);
      room -= bytes;
      return names;
    });
    const changes = encodeChanges(this.#tables.schemas, this.#rows, [...this.#wholeTables], room);
    return [...changes, ...keyNames, ...others];
  }

  close(): void {
    this.#closed = true;
  }

  #addDetailed(detail: string, tags: ReadonlySet<string>): boolean {
    const continues = this.#detailed.findLast(isDetail) === detail;
    const detailed = [...this.#detailed, ...(continues ? [] : [detail]), ...tags];
    if (tags.size === 0 || bytesOf(detailed) > MAX_DETAILED_BYTES) return false;
    this.#detailed = detailed;
    return true;
  }

  #open(cache: unknown): Writable<unknown> {
    this.#checkOpen();
    if (Object(cache).evict) return cache as Writable<unknown>;
    throw invalid(`changes: expected a cache made by define, but got ${describe(cache)}.`);
  }

  #checkOpen(): void {
    if (this.record || this.#closed) {
      throw invalid(
        'changes: this write has already committed or ended. Name changes before that.',
      );
    }
  }
}

function addKeys(to: Keys, cache: Writable<unknown>, keys: readonly unknown[]): void {
  const ofCache = to.get(cache) ?? new Map();
  for (const key of keys) ofCache.set(cache.keyToString(key), key);
  if (ofCache.size > 0) to.set(cache, ofCache);
}
