import type { Entry, Mode } from '../tiers/entry.ts';
import type { Fetcher } from './fetcher.ts';
import { Flight } from './flight.ts';
import type { CacheParts } from './parts.ts';

const QUEUE_LIMIT = 1_000;
const BATCH_KEYS = 100;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 30_000;

interface Job<K> {
  readonly key: K;
  readonly text: string;
  readonly wish: Mode | undefined;
  /** The entry that is served meanwhile, if there is one. */
  readonly old: Entry | undefined;
}

/**
 * Loads entries again in the background. A rebuild takes the key's lock like any other load, so
 * one instance does the work and the rest pick up its entry.
 */
export class Rebuilder<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #fetcher: Fetcher<K, V>;
  readonly #queue = new Map<string, Job<K>>();
  #workers = 0;

  constructor(parts: CacheParts<K, V>, fetcher: Fetcher<K, V>) {
    this.#parts = parts;
    this.#fetcher = fetcher;
  }

  get queued(): number {
    return this.#queue.size;
  }

  /** For an entry whose time is up. */
  refresh(key: K, old: Entry, now: number): void {
    if (now < old.rebuildAt) return;
    // Heat is not kept: the new entry is hot only if the key still is.
    const wish = old.mode === 'warmed' ? old.mode : undefined;
    if (this.#enqueue({ key, text: old.text, wish, old })) old.rebuildAt = Number.POSITIVE_INFINITY;
  }

  /** For a key whose entry a write has deleted. */
  rewarm(key: K, text: string, mode: Mode): void {
    this.#enqueue({ key, text, wish: mode, old: undefined });
  }

  /** A full queue drops the job. The next read asks again, or loads the key itself. */
  #enqueue(job: Job<K>): boolean {
    const { background, closing, definition } = this.#parts;
    const queued = this.#queue.get(job.text);
    if (closing.aborted || (!queued && this.#queue.size >= QUEUE_LIMIT)) return false;
    if (queued?.old) queued.old.rebuildAt = 0;
    this.#queue.set(job.text, job);
    if (this.#workers < definition.rebuildConcurrency) void background.run('rebuild', this.#work());
    return true;
  }

  async #work(): Promise<void> {
    this.#workers++;
    try {
      // Lets the other keys of the same read join the batch, and the reader go first.
      await Promise.resolve();
      while (this.#queue.size > 0) await this.#rebuild(this.#takeBatch());
    } finally {
      this.#workers--;
    }
  }

  #takeBatch(): Job<K>[] {
    const batch: Job<K>[] = [];
    for (const job of this.#queue.values()) {
      this.#queue.delete(job.text);
      if (batch.push(job) === BATCH_KEYS) break;
    }
    return batch;
  }

  async #rebuild(jobs: readonly Job<K>[]): Promise<void> {
    const { clock, coherence, counts, definition, events, tiers } = this.#parts;
    const startedAt = clock.monotonicMs();
    const flights = jobs.map(
      ({ key, text, wish }) =>
        new Flight<K, V>(key, tiers.address(key, text), coherence.follower, { wish }),
    );
    await this.#fetcher.fly(flights, 'sure');

    jobs.forEach(({ old }, i) => {
      if (flights[i]?.entry && flights[i].tier === 'source') counts.rebuilds++;
      if (!old) return;
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** old.failedRebuilds++, MAX_BACKOFF_MS);
      // After a success the old entry has been replaced, and nobody looks at this.
      old.rebuildAt = clock.wallMs() + backoffMs;
    });
    events.emit.rebuild?.({
      cache: definition.name,
      keys: jobs.length,
      durationMs: clock.monotonicMs() - startedAt,
      ...flights.find(({ failure }) => failure)?.failure,
    });
  }
}
