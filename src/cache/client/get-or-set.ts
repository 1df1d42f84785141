import { type Definition, toDefinition } from '../api/options.ts';
import type { GetOrSetOptions, ReadScope } from '../api/types.ts';

/** A call of `getOrSet`. To the cache behind it, the whole call is a key that can load itself. */
export interface Computation {
  readonly key: string;
  readonly compute?: (scope: ReadScope) => unknown;
  readonly options: GetOrSetOptions<unknown>;
}

export function computationsDefinition(): Definition<Computation, unknown> {
  const definition = toDefinition<Computation, unknown>({
    name: 'getOrSet',
    key: ({ key }) => key,
    tags: ({ options }) => options.tags ?? [],
    // So each read, which is of one key, is a load of its own.
    batch: false,
    async load(calls, scope) {
      const call = calls[0] as Computation;
      return new Map([[call, await call.compute?.(scope)]]);
    },
    // These are unrelated computations.
    loadConcurrency: 100,
  });
  return {
    ...definition,
    variantOf({ options: { tags } }): string {
      let variant = '';
      for (const tag of tags ?? []) variant += ` ${tag.length} ${tag}`;
      return variant;
    },
    optionsOf: ({ options }) => ({
      name: definition.name,
      ttlMs: options.ttlMs ?? definition.ttlMs,
      nullTtlMs: Math.min(options.ttlMs ?? Number.POSITIVE_INFINITY, definition.nullTtlMs),
      jitterMs: options.jitterMs,
      codec: options.codec,
      maxValueBytes: options.maxValueBytes ?? definition.maxValueBytes,
      lockWaitMs: options.lockWaitMs ?? definition.lockWaitMs,
      loadTimeoutMs: options.loadTimeoutMs ?? definition.loadTimeoutMs,
    }),
  };
}
