/**
 * The bodies of recent responses, by the exact bytes of the request that produced them.
 *
 * An entry is served only while its receipt holds: the instance is sure, no write has named
 * anything that the response read, and none of that has expired. So the memo keeps the cache's
 * promise without being told about writes.
 *
 * An entry never depends on a header. Answers that needed a token are not kept, and whatever else
 * headers decide (media type, CORS, 304) is worked out again for each response.
 */
import { LRUCache } from 'lru-cache';
import type { Receipt } from '../../cache/index.ts';
import { Doorkeeper } from './doorkeeper.ts';

export interface Memoised {
  /** UTF-8, with a character for each byte. A small Buffer would hold on to a whole pool slab. */
  readonly bytes: string;
  /** Answers to GET have one, and answers to POST do not. */
  readonly etag: string | undefined;
  readonly receipt: Receipt;
}

/** Longer requests seldom repeat, and would be slow to hash. */
const MAX_REQUEST_BYTES = 16 * 1024;
/** The entry's object, the heads of its strings, and its slots in the LRU. */
const ENTRY_OVERHEAD_BYTES = 256;
/** No one response may push out much of the rest. */
const MAX_ENTRY_SHARE = 1 / 16;

export class ResponseMemo {
  readonly #entries: LRUCache<string, Memoised>;
  readonly #doorkeeper = new Doorkeeper();

  constructor(maxBytes: number) {
    this.#entries = new LRUCache({
      maxSize: maxBytes,
      maxEntrySize: Math.ceil(maxBytes * MAX_ENTRY_SHARE),
      sizeCalculation: ({ bytes, receipt }, request) =>
        request.length + bytes.length + receipt.bytes + ENTRY_OVERHEAD_BYTES,
    });
  }

  /** `request` is the URL of a GET or the body of a POST. */
  get(request: string, isGet: boolean): Memoised | undefined {
    const entry = this.#entries.get(request);
    // A POST whose body spells a URL is not that GET.
    if (entry === undefined || isGet !== (entry.etag !== undefined)) return undefined;
    if (entry.receipt.holds()) return entry;
    this.#entries.delete(request);
    return undefined;
  }

  /** Call it once for each miss. It says true from the second time that a request is seen. */
  wants(request: string): boolean {
    return request.length <= MAX_REQUEST_BYTES && this.#doorkeeper.recurs(request);
  }

  set(request: string, entry: Memoised): void {
    this.#entries.set(request, entry);
  }
}
