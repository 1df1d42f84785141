/** The options that the catalog's caches have in common. */
import { createHash } from 'node:crypto';
import type { Column } from 'drizzle-orm';
import type { Strategy } from '../../cache/index.ts';

/** What is left out takes the cache library's default, and `strategy` is `auto`. */
export interface CatalogSettings {
  readonly strategy?: Strategy | undefined;
  readonly ttlMs?: number | undefined;
  readonly jitterMs?: number | undefined;
  readonly nullTtlMs?: number | undefined;
  readonly sliding?: boolean | undefined;
}

/** The options that every cache of the catalog starts from. */
export interface CacheDefaults extends CatalogSettings {
  readonly strategy: Strategy;
  readonly allowStale: boolean;
  readonly loadTimeoutMs: number;
  readonly loadQueueLimit: number;
  readonly maxBatchSize: number;
}

export function cacheDefaults(settings: CatalogSettings): CacheDefaults {
  return {
    strategy: settings.strategy ?? 'auto',
    ttlMs: settings.ttlMs,
    jitterMs: settings.jitterMs,
    nullTtlMs: settings.nullTtlMs,
    sliding: settings.sliding,
    allowStale: true,
    loadTimeoutMs: 3_000,
    loadQueueLimit: 200,
    maxBatchSize: 1_000,
  };
}

/**
 * For queries whose keys are made of a client's arguments. There is no limit to the number of those,
 * so these caches share a small LRU, where they can evict only each other.
 */
export const UNBOUNDED_KEYS = {
  strategy: 'pass-through',
  scans: true,
  key: JSON.stringify,
  localOnly: { maxBytes: 24 * 2 ** 20 },
  loadConcurrency: 2,
} as const;

/**
 * A cache's `version`, from the shape of its values: the column that each property is read from,
 * or else a description of it. The version is part of every Redis key, so a release that adds a
 * field never reads an entry that lacks it.
 */
export function versionOf(shape: Readonly<Record<string, Column | string>>): string {
  const properties = Object.entries(shape).map(([key, source]) =>
    typeof source === 'string'
      ? `${key} ${source}`
      : `${key} ${source.name} ${source.getSQLType()}${source.notNull ? ' not null' : ''}`,
  );
  return createHash('sha256').update(properties.sort().join('\n')).digest('hex').slice(0, 8);
}
