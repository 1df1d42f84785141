/**
 * An entry as Redis holds it. The scripts read the first four fields by position.
 *
 *     {"logId":"9f…","seq":42,"mode":"ttl","loadedAt":1…,"refreshAt":null,"expiresAt":1…,"format":3,"value":…}
 *
 * What it depends on beyond what its key and value tell follows as `nested`.
 */

import type { Definition, KeyOptions } from '../api/options.ts';
import type { Clock, LockOwner, SharedStore, Stamp } from '../ports.ts';
import {
  type Address,
  Entry,
  EXPIRY_MODES,
  type ExpiryMode,
  NEVER,
  withNested,
} from '../protocol/entry.ts';
import type { Inputs } from '../protocol/inputs.ts';
import { type Tables, toMatcher } from '../rows/tables.ts';
import type { Addresses } from './addresses.ts';
import { decodeValue, encodeValue } from './codec.ts';

/** An entry in any other format is a miss. */
const FORMAT = 3;

interface Stored extends Stamp {
  readonly mode: ExpiryMode;
  readonly loadedAt: number;
  readonly refreshAt: number | null;
  readonly expiresAt: number | null;
  readonly value: unknown;
  readonly format: number;
  /** With the `digest` of the tables by which its names were made. */
  readonly nested?: Inputs & { readonly tables: number };
}

/** `json` is the encoded value, and `options` its key's, if the caller has them at hand. */
type ToStore<V> = { entry: Entry<V>; json?: string; options?: KeyOptions<V> };

/** One cache's entries in the shared store. A `localOnly` cache has none, and never uses it. */
export class SharedEntries<K, V> {
  readonly #definition: Definition<K, V>;
  readonly #addresses: Addresses<K, V>;
  readonly #tables: Tables;
  readonly #clock: Clock;
  readonly #store: SharedStore;
  readonly #prefix: string;

  constructor(
    definition: Definition<K, V>,
    addresses: Addresses<K, V>,
    tables: Tables,
    clock: Clock,
    store: SharedStore,
  ) {
    const { name, version } = definition;
    this.#definition = definition;
    this.#addresses = addresses;
    this.#tables = tables;
    this.#clock = clock;
    this.#store = store;
    this.#prefix = `${store.prefix}${name}${version === undefined ? '' : `@${version}`}:`;
  }

  keyOf(keyString: string): string {
    return this.#prefix + keyString;
  }

  /** Undefined if the store is down, or not used. */
  async read(keys: readonly { address: Address }[]): Promise<(string | null)[] | undefined> {
    if (this.#definition.localOnly || keys.length === 0) return undefined;
    return await this.#store.read(keys.map(({ address }) => this.keyOf(address.keyString)));
  }

  async store(entries: ToStore<V>[], owner?: LockOwner): Promise<void> {
    if (this.#definition.localOnly || entries.length === 0) return;
    const now = this.#clock.wallMs();
    const stored = entries.map(({ entry, json, options = this.#definition }) => ({
      key: this.keyOf(entry.keyString),
      text: this.#format(entry, json ?? encodeValue(options, entry.name, entry.value)),
      ttlMs: entry.expiresAt - now,
    }));
    await this.#store.store(stored, owner);
  }

  /** Resolves to the modes of the entries that it deleted, or to undefined if the store is down. */
  async drop(keyStrings: readonly string[], write: Stamp): Promise<string[] | undefined> {
    if (this.#definition.localOnly) return [];
    const keys = keyStrings.map((keyString) => this.keyOf(keyString));
    return await this.#store.drop(keys, write);
  }

  /** Undefined if the text is not an entry that this cache can read. */
  parse(
    {
      key,
      address,
      options,
      cursor,
    }: { key: K; address: Address; options: KeyOptions<V>; cursor: Stamp },
    text: string,
  ): Entry<V> | undefined {
    try {
      const stored: Stored = JSON.parse(text);
      const { nested } = stored;
      if (!isWellFormed(stored) || (nested && nested.tables !== this.#tables.digest))
        return undefined;
      const { logId } = cursor;
      const offsetMs = this.#store.clockOffsetMs;
      const lifetime = {
        mode: stored.mode,
        refreshAt: (stored.refreshAt ?? NEVER) - offsetMs,
        expiresAt: (stored.expiresAt ?? NEVER) - offsetMs,
      };
      // Sharing our own string lets every later check of the logId compare two pointers.
      const stamp = stored.logId === logId ? { logId, seq: stored.seq } : stored;
      const value = decodeValue(options, stored.value);
      const whole = withNested(
        this.#addresses.withValue(address, key, value, text.length),
        nested && { ...nested, matchers: nested.matchers.map((each) => toMatcher(each)) },
      );
      return new Entry(whole, stamp, value, stored.loadedAt - offsetMs, lifetime, text.length);
    } catch {
      return undefined;
    }
  }

  #format(entry: Entry<V>, json: string): string {
    // Another caller of `getOrSet` may give other tags, and so must be told of these.
    const inputs = entry.variant ? entry : entry.nested;
    const nested = inputs && {
      tables: this.#tables.digest,
      dependsOn: inputs.dependsOn,
      matchers: inputs.matchers,
    };
    const more = nested ? `,"nested":${JSON.stringify(nested)}` : '';
    const time = (at: number): number | null =>
      at === NEVER ? null : Math.round(at + this.#store.clockOffsetMs);
    return (
      `{"logId":"${entry.logId}","seq":${entry.seq},"mode":"${entry.mode}",` +
      `"loadedAt":${time(entry.loadedAt)},"refreshAt":${time(entry.refreshAt)},` +
      `"expiresAt":${time(entry.expiresAt)},"format":${FORMAT},"value":${json}${more}}`
    );
  }
}

function isWellFormed(stored: Stored): boolean {
  return (
    stored.format === FORMAT &&
    typeof stored.logId === 'string' &&
    typeof stored.seq === 'number' &&
    EXPIRY_MODES.includes(stored.mode) &&
    typeof stored.loadedAt === 'number' &&
    (stored.refreshAt === null || typeof stored.refreshAt === 'number') &&
    (stored.expiresAt === null || typeof stored.expiresAt === 'number') &&
    stored.value !== undefined &&
    (stored.nested?.dependsOn.every(Number.isInteger) ?? true)
  );
}
