/** Checks what callers pass in, with errors that say what was expected and what arrived. */
import { CacheUsageError } from './errors.ts';

export interface Rule {
  readonly expected: string;
  readonly required?: boolean;
  accepts(value: unknown): boolean;
}

/** The longest delay that a timer takes. */
export const MAX_TIMER_MS: number = 2 ** 31 - 1;

export function invalid(message: string): CacheUsageError {
  return new CacheUsageError('INVALID_ARGUMENT', message);
}

export function describe(value: unknown): string {
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value !== 'object' || value === null) return String(value);
  const kind: unknown = value.constructor?.name;
  return kind && kind !== 'Object' ? `an instance of ${kind}` : 'an object';
}

export function rule(expected: string, accepts: (value: unknown) => boolean): Rule {
  return { expected, accepts };
}

export function wholeNumber(min: number, max?: number): Rule {
  return rule(
    max === undefined ? `a whole number from ${min}` : `a whole number from ${min} to ${max}`,
    (value) =>
      Number.isSafeInteger(value) && Number(value) >= min && Number(value) <= (max ?? 1e15),
  );
}

export const aFunction: Rule = rule('a function', (value) => typeof value === 'function');
export const aBoolean: Rule = rule('true or false', (value) => typeof value === 'boolean');

export function objectWith(rules: Record<string, Rule>): Rule {
  const fields = Object.entries(rules);
  return rule(
    `an object with ${fields.map(([name, { expected }]) => `${name} (${expected})`).join(' and ')}`,
    (value) => fields.every(([name, { accepts }]) => accepts(Object(value)[name])),
  );
}

export function arrayOf(expected: string, item: Rule['accepts']): Rule {
  return rule(`an array of ${expected}`, (value) => Array.isArray(value) && value.every(item));
}

export function checkOptions<T>(where: string, options: T, rules: Record<keyof T, Rule>): void {
  checkGivenOptions(where, options, rules);
  for (const name in rules) {
    if (rules[name].required && options[name] === undefined) {
      throw invalid(`${where}: ${name} must be ${rules[name].expected}, but was undefined.`);
    }
  }
}

/** For options of which none is required. It is quick enough for `getOrSet` to run at every hit. */
export function checkGivenOptions<T>(
  where: string,
  options: T,
  rules: Record<keyof T, Rule>,
): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalid(`${where}: expected an object of options, but got ${describe(options)}.`);
  }
  for (const name in options) {
    const value = options[name];
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw invalid(`${where}: there is no option ${describe(name)}. The options are ${known}.`);
    }
    if (value !== undefined && !rules[name].accepts(value)) {
      throw invalid(
        `${where}: ${name} must be ${rules[name].expected}, but was ${describe(value)}.`,
      );
    }
  }
}

export function checkKeys(cache: string, keys: unknown): void {
  if (!Array.isArray(keys)) {
    throw invalid(`Cache "${cache}": expected an array of keys, but got ${describe(keys)}.`);
  }
}
