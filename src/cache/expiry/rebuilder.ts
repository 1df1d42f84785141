import { AsyncResource } from 'node:async_hooks';
import type { Metrics } from '../observe/metrics.ts';
import { untraced } from '../observe/tracing.ts';
import type { Clock } from '../ports.ts';
import type { Asker, Entry, ExpiryMode } from '../protocol/entry.ts';
import type { ReadMode } from '../protocol/protocol.ts';
import type { Refresh } from '../read/flight.ts';
import { outsideLoads } from '../read/nesting.ts';
import type { ReadThrough } from '../read/read-through.ts';
import type { Background } from '../runtime/background.ts';

const QUEUE_LIMIT = 1_000;
const BATCH_KEYS = 100;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 30_000;

interface Job<K> extends Refresh, Asker<K> {
  /** The entry that is served meanwhile, if there is one. */
  readonly old: Entry | undefined;
}

export interface Rebuilder<K> {
  queued(): number;
  /** The keys that `read` asks for are one request's, so they may be rebuilt in one batch. */
  together<T>(read: () => T): T;
  /** For an entry that has expired logically. */
  refresh(key: K, old: Entry, now: number): void;
  /** Notes who asked for an entry that must not go cold, so that `replaced` can load it again. */
  keepWarm(key: K, entry: Entry): void;
  /** For an entry that a record has just outdated. */
  replaced(entry: Entry): void;
  /** For a key that this instance wrote. Only with `batch` may the writer load it. */
  written(key: K, keyString: string, mode: ExpiryMode): void;
}

/**
 * Loads entries again in the background. A rebuild takes the key's lock like any other load, so
 * one instance does the work and the rest pick up its entry.
 *
 * A loader may take its tenant from `AsyncLocalStorage`. So without `batch`, each key is loaded in
 * the async context of a request that asked for it.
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
  let request: { context?: AsyncResource } | undefined;

  return {
    queued: () => queue.size,
    together<T>(read: () => T): T {
      const before = request;
      request = {};
      try {
        return read();
      } finally {
        request = before;
      }
    },
    refresh(key, old, now): void {
      if (now < old.rebuildAt) return;
      // A warmed entry stays warmed. A hot one is hot again only if its key still is.
      const mode = old.mode === 'warmed' ? old.mode : undefined;
      const job = { key, context: currentContext(), mode, old };
      if (enqueue(old.keyString, job)) old.rebuildAt = Number.POSITIVE_INFINITY;
    },
    keepWarm(key, entry): void {
      if (!batch && entry.mode !== 'ttl') entry.asker ??= { key, context: currentContext() };
    },
    replaced({ keyString, asker, mode }): void {
      if (asker) enqueue(keyString, { ...(asker as Asker<K>), mode, old: undefined });
    },
    written(key, keyString, mode): void {
      if (batch) enqueue(keyString, { key, context: undefined, mode, old: undefined });
    },
  };

  function currentContext(): AsyncResource | undefined {
    if (batch) return undefined;
    const context = request?.context ?? new AsyncResource('CacheRebuild');
    if (request) request.context = context;
    return context;
  }

  /** A full queue drops the job. The next read asks again, or loads the key itself. */
  function enqueue(keyString: string, job: Job<K>): boolean {
    const queued = queue.get(keyString);
    if (background.closed || (!queued && queue.size >= QUEUE_LIMIT)) return false;
    if (queued?.old) queued.old.rebuildAt = 0;
    queue.set(keyString, job);
    if (workers < rebuildConcurrency) void background.run('rebuild', work());
    return true;
  }

  async function work(): Promise<void> {
    workers++;
    try {
      // Lets the other keys of the same read join the batch, and the reader go first.
      await Promise.resolve();
      for (const { context } of queue.values()) {
        const next = [...queue].filter(([, job]) => job.context === context).slice(0, BATCH_KEYS);
        for (const [keyString] of next) queue.delete(keyString);
        const jobs = next.map(([, job]) => job);
        const run = (): Promise<void> => outsideLoads(() => untraced(() => rebuild(jobs)));
        await (context ? context.runInAsyncScope(run) : run());
      }
    } finally {
      workers--;
    }
  }

  async function rebuild(jobs: readonly Job<K>[]): Promise<void> {
    const startedAt = clock.monotonicMs();
    const keys = jobs.map(({ key }) => key);
    const results = await readThrough(keys, mode(), jobs);
    for (const [i, { key, context, old }] of jobs.entries()) {
      const entry = results[i]?.entry;
      if (context && entry && entry.mode !== 'ttl') entry.asker ??= { key, context };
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
