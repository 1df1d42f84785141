import { checkKeys, describe, invalid } from '../api/check.ts';
import { CacheCommitUnknownError, CacheUsageError } from '../api/errors.ts';
import type { Cache, Changes } from '../api/types.ts';
import {
  bytesOf,
  type ChangeLog,
  type LogRecord,
  RECORD_BYTES,
  type SqlTransaction,
} from '../ports.ts';
import { encodeDetail, isDetail } from '../protocol/details.ts';
import { keyName, tagNames, wholeCacheName } from '../protocol/names.ts';
import type { Evict } from './evictor.ts';

/** A record is read by every instance, so it is kept small. More keys name their whole cache. */
const MAX_NAMES = 10_000;
/** Tags that do not fit in this with their details are named without them. */
const MAX_DETAILED_BYTES = 2_048;

/** What a write needs of a cache. */
export interface Writable<K> {
  readonly name: string;
  readonly evict: Evict<K>;
  keyToString(key: K): string;
}

/** What one write says that it changed, and how far its commit got. */
export class ChangeSet implements Changes {
  /** Each cache's keys, by their string forms. */
  readonly keysByCache = new Map<Writable<unknown>, Map<string, unknown>>();
  /** Set once `commit` has succeeded. */
  record: LogRecord | undefined;
  commitUnknown: CacheCommitUnknownError | undefined;
  /** Whether the record was left to the caller's transaction. */
  inTransaction = false;

  readonly #log: ChangeLog;
  readonly #names = new Set<string>();
  /** Each detail, followed by its tags. */
  #detailed: readonly string[] = [];
  #closed = false;

  constructor(log: ChangeLog) {
    this.#log = log;
  }

  keys<K>(cache: Cache<K, unknown>, keys: readonly K[]): void {
    const writable = this.#open(cache);
    checkKeys(cache.name, keys);
    const named = this.keysByCache.get(writable) ?? new Map();
    for (const key of keys) named.set(writable.keyToString(key), key);
    this.keysByCache.set(writable, named);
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
    this.#names.add(wholeCacheName(cache));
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
    const keyNames = [...this.keysByCache].flatMap(([{ name }, keys]) => {
      if (keys.size > MAX_NAMES) return wholeCacheName(name);
      const names = [...keys.keys()].map((keyString) => keyName(name, keyString));
      const bytes = bytesOf(names);
      if (bytes > room) return wholeCacheName(name);
      room -= bytes;
      return names;
    });
    return [...keyNames, ...others];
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
