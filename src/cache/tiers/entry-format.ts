/**
 * An entry as Redis holds it. Releases share Redis, and the scripts read the first four fields by
 * position, so fields may be added after those but never moved.
 *
 *     {"logId":"9f…","seq":42,"mode":"ttl","loadedAt":1…,"refreshAt":null,"expiresAt":1…,"value":…}
 */
import type { Stamp } from '../coherence/change-log.ts';
import { CacheUsageError } from '../errors.ts';
import type { Definition } from '../options.ts';
import { deepFreeze, encode, revive, Unencodable } from './codec.ts';
import { type Address, Entry, MODES, type Mode, NEVER } from './entry.ts';

interface Stored extends Stamp {
  readonly mode: Mode;
  readonly loadedAt: number;
  readonly refreshAt: number | null;
  readonly expiresAt: number | null;
  readonly value: unknown;
}

export class EntryFormat<V> {
  readonly #cache: Pick<Definition<unknown, V>, 'name' | 'codec' | 'maxValueBytes'>;
  readonly #redisClock: { readonly clockOffsetMs: number };

  constructor(
    cache: Pick<Definition<unknown, V>, 'name' | 'codec' | 'maxValueBytes'>,
    redisClock: { readonly clockOffsetMs: number },
  ) {
    this.#cache = cache;
    this.#redisClock = redisClock;
  }

  encodeValue(name: string, value: V | null): string {
    if (value === null) return 'null';
    const { codec, maxValueBytes } = this.#cache;
    const where = `Cache "${this.#cache.name}": the value of ${name}`;
    let json: string;
    try {
      json = encode(codec ? codec.encode(value) : value);
    } catch (cause) {
      const problem =
        cause instanceof Unencodable
          ? `has ${cause.message} at value${cause.path}. Expected JSON data, Date or bigint; ` +
            'for anything else, give a codec.'
          : `could not be encoded: ${Object(cause).message}`;
      throw new CacheUsageError('INVALID_VALUE', `${where} ${problem}`, { cause });
    }
    if (json === 'null') {
      const problem = 'was encoded as null, which stands for a key that does not exist.';
      throw new CacheUsageError('INVALID_VALUE', `${where} ${problem}`);
    }
    const bytes = Buffer.byteLength(json);
    if (bytes > maxValueBytes) {
      const problem = `takes ${bytes} bytes, and maxValueBytes is ${maxValueBytes}.`;
      throw new CacheUsageError('VALUE_TOO_LARGE', `${where} ${problem}`);
    }
    return json;
  }

  /** Every tier's answer comes through here, the loader's too, so they cannot differ. */
  decodeValue(json: unknown): V | null {
    if (json === null) return null;
    const { codec } = this.#cache;
    return codec ? deepFreeze(codec.decode(revive(json))) : (revive(json) as V);
  }

  write(entry: Entry<V>, json: string = this.encodeValue(entry.name, entry.value)): string {
    const time = (at: number): number | null =>
      at === NEVER ? null : Math.round(at + this.#redisClock.clockOffsetMs);
    return (
      `{"logId":"${entry.logId}","seq":${entry.seq},"mode":"${entry.mode}",` +
      `"loadedAt":${time(entry.loadedAt)},"refreshAt":${time(entry.refreshAt)},` +
      `"expiresAt":${time(entry.expiresAt)},"value":${json}}`
    );
  }

  /** Undefined if the text is not an entry that this cache can read. */
  read(address: Address, text: string, logId: string): Entry<V> | undefined {
    try {
      const stored: Stored = JSON.parse(text);
      if (!isSound(stored)) return undefined;
      const offsetMs = this.#redisClock.clockOffsetMs;
      const lifetime = {
        mode: stored.mode,
        refreshAt: (stored.refreshAt ?? NEVER) - offsetMs,
        expiresAt: (stored.expiresAt ?? NEVER) - offsetMs,
      };
      // Sharing our own string lets every later check of the logId compare two pointers.
      const stamp = stored.logId === logId ? { logId, seq: stored.seq } : stored;
      const value = this.decodeValue(stored.value);
      return new Entry(address, stamp, value, stored.loadedAt - offsetMs, lifetime, text.length);
    } catch {
      return undefined;
    }
  }
}

function isSound({ logId, seq, mode, loadedAt, refreshAt, expiresAt, value }: Stored): boolean {
  return (
    typeof logId === 'string' &&
    typeof seq === 'number' &&
    MODES.includes(mode) &&
    typeof loadedAt === 'number' &&
    (refreshAt === null || typeof refreshAt === 'number') &&
    (expiresAt === null || typeof expiresAt === 'number') &&
    value !== undefined
  );
}
