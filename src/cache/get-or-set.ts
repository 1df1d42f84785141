import type { CacheOptions } from './api.ts';
import { type Definition, toDefinition } from './options.ts';

/** A call of `getOrSet`. To the cache behind it, the whole call is a key that can load itself. */
export interface Computation {
  readonly key: string;
  readonly compute?: () => unknown;
  readonly ttlMs?: number | undefined;
  readonly tags?: readonly string[] | undefined;
}

const OPTIONS: CacheOptions<Computation, unknown> = {
  name: 'getOrSet',
  key: ({ key }) => key,
  tags: ({ tags }) => tags ?? [],
  load: async (calls) =>
    new Map(await Promise.all(calls.map(async (call) => [call, await call.compute?.()] as const))),
  // These are unrelated computations, and one may wait for another.
  loadConcurrency: 100,
};

export function computationsDefinition(): Definition<Computation, unknown> {
  const definition = toDefinition(OPTIONS);
  return {
    ...definition,
    ttlMs: (call) => call.ttlMs ?? definition.ttlMs(call),
    nullTtlMs: (call) =>
      Math.min(call.ttlMs ?? Number.POSITIVE_INFINITY, definition.nullTtlMs(call)),
  };
}
