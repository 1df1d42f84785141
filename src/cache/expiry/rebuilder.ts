import type { Metrics } from '../observe/metrics.ts';
import { untraced } from '../observe/tracing.ts';
import type { Clock } from '../ports.ts';
import type { Entry, ExpiryMode } from '../protocol/entry.ts';
import type { ReadMode } from '../protocol/protocol.ts';
import { inNoRequest } from '../read/context.ts';
import type { Refresh } from '../read/flight.ts';
import type { ReadThrough } from '../read/read-through.ts';
import type { Background } from '../runtime/background.ts';

const QUEUE_LIMIT = 1_000;
const BATCH_KEYS = 100;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 30_000;

interface Job<K> extends Refresh {
  readonly key: K;
  /** The entry that is served meanwhile, if there is one. */
  readonly old: Entry | undefined;
}

export interface Rebuilder<K> {
  queued(): number;
  /** For an entry that has expired logically. */
  refresh(key: K, old: Entry, now: number): void;
  /** For a key that was being kept warm in this mode, and that a write has just replaced. */
  rewarm(key: K, keyString: string, mode: ExpiryMode): void;
}

/**
 * Loads entries again in the background. A rebuild takes the key's lock like any other load, so
 * one instance does the work and the rest pick up its entry.
 */
export function createRebuilder<K>(
  { rebuildConcurrency, batch }: { rebuildConcurrency: number; batch: boolean },
  readThrough: ReadThrough<K, unknown>,
  mode: () => ReadMode,
  clock: Clock,
  background: Background,
  metrics: Metrics,
): Rebuilder<K> {
  const queue = new Map<string, Job<K>>();
  let workers = 0;

  return {
    queued: () => queue.size,
    refresh(key, old, now): void {
      if (now < old.rebuildAt) return;
      // A warmed entry stays warmed. A hot one is hot again only if its key still is.
      const mode = old.mode === 'warmed' ? old.mode : undefined;
      if (enqueue(old.keyString, { key, mode, old })) old.rebuildAt = Number.POSITIVE_INFINITY;
    },
    rewarm: (key, keyString, mode) => enqueue(keyString, { key, mode, old: undefined }),
  };

  /** A full queue drops the job. The next read asks again, or loads the key itself. */
  function enqueue(keyString: string, job: Job<K>): boolean {
    const queued = queue.get(keyString);
    if (background.closed || (!queued && queue.size >= QUEUE_LIMIT)) return false;
    if (queued?.old) queued.old.rebuildAt = 0;
    queue.set(keyString, job);
    if (workers >= rebuildConcurrency) return true;
    workers++;
    // It begins a moment later, so the other keys of the same read join the batch.
    const working = untraced(() => inNoRequest(work));
    void background.run('rebuild', working);
    return true;
  }

  async function work(): Promise<void> {
    try {
      while (queue.size > 0) {
        const next = [...queue].slice(0, batch ? BATCH_KEYS : 1);
        for (const [keyString] of next) queue.delete(keyString);
        await rebuild(next.map(([, job]) => job));
      }
    } finally {
      workers--;
    }
  }

  async function rebuild(jobs: readonly Job<K>[]): Promise<void> {
    const startedAt = clock.monotonicMs();
    const keys = jobs.map(({ key }) => key);
    const results = await readThrough(keys, mode(), jobs);
    for (const { old } of jobs) {
      if (!old) continue;
      // This matters only after a failure. After a success the old entry has been replaced.
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** old.failedRebuilds++, MAX_BACKOFF_MS);
      old.rebuildAt = clock.wallMs() + backoffMs;
    }
    const failure = results.find((result) => result.failure)?.failure;
    const durationMs = clock.monotonicMs() - startedAt;
    metrics.counts.rebuilds += results.filter(
      (each) => each.entry && each.from === 'source',
    ).length;
    metrics.ended('rebuild', { keys: jobs.length, durationMs, ...failure });
  }
}
