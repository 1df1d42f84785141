/**
 * A slice is a run of fields that are plain properties of one object, such as `id name score`.
 *
 * Cached values are frozen, and a write replaces them with new objects. So the JSON of a slice of
 * one never changes, and is kept beside it for as long as it lives. That spares a warm request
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
export type Column = readonly [key: string, read: (row: Row) => unknown];

interface SliceNode extends FieldNode {
  readonly columns: readonly Column[];
}

/** The field that stands for a slice in a compiled query. No client can see it or ask for it. */
const SLICE = 'slice_';

const MAX_BYTES = 16 * 1024 * 1024;
const OVERHEAD_BYTES = 64;
/** When full, it keeps what it has for this long and then starts again, so that it cannot churn. */
const GENERATION_MS = 60_000;

/** Undefined unless the field is a scalar that has no resolver. */
export function columnOf(type: GraphQLObjectType, key: string, name: string): Column | undefined {
  if (name === '__typename') return [key, () => type.name];
  const field = type.getFields()[name];
  const leaf = field && getNullableType(field.type);
  if (!field || field.resolve || !isLeafType(leaf)) return undefined;
  const required = isNonNullType(field.type);
  return [
    key,
    (row) => {
      if (row[name] != null) return leaf.serialize(row[name]);
      if (required) throw new Error(`${type.name}.${name} is null.`);
      return null;
    },
  ];
}

/** It takes the key of its first column, which no other field of the selection can have. */
export function sliceNode(key: string, columns: readonly Column[]): SliceNode {
  return {
    kind: Kind.FIELD,
    alias: { kind: Kind.NAME, value: key },
    name: { kind: Kind.NAME, value: SLICE },
    columns,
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
      new RawJson(slices.get((fieldNodes[0] as SliceNode).columns, row));
  }
  return extended;
}

class SliceCache {
  #slices = new WeakMap<readonly Column[], WeakMap<Row, string>>();
  /** What this generation has stored. Rows that have died since are not taken off. */
  #bytes = 0;
  #startedAtMs = performance.now();

  get(columns: readonly Column[], row: Row): string {
    return this.#slices.get(columns)?.get(row) ?? this.#write(columns, row);
  }

  #write(columns: readonly Column[], row: Row): string {
    const values: Record<string, unknown> = {};
    for (const [key, read] of columns) values[key] = read(row);
    const slice = toBytes(values).slice(1, -1);
    if (Object.isFrozen(row) && this.#hasRoom()) {
      const byRow = this.#slices.get(columns) ?? new WeakMap();
      this.#slices.set(columns, byRow.set(row, slice));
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
