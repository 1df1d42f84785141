/** Writes results as byte strings: UTF-8, with one character for each byte, which join cheaply. */

/** JSON that has been written already. */
export class Written {
  readonly bytes: string;

  constructor(bytes: string) {
    this.bytes = bytes;
  }

  /** For Apollo, which calls `JSON.stringify`. */
  toJSON(): unknown {
    return JSON.parse(Buffer.from(this.bytes, 'latin1').toString());
  }
}

const BEYOND_ASCII = /[\u0080-\uffff]/;

export function toBytes(value: unknown): string {
  if (value instanceof Written) return value.bytes;
  const json = JSON.stringify(value);
  return BEYOND_ASCII.test(json) ? Buffer.from(json).toString('latin1') : json;
}

/** As `toBytes`, for a compiled query's data: a member that is `Written` stands for several. */
export function writeData(value: unknown): string {
  if (typeof value !== 'object' || value === null) return toBytes(value ?? null);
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
    members += comma + (member instanceof Written ? member.bytes : `"${key}":${writeData(member)}`);
    comma = ',';
  }
  return `{${members}}`;
}
