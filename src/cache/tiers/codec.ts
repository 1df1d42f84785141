/**
 * The default codec: JSON, in which what JSON lacks is written as an object with one `$` key.
 *
 *     { "$date": "2026-01-02T03:04:05.000Z" }   { "$bigint": "7" }   { "$number": "NaN" }
 *     { "$undefined": true }                    { "$object": [["$date", "a user's own key"]] }
 */
import { describe } from '../check.ts';

const MAX_DEPTH = 100;
const MARKS: readonly string[] = ['$date', '$bigint', '$number', '$undefined', '$object'];

/** Says what could not be kept, and where in the value it is. */
export class Unencodable extends Error {
  path = '';
}

export function encode(value: unknown, depth = 0): string {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return JSON.stringify(value);
    case 'number':
      if (Object.is(value, -0)) return '{"$number":"-0"}';
      return Number.isFinite(value) ? `${value}` : `{"$number":"${value}"}`;
    case 'bigint':
      return `{"$bigint":"${value}"}`;
    case 'undefined':
      return '{"$undefined":true}';
    case 'object':
      return value === null ? 'null' : encodeObject(value, depth);
    default:
      throw new Unencodable(`a ${typeof value}`);
  }
}

function encodeObject(value: object, depth: number): string {
  if (depth > MAX_DEPTH) throw new Unencodable(`a cycle, or over ${MAX_DEPTH} levels of nesting`);
  if (value instanceof Date) return `{"$date":${JSON.stringify(value)}}`;
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item, i) => encodeAt(i, item, depth)).join(',')}]`;
  }
  // A plain object's prototype, in any realm, has none of its own.
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new Unencodable(describe(value));
  }
  const entries = Object.entries(value);
  const pairs = (separator: string): string[] =>
    entries.map(([key, item]) => JSON.stringify(key) + separator + encodeAt(key, item, depth));
  return entries.some(([key]) => MARKS.includes(key))
    ? `{"$object":[[${pairs(',').join('],[')}]]}`
    : `{${pairs(':').join(',')}}`;
}

function encodeAt(key: string | number, item: unknown, depth: number): string {
  try {
    return encode(item, depth + 1);
  } catch (error) {
    if (error instanceof Unencodable) error.path = `.${key}${error.path}`.slice(0, 100);
    throw error;
  }
}

/** Turns freshly parsed JSON into the value that it stands for, in place, and deep-frozen. */
export function revive(json: unknown): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) {
    for (let i = 0; i < json.length; i++) json[i] = revive(json[i]);
    return Object.freeze(json);
  }
  const object = json as Record<string, unknown>;
  for (const key in object) {
    const item = object[key];
    if (key.charCodeAt(0) === 0x24 && MARKS.includes(key)) return reviveMark(key, item);
    if (typeof item === 'object' && item !== null) object[key] = revive(item);
  }
  return Object.freeze(object);
}

function reviveMark(mark: string, content: unknown): unknown {
  switch (mark) {
    case '$date':
      return Object.freeze(new Date((content as string | null) ?? Number.NaN));
    case '$bigint':
      return BigInt(content as string);
    case '$number':
      return Number(content);
    case '$object':
      return Object.freeze(Object.fromEntries(revive(content) as [string, unknown][]));
    default:
      return undefined;
  }
}

/** For what a custom codec decodes. Binary data cannot be frozen, and is left as it is. */
export function deepFreeze<T>(value: T, seen: Set<unknown> = new Set()): T {
  if (typeof value !== 'object' || value === null) return value;
  if (seen.has(value) || ArrayBuffer.isView(value)) return value;
  seen.add(value);
  for (const item of Object.values(value)) deepFreeze(item, seen);
  return Object.freeze(value);
}
