/**
 * The default codec: JSON, in which what JSON lacks is written as an object with one `$` key.
 *
 *     { "$date": "2026-01-02T03:04:05.000Z" }   { "$bigint": "7" }   { "$number": "NaN" }
 *     { "$undefined": true }   { "$Map": [[1, 2]] }   { "$Set": [1] }   { "$Buffer": "AQI=" }
 *
 * A value's own key that begins with `$` gets a second one.
 */
import { types } from 'node:util';
import { describe } from '../api/check.ts';
import { CacheUsageError } from '../api/errors.ts';
import type { Definition } from '../api/options.ts';

const MAX_DEPTH = 100;

/** Says what could not be kept, and where in the value it is. */
class Unencodable extends Error {
  path = '';
}

export type ValueFormat<V> = Pick<Definition<never, V>, 'name' | 'codec' | 'maxValueBytes'>;

/** The JSON of the value of the key called `name`. Throws if the value cannot be cached. */
export function encodeValue<V>(cache: ValueFormat<V>, name: string, value?: V | null): string {
  if (value === null || value === undefined) return 'null';
  const { codec, maxValueBytes } = cache;
  const where = `Cache "${cache.name}": the value of ${name}`;
  let json: string;
  try {
    json = encode(codec ? codec.encode(value) : value);
  } catch (cause) {
    const problem =
      cause instanceof Unencodable
        ? `has ${cause.message} at value${cause.path}. Expected JSON data, Date, bigint, Map, ` +
          'Set or Buffer; for anything else, give a codec.'
        : `could not be encoded: ${Object(cause).message}`;
    throw new CacheUsageError('INVALID_VALUE', `${where} ${problem}`, { cause });
  }
  if (json === 'null') {
    const problem = 'was encoded as null, which stands for a key that does not exist.';
    throw new CacheUsageError('INVALID_VALUE', `${where} ${problem}`);
  }
  const bytes = Buffer.byteLength(json);
  if (bytes > maxValueBytes) {
    const problem = `takes ${bytes} bytes, and maxValueBytes is ${maxValueBytes}.`;
    throw new CacheUsageError('VALUE_TOO_LARGE', `${where} ${problem}`);
  }
  return json;
}

/** Even a value that was just loaded is decoded from its JSON, so all tiers give the same. */
export function decodeValue<V>({ codec }: ValueFormat<V>, json: unknown): V | null {
  if (json === null) return null;
  return codec ? deepFreeze(codec.decode(revive(json))) : (revive(json) as V);
}

function encode(value: unknown, depth = 0): string {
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
  if (types.isDate(value)) return `{"$date":${JSON.stringify(value)}}`;
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item, i) => encodeAt(i, item, depth)).join(',')}]`;
  }
  if (types.isMap(value) || types.isSet(value)) {
    const kind = types.isMap(value) ? 'Map' : 'Set';
    return `{"$${kind}":${encodeObject([...value], depth)}}`;
  }
  if (types.isUint8Array(value)) {
    const kind = Buffer.isBuffer(value) ? 'Buffer' : 'Uint8Array';
    return `{"$${kind}":"${Buffer.from(value).toString('base64')}"}`;
  }
  // A plain object's prototype, in any realm, has none of its own.
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    throw new Unencodable(describe(value));
  }
  const pairs = Object.entries(value).map(
    ([key, item]) =>
      `${JSON.stringify(key[0] === '$' ? `$${key}` : key)}:${encodeAt(key, item, depth)}`,
  );
  return `{${pairs.join(',')}}`;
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
function revive(json: unknown): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) {
    for (let i = 0; i < json.length; i++) json[i] = revive(json[i]);
    return Object.freeze(json);
  }
  const object = json as Record<string, unknown>;
  let hasEscapedKeys = false;
  for (const key in object) {
    const item = object[key];
    if (key.charCodeAt(0) === 0x24) {
      if (key[1] !== '$') return reviveMark(key, item as never);
      hasEscapedKeys = true;
    }
    if (typeof item === 'object' && item !== null) object[key] = revive(item);
  }
  if (!hasEscapedKeys) return Object.freeze(object);
  const pairs = Object.entries(object).map(([key, item]) => [key.replace(/^\$/, ''), item]);
  return Object.freeze(Object.fromEntries(pairs));
}

function reviveMark(mark: string, content: never): unknown {
  switch (mark) {
    case '$date':
      return Object.freeze(new Date(content ?? Number.NaN));
    case '$bigint':
      return BigInt(content);
    case '$number':
      return Number(content);
    case '$undefined':
      return undefined;
    case '$Map':
      return readOnly(new Map(revive(content) as [unknown, unknown][]), 'set');
    case '$Set':
      return readOnly(new Set(revive(content) as unknown[]), 'add');
    // Each is a copy of its own, since a small Buffer would keep Node's whole shared slab alive.
    case '$Uint8Array':
      return new Uint8Array(Buffer.from(content, 'base64'));
    case '$Buffer':
      return Buffer.from(new Uint8Array(Buffer.from(content, 'base64')).buffer);
    default:
      throw new TypeError(`unknown mark ${mark}`);
  }
}

/** Freezing does not reach what a Map or a Set holds, and every reader gets the same one. */
function readOnly(collection: object, insert: 'set' | 'add'): object {
  for (const method of [insert, 'delete', 'clear']) {
    Object.defineProperty(collection, method, { value: refuseChange });
  }
  return Object.freeze(collection);
}

function refuseChange(): never {
  throw new TypeError('A cached value is read-only. Copy it to change it.');
}

/** For what a custom codec decodes. Binary data cannot be frozen, and is left as it is. */
function deepFreeze<T>(value: T, seen: Set<unknown> = new Set()): T {
  if (typeof value !== 'object' || value === null) return value;
  if (seen.has(value) || ArrayBuffer.isView(value)) return value;
  seen.add(value);
  for (const item of Object.values(value)) deepFreeze(item, seen);
  return Object.freeze(value);
}
