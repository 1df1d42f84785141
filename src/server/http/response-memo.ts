/**
 * The bodies of recent responses. The key is the URL of a GET, or the body of a POST.
 *
 * Each entry has a receipt from the cache for everything that the response read. It is served only
 * while that receipt holds: the instance holds a lease, no write has touched those reads, and none
 * has expired. So the memo keeps the cache's promise without being told about writes.
 *
 * An entry never depends on a header. Private responses are not kept, and whatever else
 * headers decide (media type, CORS, 304) is worked out again for each response. Beside its body, an
 * entry keeps each compressed form that has been asked for.
 */
import { LRUCache } from 'lru-cache';
import type { Receipt } from '../../cache/index.ts';
import type { OperationLabel } from '../monitoring/tracing.ts';
import { compress, type Encoding, isWorthCompressing } from './compression.ts';
import type { Answer } from './respond.ts';

interface Entry extends Answer {
  readonly isGet: boolean;
  readonly receipt: Receipt;
  readonly operation: OperationLabel | undefined;
}

/** Longer requests seldom repeat, and would be slow to hash. */
const MAX_KEY_BYTES = 16 * 1024;
/** The entry's object, the headers of its strings, and its slots in the LRU. */
const ENTRY_OVERHEAD_BYTES = 256;
/** So that one large response cannot evict most of the others. */
const MAX_ENTRY_SHARE = 1 / 16;
const SEEN_SLOTS = 1 << 16;

export class ResponseMemo {
  readonly #entries: LRUCache<string, Entry>;
  /** Hashes of the keys that missed lately, in a fixed 256 KiB. A collision costs only time. */
  readonly #seen = new Int32Array(SEEN_SLOTS);

  constructor(maxBytes: number) {
    this.#entries = new LRUCache({
      maxSize: maxBytes,
      maxEntrySize: Math.ceil(maxBytes * MAX_ENTRY_SHARE),
      sizeCalculation: ({ bytes, br = '', gzip = '', receipt }, key) =>
        key.length + bytes.length + br.length + gzip.length + receipt.bytes + ENTRY_OVERHEAD_BYTES,
    });
  }

  get(key: string, isGet: boolean, encoding?: Encoding): Entry | 'outdated' | undefined {
    const entry = this.#entries.get(key);
    // A POST whose body spells a URL must not get the response to that GET.
    if (entry?.isGet !== isGet) return undefined;
    if (!entry.receipt.holds()) {
      this.#entries.delete(key);
      return 'outdated';
    }
    const isWhole = !encoding || entry[encoding] !== undefined || !isWorthCompressing(entry);
    // A copy, because the LRU measures only a new value.
    return isWhole ? entry : this.set(key, { ...entry }, encoding);
  }

  /**
   * Whether a response is worth keeping, which it is from the second time that its key misses. So
   * requests that never repeat take no room. Call it once for each miss.
   */
  admits(key: string): boolean {
    if (key.length > MAX_KEY_BYTES) return false;
    const hash = hashOf(key);
    const slot = (hash >>> 16) & (SEEN_SLOTS - 2);
    if (this.#seen[slot] === hash || this.#seen[slot + 1] === hash) return true;
    // With only one slot each, two keys that collide could overwrite each other for ever.
    this.#seen[Math.random() < 0.5 ? slot : slot + 1] = hash;
    return false;
  }

  set(key: string, entry: Entry, encoding?: Encoding): Entry {
    if (encoding && isWorthCompressing(entry)) compress(entry, encoding);
    this.#entries.set(key, entry);
    return entry;
  }
}

/** FNV-1a, with a last multiplication that carries the final characters into the high bits. */
function hashOf(text: string): number {
  let state = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(state ^ (state >>> 15), 0x85ebca6b);
}
