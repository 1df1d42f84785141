import { type Definition, toDefinition } from '../api/options.ts';
import type { GetOrSetOptions, ReadScope } from '../api/types.ts';

/** A call of `getOrSet`. To the cache behind it, the whole call is a key that can load itself. */
export interface Computation {
  readonly key: string;
  readonly compute?: (scope: ReadScope) => unknown;
  readonly options: GetOrSetOptions<unknown> & { readonly tracked?: boolean | undefined };
}

export function computationsDefinition(): Definition<Computation, unknown> {
  const definition = toDefinition<Computation, unknown>({
    name: 'getOrSet',
    key: ({ key }) => key,
    tags: ({ options }) => options.tags ?? [],
    // Each read is of one key, and so is each load.
    async load(calls: Computation[], ...scope: ReadScope[]) {
      const call = calls[0] as Computation;
      return new Map([[call, await call.compute?.(...(scope as [ReadScope]))]]);
    },
    // These are unrelated computations.
    loadConcurrency: 100,
  });
  return {
    ...definition,
    variantOf({ options: { tracked, tags } }): string {
      let variant = tracked ? 'tracked' : '';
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
      tracked: options.tracked ?? false,
    }),
  };
}
