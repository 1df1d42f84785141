/** Presents JSON objects and GeoJSON features as records with flat, named columns. */
import type { Column, SourceRecord } from './source.ts';

export type JsonObject = Record<string, unknown>;

/** The column that holds a feature's geometry. */
export const GEOMETRY = 'geometry';

/** Keys that are really data, such as dates, could otherwise fill the memory. */
const MAX_COLUMNS = 10_000;
const MAX_DEPTH = 3;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Lists whose parts are columns: Overture's `addresses.locality`, Google's `addressComponents.route`. */
const LISTS_AS_OBJECTS = new Map<string, (items: unknown[]) => unknown>([
  ['addresses', ([first]) => first],
  ['addressComponents', byKindOfComponent],
  ['address_components', byKindOfComponent],
]);

function byKindOfComponent(items: unknown[]): JsonObject {
  const kindOf = ({ types }: JsonObject): unknown =>
    [types].flat().find((type) => type !== 'political');
  return Object.fromEntries(
    items.filter(isObject).map((item) => [kindOf(item), item.longText ?? item.long_name]),
  );
}

export class JsonRecords {
  readonly columns: Column[] = [];
  readonly #known = new Set<string>();

  record(line: number, value: unknown): SourceRecord {
    if (!isObject(value)) return faulty(line, value, 'it is not a JSON object');
    const cells = new Map<string, unknown>();
    if ('properties' in value && (GEOMETRY in value || value.type === 'Feature')) {
      // An `id` among the properties wins: the feature's own is often a row number.
      if (value.id !== undefined) this.#add(cells, 'id', value.id, 1);
      if (isObject(value.properties)) this.#addAll(cells, '', value.properties, 1);
      this.#add(cells, GEOMETRY, value.geometry ?? null, MAX_DEPTH);
    } else if ('html_attributions' in value && isObject(value.result)) {
      // An answer of Google's Place Details.
      this.#addAll(cells, '', value.result, 1);
    } else {
      this.#addAll(cells, '', value, 1);
    }
    return { line, original: value, cell: (column) => cells.get(column.name) };
  }

  #addAll(cells: Map<string, unknown>, prefix: string, object: JsonObject, depth: number): void {
    for (const key in object) this.#add(cells, prefix + key, object[key], depth);
  }

  #add(cells: Map<string, unknown>, name: string, value: unknown, depth: number): void {
    const object = Array.isArray(value) ? LISTS_AS_OBJECTS.get(name)?.(value) : value;
    if (isObject(object) && depth < MAX_DEPTH && !isOneValue(name, object)) {
      this.#addAll(cells, `${name}.`, object, depth + 1);
      return;
    }
    cells.set(name, value);
    if (!this.#known.has(name) && this.#known.size < MAX_COLUMNS) {
      this.#known.add(name);
      this.columns.push({ name, index: this.columns.length });
    }
  }
}

/** A geometry, a bounding box, or opening hours by day. */
function isOneValue(name: string, object: JsonObject): boolean {
  const isGeometry = 'type' in object && ('coordinates' in object || 'geometries' in object);
  return isGeometry || 'minlat' in object || /hours$/i.test(name);
}

/** Long ids would lose their last digits as numbers, and Python writes a missing number as NaN. */
export const ODD_NUMBER = /(?<![\w.])(?:\d{16,}|NaN|-?Infinity)(?![\w.])/;
const STRING_OR_ODD_NUMBER = new RegExp(
  `"(?:[^"\\\\]|\\\\.)*"?|(?<![-+])${ODD_NUMBER.source}`,
  'gs',
);

/** Makes text of the odd numbers, and leaves what is inside strings alone. */
export function mendNumbers(json: string): string {
  return json.replace(STRING_OR_ODD_NUMBER, (token) => {
    if (token[0] === '"') return token;
    return token === 'NaN' ? 'null' : `"${token}"`;
  });
}

export function faulty(line: number, original: unknown, fault: string): SourceRecord {
  return { line, original, fault, cell: () => undefined };
}
