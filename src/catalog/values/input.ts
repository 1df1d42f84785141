/** Reads a mutation's `input`: checks it, and finds what it would change. */
import { isDeepStrictEqual } from 'node:util';
import type { UserError, UserErrorCode } from '../generated/graphql.ts';
import type { Rule } from './rules.ts';

type InputRules<Input> = { readonly [Field in keyof Input]?: Rule<NonNullable<Input[Field]>> };

export function userError(code: UserErrorCode, field: string[], message: string): UserError {
  return { code, field, message };
}

export function notFound(what: string, ...field: string[]): UserError {
  return userError('NOT_FOUND', field, `No ${what} has this id.`);
}

/** For a foreign key of a table that is not the catalog's. */
export function inUse(what: string): UserError {
  return userError('IN_USE', ['id'], `Something still refers to this ${what}.`);
}

/** `oldest` is the lowest version that is as good as the current one. */
export function versionConflict(
  what: string,
  { version }: { readonly version: number },
  expected: number | undefined,
  oldest = version,
): UserError | undefined {
  if (expected === undefined || (expected >= oldest && expected <= version)) return undefined;
  const message = `The ${what} is at version ${version}, not ${expected}.`;
  return userError('VERSION_CONFLICT', ['expectedVersion'], message);
}

/** An error for each field that breaks its rule, or that is null though it is in `notNull`. */
export function checkInput<Input extends object>(
  input: Input,
  rules: NoInfer<InputRules<Input>>,
  notNull: readonly (keyof Input)[] = [],
  path: readonly string[] = ['input'],
): UserError[] {
  return (Object.keys(input) as (keyof Input & string)[]).flatMap((field) => {
    const value = input[field];
    let problem: string | undefined;
    if (value === null) problem = notNull.includes(field) ? 'must not be null' : undefined;
    else if (value !== undefined) problem = rules[field]?.(value);
    return problem ? [userError('INVALID', [...path, field], `${field} ${problem}.`)] : [];
  });
}

/** Converts a field's value. Left out stays left out, and null stays null. */
export function convert<T, U>(
  value: T | null | undefined,
  to: (value: T) => U,
): U | null | undefined {
  return value === null || value === undefined ? (value as null | undefined) : to(value);
}

/** The fields that are given a value which differs from the current one. */
export function changedFields<T extends object>(current: T, values: NoInfer<Partial<T>>): string[] {
  return (Object.keys(values) as (keyof T & string)[]).filter(
    (field) => values[field] !== undefined && !isDeepStrictEqual(values[field], current[field]),
  );
}
