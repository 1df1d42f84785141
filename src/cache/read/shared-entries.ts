/**
 * An entry as Redis holds it. Releases share Redis, and the scripts read the first four fields by
 * position, so fields may be added after those but never moved.
 *
 *     {"logId":"9f…","seq":42,"mode":"ttl","loadedAt":1…,"refreshAt":null,"expiresAt":1…,"value":…}
 *
 * What an entry depends on beyond its key's own tags follows as `dependsOn`, in hashes of names.
 */

import type { Definition, KeyOptions } from '../api/options.ts';
import type { Clock, LockOwner, SharedStore, Stamp } from '../ports.ts';
import {
  type Address,
  dependingOn,
  Entry,
  EXPIRY_MODES,
  type ExpiryMode,
  NEVER,
} from '../protocol/entry.ts';
import type { NameHash } from '../protocol/names.ts';
import { decodeValue, encodeValue } from './codec.ts';

interface Stored extends Stamp {
  readonly mode: ExpiryMode;
  readonly loadedAt: number;
  readonly refreshAt: number | null;
  readonly expiresAt: number | null;
  readonly value: unknown;
  readonly dependsOn?: readonly NameHash[];
  readonly tracked?: true;
}

type Format<V> = KeyOptions<V> & Pick<Definition<never, V>, 'version' | 'localOnly' | 'proven'>;

/** `json` is the encoded value, and `options` its key's, if the caller has them at hand. */
type ToStore<V> = { entry: Entry<V>; json?: string; options?: KeyOptions<V> };

/** One cache's entries in the shared store. A `localOnly` cache has none, and never uses it. */
export class SharedEntries<V> {
  readonly #definition: Format<V>;
  readonly #clock: Clock;
  readonly #store: SharedStore;
  readonly #prefix: string;

  constructor(definition: Format<V>, clock: Clock, store: SharedStore) {
    const { name, version, proven } = definition;
    this.#definition = definition;
    this.#clock = clock;
    this.#store = store;
    // Proven entries are kept apart from those of a release that could not tell who answered.
    const suffix = `${version === undefined ? '' : `@${version}`}${proven ? '+' : ''}`;
    this.#prefix = `${store.prefix}${name}${suffix}:`;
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
      text: this.#format(entry, json ?? encodeValue(options, entry.name, entry.value), options),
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
    address: Address,
    options: KeyOptions<V>,
    text: string,
    logId: string,
  ): Entry<V> | undefined {
    try {
      const stored: Stored = JSON.parse(text);
      if (!isWellFormed(stored) || (options.tracked && !stored.tracked)) return undefined;
      const offsetMs = this.#store.clockOffsetMs;
      const lifetime = {
        mode: stored.mode,
        refreshAt: (stored.refreshAt ?? NEVER) - offsetMs,
        expiresAt: (stored.expiresAt ?? NEVER) - offsetMs,
      };
      // Sharing our own string lets every later check of the logId compare two pointers.
      const stamp = stored.logId === logId ? { logId, seq: stored.seq } : stored;
      const value = decodeValue(options, stored.value);
      const whole = dependingOn(address, stored.dependsOn);
      return new Entry(whole, stamp, value, stored.loadedAt - offsetMs, lifetime, text.length);
    } catch {
      return undefined;
    }
  }

  #format(entry: Entry<V>, json: string, { tracked }: KeyOptions<V>): string {
    const more = tracked || entry.variant ? `,"dependsOn":[${entry.dependsOn.slice(2)}]` : '';
    const time = (at: number): number | null =>
      at === NEVER ? null : Math.round(at + this.#store.clockOffsetMs);
    return (
      `{"logId":"${entry.logId}","seq":${entry.seq},"mode":"${entry.mode}",` +
      `"loadedAt":${time(entry.loadedAt)},"refreshAt":${time(entry.refreshAt)},` +
      `"expiresAt":${time(entry.expiresAt)},"value":${json}${more}${tracked ? ',"tracked":true' : ''}}`
    );
  }
}

function isWellFormed(stored: Stored): boolean {
  return (
    typeof stored.logId === 'string' &&
    typeof stored.seq === 'number' &&
    EXPIRY_MODES.includes(stored.mode) &&
    typeof stored.loadedAt === 'number' &&
    (stored.refreshAt === null || typeof stored.refreshAt === 'number') &&
    (stored.expiresAt === null || typeof stored.expiresAt === 'number') &&
    stored.value !== undefined &&
    (stored.dependsOn?.every(Number.isInteger) ?? true)
  );
}
