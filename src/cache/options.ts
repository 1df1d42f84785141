/** Every option's rule and default. What each one means is said in api.ts. */
import type {
  BloomOptions,
  CacheOptions,
  ConnectOptions,
  GetOrSetOptions,
  InvalidateTarget,
  Strategy,
  WriteOptions,
} from './api.ts';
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
import { isPlainKey, keyText } from './names.ts';

export const DAY_MS: number = 24 * 3_600_000;

const STRATEGIES: readonly unknown[] = ['pass-through', 'mutex', 'logical', 'pinned', 'auto'];
const STRATEGY_NAMES = STRATEGIES.map(describe).join(', ');

const timeout = wholeNumber(1, MAX_TIMER_MS);
const anObject = rule('an object', (value) => typeof value === 'object' && value !== null);
const strings = arrayOf('strings', (value) => typeof value === 'string');
const cacheName = rule(
  'up to 64 letters, digits, "_", "." or "-"',
  (value) => typeof value === 'string' && /^[\w.-]{1,64}$/.test(value),
);
const maxAge = objectWith({ maxAgeMs: wholeNumber(1) });

export const CONNECT_RULES: Record<keyof ConnectOptions, Rule> = {
  redis: {
    ...rule(
      'a Redis URL or an ioredis client',
      (value) => typeof value === 'string' || aFunction.accepts(Object(value).duplicate),
    ),
    required: true,
  },
  redisTls: anObject,
  redisTimeoutMs: timeout,
  prefix: rule(
    'a string without braces',
    (value) => typeof value === 'string' && !/[{}]/.test(value),
  ),
  log: rule('what mysqlChangeLog(pool) returns', (value) =>
    aFunction.accepts(Object(value).append),
  ),
  lruMaxBytes: wholeNumber(1024),
  member: aBoolean,
};

export const WRITE_RULES: Record<keyof WriteOptions, Rule> = {
  wait: aBoolean,
  repeatAfterMs: wholeNumber(1, 60_000),
};

export const TARGET_RULES: Record<keyof InvalidateTarget, Rule> = {
  tags: strings,
  caches: arrayOf('cache names', cacheName.accepts),
  keys: strings,
};

export const GET_OR_SET_RULES: Record<keyof GetOrSetOptions, Rule> = {
  ttlMs: wholeNumber(1),
  tags: strings,
  scope: anObject,
};

const CACHE_RULES: Record<keyof CacheOptions<unknown, unknown>, Rule> = {
  name: { ...cacheName, required: true },
  load: { ...aFunction, required: true },
  strategy: rule(
    `${STRATEGY_NAMES} or a function of the key`,
    (value) => STRATEGIES.includes(value) || aFunction.accepts(value),
  ),
  ttlMs: wholeNumber(1),
  jitterMs: wholeNumber(0),
  nullTtlMs: wholeNumber(0),
  tags: aFunction,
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

type Defaulted<T, Name extends keyof T> = { readonly [N in Name]-?: NonNullable<T[N]> };

export interface BloomSource<K> extends BloomOptions<K> {
  readonly everyMs: number;
}

/** A cache's options, checked, with the defaults filled in. */
export interface Definition<K, V>
  extends Readonly<
      Pick<CacheOptions<K, V>, 'name' | 'load' | 'tags' | 'codec' | 'version' | 'localOnly'>
    >,
    Defaulted<
      CacheOptions<K, V>,
      | 'allowStale'
      | 'maxValueBytes'
      | 'lockTtlMs'
      | 'lockWaitMs'
      | 'loadConcurrency'
      | 'loadQueueLimit'
      | 'loadTimeoutMs'
      | 'rebuildConcurrency'
      | 'hotReads'
      | 'hotHalfLifeMs'
    > {
  /** Undefined unless the TTL slides. */
  readonly slidingMaxAgeMs: number | undefined;
  readonly jitterMs: number | undefined;
  readonly bloom: BloomSource<K> | undefined;
  ttlMs(key: K): number;
  nullTtlMs(key: K): number;
  text(key: K): string;
  /** Whether a key is its own string form, with no `key` function. */
  readonly plainKeys: boolean;
  /** For a key in the loader's result, where an object key may be given in its string form. */
  loadedText(key: unknown): string | undefined;
  strategy(key: K, value?: V): Strategy;
}

export function toDefinition<K, V>(options: CacheOptions<K, V>): Definition<K, V> {
  const where = cacheName.accepts(options?.name) ? `Cache "${options.name}"` : 'define';
  checkOptions(where, options, CACHE_RULES);
  const { name, key: keyOf, strategy = 'mutex', sliding, bloom } = options;
  const { ttlMs = 30 * 60_000, nullTtlMs = 2 * 60_000 } = options;

  function chosenStrategy(choose: (key: K, value?: V) => Strategy, key: K, value?: V): Strategy {
    const chosen = choose(key, value);
    if (STRATEGIES.includes(chosen)) return chosen;
    throw invalid(
      `${where}: strategy must return ${STRATEGY_NAMES}, but gave ${describe(chosen)}.`,
    );
  }

  return {
    name,
    load: (keys) => options.load(keys),
    tags: options.tags,
    codec: options.codec,
    version: options.version,
    bloom: bloom && { count: () => bloom.count(), keys: () => bloom.keys(), everyMs: ttlMs },
    localOnly: options.localOnly,
    text: keyOf ? (key) => keyText(name, keyOf(key)) : (key) => keyText(name, key),
    plainKeys: !keyOf,
    loadedText(key): string | undefined {
      const plain = keyOf && typeof key === 'object' && key !== null ? keyOf(key as K) : key;
      return isPlainKey(plain) ? keyText(name, plain) : undefined;
    },
    strategy:
      typeof strategy === 'string'
        ? () => strategy
        : (key, value) => chosenStrategy(strategy, key, value),
    ttlMs: () => ttlMs,
    jitterMs: options.jitterMs,
    slidingMaxAgeMs: sliding === true ? DAY_MS : sliding ? sliding.maxAgeMs : undefined,
    nullTtlMs: () => nullTtlMs,
    allowStale: options.allowStale ?? false,
    maxValueBytes: options.maxValueBytes ?? 2 ** 20,
    lockTtlMs: options.lockTtlMs ?? 10_000,
    lockWaitMs: options.lockWaitMs ?? 5_000,
    loadConcurrency: options.loadConcurrency ?? 10,
    loadQueueLimit: options.loadQueueLimit ?? 1_000,
    loadTimeoutMs: options.loadTimeoutMs ?? 30_000,
    rebuildConcurrency: options.rebuildConcurrency ?? 10,
    hotReads: options.hotReads ?? 32,
    hotHalfLifeMs: options.hotHalfLifeMs ?? 10_000,
  };
}
