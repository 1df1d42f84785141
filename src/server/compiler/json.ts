/**
 * Writes results as byte strings, which hold UTF-8 with one character for each byte. They are cheap
 * to join and need no encoding when sent. Unlike a small Buffer, one keeps no pool slab alive.
 */

/** JSON that is serialised already. */
export class RawJson {
  readonly bytes: string;

  constructor(bytes: string) {
    this.bytes = bytes;
  }
}

/** The value of a custom scalar that is an object, such as a `Date`. Its keys may be any text. */
export class ObjectScalar {
  readonly #value: object;

  constructor(value: object) {
    this.#value = value;
  }

  toJSON(): unknown {
    return JSON.parse(JSON.stringify(this.#value));
  }
}

const BEYOND_ASCII = /[\u0080-\uffff]/;

export function encodeUtf8(text: string): string {
  return BEYOND_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

export function toBytes(value: unknown): string {
  return value instanceof RawJson ? value.bytes : encodeUtf8(JSON.stringify(value));
}

/** As `toBytes`, for a compiled query's data. There, a `RawJson` is a slice of several fields. */
export function writeData(value: unknown): string {
  if (typeof value !== 'object' || value === null) return toBytes(value ?? null);
  if (value instanceof ObjectScalar) return toBytes(value);
  let members = '';
  let comma = '';
  if (Array.isArray(value)) {
    for (const item of value) {
      members += comma + writeData(item);
      comma = ',';
    }
    return `[${members}]`;
  }
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    // A key is a GraphQL name, so it needs no escaping.
    members += comma + (member instanceof RawJson ? member.bytes : `"${key}":${writeData(member)}`);
    comma = ',';
  }
  return `{${members}}`;
}
