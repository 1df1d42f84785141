/** Every option's rule and default. What each one means is said in types.ts. */

import { isPlainKey, keyToString, tagNames } from '../protocol/names.ts';
import {
  aBoolean,
  aFunction,
  arrayOf,
  checkOptions,
  describe,
  invalid,
  MAX_TIMER_MS,
  objectWith,
  type Rule,
  rule,
  wholeNumber,
} from './check.ts';
import type {
  BloomOptions,
  CacheOptions,
  ConnectOptions,
  GetOrSetOptions,
  InvalidateTarget,
  Strategy,
  WatchOptions,
  WriteOptions,
} from './types.ts';

export const DAY_MS: number = 24 * 3_600_000;

const STRATEGIES: readonly unknown[] = ['pass-through', 'mutex', 'logical', 'pinned', 'auto'];
const STRATEGY_NAMES = STRATEGIES.map(describe).join(', ');

const timeout = wholeNumber(1, MAX_TIMER_MS);
const anObject = rule('an object', (value) => typeof value === 'object' && value !== null);
const aString = rule('a string', (value) => typeof value === 'string');
const strings = arrayOf('strings', (value) => typeof value === 'string');
const cacheName = rule(
  'up to 64 letters, digits, "_", "." or "-"',
  (value) => typeof value === 'string' && /^[\w.-]{1,64}$/.test(value),
);
const maxAge = objectWith({ maxAgeMs: wholeNumber(1) });

export const CONNECT_RULES: Record<keyof ConnectOptions, Rule> = {
  redis: {
    ...rule(
      'a Redis URL or an ioredis client (for node-redis, give its URL)',
      (value) => typeof value === 'string' || aFunction.accepts(Object(value).defineCommand),
    ),
    required: true,
  },
  redisTls: anObject,
  redisTimeoutMs: timeout,
  prefix: rule(
    'a string without braces',
    (value) => typeof value === 'string' && !/[{}]/.test(value),
  ),
  log: rule('what mysqlChangeLog(pool) or postgresChangeLog(pool) returns', (value) =>
    aFunction.accepts(Object(value).append),
  ),
  lruMaxBytes: wholeNumber(1024),
  member: aBoolean,
  port: wholeNumber(1, 65_535),
};

export const WRITE_RULES: Record<keyof WriteOptions, Rule> = {
  wait: aBoolean,
  repeatAfterMs: wholeNumber(1, 60_000),
};

export const TARGET_RULES: Record<keyof InvalidateTarget, Rule> = {
  tags: strings,
  caches: arrayOf('cache names', cacheName.accepts),
  keys: strings,
  tables: strings,
};

export const WATCH_RULES: Record<keyof WatchOptions, Rule> = {
  key: aString,
  group: aString,
  signal: rule('an AbortSignal', (value) => value instanceof AbortSignal),
};

export const CACHE_RULES: Record<keyof CacheOptions<unknown, unknown>, Rule> = {
  name: { ...cacheName, required: true },
  load: { ...aFunction, required: true },
  rows: objectWith({ table: aString, column: aString }),
  dependsOn: aFunction,
  mend: aFunction,
  proven: aBoolean,
  tracked: aBoolean,
  batch: aBoolean,
  maxBatchSize: wholeNumber(1),
  leaf: aBoolean,
  strategy: rule(
    `${STRATEGY_NAMES} or a function of the key`,
    (value) => STRATEGIES.includes(value) || aFunction.accepts(value),
  ),
  ttlMs: wholeNumber(1),
  jitterMs: wholeNumber(0),
  nullTtlMs: wholeNumber(0),
  tags: aFunction,
  affectedBy: aFunction,
  key: aFunction,
  codec: objectWith({ encode: aFunction, decode: aFunction }),
  version: rule(
    `a number, or ${cacheName.expected}`,
    (value) => Number.isFinite(value) || cacheName.accepts(value),
  ),
  sliding: rule(
    `true, false or ${maxAge.expected}`,
    (value) => aBoolean.accepts(value) || maxAge.accepts(value),
  ),
  bloom: objectWith({ count: aFunction, keys: aFunction }),
  allowStale: aBoolean,
  localOnly: objectWith({ maxBytes: wholeNumber(1024) }),
  maxValueBytes: wholeNumber(1, 256 * 2 ** 20),
  lockTtlMs: timeout,
  lockWaitMs: wholeNumber(0, MAX_TIMER_MS),
  loadConcurrency: wholeNumber(1),
  loadQueueLimit: wholeNumber(0),
  loadTimeoutMs: timeout,
  rebuildConcurrency: wholeNumber(1),
  hotReads: wholeNumber(1, 10_000),
  hotHalfLifeMs: wholeNumber(1),
};

export const GET_OR_SET_RULES: Record<keyof GetOrSetOptions, Rule> = {
  ttlMs: CACHE_RULES.ttlMs,
  jitterMs: CACHE_RULES.jitterMs,
  codec: CACHE_RULES.codec,
  maxValueBytes: CACHE_RULES.maxValueBytes,
  lockWaitMs: CACHE_RULES.lockWaitMs,
  loadTimeoutMs: CACHE_RULES.loadTimeoutMs,
  tracked: aBoolean,
  tags: strings,
  scope: anObject,
};

const DEFAULTS = {
  ttlMs: 30 * 60_000,
  nullTtlMs: 2 * 60_000,
  proven: false,
  tracked: false,
  batch: true,
  leaf: false,
  allowStale: false,
  maxValueBytes: 2 ** 20,
  lockTtlMs: 10_000,
  lockWaitMs: 5_000,
  loadConcurrency: 10,
  loadQueueLimit: 1_000,
  loadTimeoutMs: 30_000,
  rebuildConcurrency: 10,
  hotReads: 32,
  hotHalfLifeMs: 10_000,
};

type AsGiven =
  | 'name'
  | 'load'
  | 'rows'
  | 'dependsOn'
  | 'mend'
  | 'affectedBy'
  | 'codec'
  | 'version'
  | 'localOnly'
  | 'jitterMs'
  | 'maxBatchSize';

/** The options that each call of `getOrSet` sets for itself. */
export type KeyOptions<V> = Pick<
  Definition<never, V>,
  'name' | 'nullTtlMs' | Exclude<keyof GetOrSetOptions, 'tags' | 'scope' | 'tracked'>
>;

/** A cache's options, checked, with the defaults filled in. */
export interface Definition<K, V>
  extends Pick<CacheOptions<K, V>, AsGiven>,
    Readonly<typeof DEFAULTS> {
  /** Undefined unless the TTL slides. */
  readonly slidingMaxAgeMs: number | undefined;
  readonly bloom: (BloomOptions<K> & { readonly everyMs: number }) | undefined;
  /** The names of a key's tags. */
  readonly tags: ((key: K) => string[]) | undefined;
  optionsOf(key: K): KeyOptions<V>;
  /** Set if callers may ask for one key with different dependencies. Equal strings mean the same. */
  readonly variantOf?: (key: K) => string;
  keyToString(key: K): string;
  /** Whether a key is its own string form, with no `key` function. */
  readonly plainKeys: boolean;
  /** For a key in the loader's result, where an object key may be given in its string form. */
  loadedKeyToString(key: unknown): string | undefined;
  strategy(key: K, value?: V): Strategy;
}

export function toDefinition<K, V>(options: CacheOptions<K, V>): Definition<K, V> {
  const where = cacheName.accepts(options?.name) ? `Cache "${options.name}"` : 'define';
  checkOptions(where, options, CACHE_RULES);
  const { name, key: keyOf, strategy = 'mutex', sliding, bloom, tags } = options;
  if (options.rows && keyOf) {
    throw invalid(
      `${where}: with rows, a key is the column's value, so there can be no key option.`,
    );
  }
  const stringOf = (key: K): string => keyToString(name, keyOf ? keyOf(key) : key);

  function chosenStrategy(choose: (key: K, value?: V) => Strategy, key: K, value?: V): Strategy {
    const chosen = choose(key, value);
    if (STRATEGIES.includes(chosen)) return chosen;
    throw invalid(
      `${where}: strategy must return ${STRATEGY_NAMES}, but gave ${describe(chosen)}.`,
    );
  }

  const all = Object.keys(CACHE_RULES).map((option) => [option, Object(options)[option]]);
  const definition: Definition<K, V> = {
    ...DEFAULTS,
    ...Object.fromEntries(all.filter(([, value]) => value !== undefined)),
    name,
    load: options.load.bind(options),
    bloom: bloom && {
      count: bloom.count.bind(bloom),
      keys: bloom.keys.bind(bloom),
      everyMs: options.ttlMs ?? DEFAULTS.ttlMs,
    },
    keyToString: stringOf,
    tags: tags && ((key) => tagNames(where, tags(key))),
    plainKeys: !keyOf,
    loadedKeyToString(key): string | undefined {
      const plain = keyOf && typeof key === 'object' && key !== null ? keyOf(key as K) : key;
      return isPlainKey(plain) ? keyToString(name, plain) : undefined;
    },
    strategy:
      typeof strategy === 'string'
        ? () => strategy
        : (key, value) => chosenStrategy(strategy, key, value),
    slidingMaxAgeMs: sliding === true ? DAY_MS : sliding ? sliding.maxAgeMs : undefined,
    optionsOf: () => definition,
  };
  return definition;
}
