/**
 * A slice is a run of fields that are plain properties of one object, such as `id name score`.
 *
 * Cached values are frozen, and a write replaces them with new objects. So the JSON of a slice of
 * one never changes, and is kept for as long as the object lives. That spares a warm request
 * most of its work: checking, serialising, escaping and encoding each value again.
 */
import {
  extendSchema,
  type FieldNode,
  type GraphQLObjectType,
  type GraphQLSchema,
  getNullableType,
  isLeafType,
  isNonNullType,
  isObjectType,
  Kind,
  parse,
} from 'graphql';
import { RawJson, toBytes } from './json.ts';

type Row = Readonly<Record<string, unknown>>;

/** One field of a slice: its key in the response, and how to get its value. */
export type SliceField = readonly [key: string, read: (row: Row) => unknown];

interface SliceNode extends FieldNode {
  readonly fields: readonly SliceField[];
}

/** The field that stands for a slice in a compiled query. No client can see it or ask for it. */
const SLICE = 'slice_';

const MAX_BYTES = 16 * 1024 * 1024;
const OVERHEAD_BYTES = 64;
/** A full cache takes no new slices until it is this old, and is then emptied. So it cannot churn. */
const GENERATION_MS = 60_000;

/** Undefined unless the field is a scalar that has no resolver. */
export function sliceFieldOf(
  type: GraphQLObjectType,
  key: string,
  name: string,
): SliceField | undefined {
  if (name === '__typename') return [key, () => type.name];
  const field = type.getFields()[name];
  const leaf = field && getNullableType(field.type);
  if (!field || field.resolve || !isLeafType(leaf)) return undefined;
  const required = isNonNullType(field.type);
  return [
    key,
    (row) => {
      const value = row[name];
      // graphql-js would call or await it, and runs the query again after an error.
      if (typeof value === 'function' || value instanceof Promise) throw new Error('Not plain.');
      if (value != null) return leaf.serialize(value);
      if (required) throw new Error(`${type.name}.${name} is null.`);
      return null;
    },
  ];
}

/** It takes the key of its first field, which no other field of the selection can have. */
export function sliceNode(key: string, fields: readonly SliceField[]): SliceNode {
  return {
    kind: Kind.FIELD,
    alias: { kind: Kind.NAME, value: key },
    name: { kind: Kind.NAME, value: SLICE },
    fields,
  };
}

/** A copy of the schema in which every object has the field that stands for a slice. */
export function withSlices(schema: GraphQLSchema): GraphQLSchema {
  const names = Object.values(schema.getTypeMap())
    .filter((type) => isObjectType(type) && !type.name.startsWith('__'))
    .map((type) => type.name);
  const extensions = names.map((name) => `extend type ${name} { ${SLICE}: Slice! }`);
  const extended = extendSchema(schema, parse(`scalar Slice ${extensions.join(' ')}`));

  const slices = new SliceCache();
  for (const name of names) {
    const field = (extended.getType(name) as GraphQLObjectType).getFields()[SLICE];
    if (!field) continue;
    field.resolve = (row, _args, _context, { fieldNodes }) =>
      new RawJson(slices.get((fieldNodes[0] as SliceNode).fields, row));
  }
  return extended;
}

class SliceCache {
  #slices = new WeakMap<readonly SliceField[], WeakMap<Row, string>>();
  /** Bytes stored since the cache was last emptied, even if their rows have been collected since. */
  #bytes = 0;
  #startedAtMs = performance.now();

  get(fields: readonly SliceField[], row: Row): string {
    return this.#slices.get(fields)?.get(row) ?? this.#write(fields, row);
  }

  #write(fields: readonly SliceField[], row: Row): string {
    const values: Record<string, unknown> = {};
    for (const [key, read] of fields) values[key] = read(row);
    const slice = toBytes(values).slice(1, -1);
    if (Object.isFrozen(row) && this.#hasRoom()) {
      const byRow = this.#slices.get(fields) ?? new WeakMap();
      this.#slices.set(fields, byRow.set(row, slice));
      this.#bytes += slice.length + OVERHEAD_BYTES;
    }
    return slice;
  }

  #hasRoom(): boolean {
    if (this.#bytes < MAX_BYTES) return true;
    if (performance.now() - this.#startedAtMs < GENERATION_MS) return false;
    this.#slices = new WeakMap();
    this.#bytes = 0;
    this.#startedAtMs = performance.now();
    return true;
  }
}
