/**
 * Turns changes and dependencies into names, so that the log's rule needs to know nothing of rows.
 *
 * | name         | a change has it when                    | a dependency has it when      |
 * | ------------ | --------------------------------------- | ----------------------------- |
 * | `shops.id=7` | a row with that value came, went or changed | it pins the column to that value |
 * | `shops.id=?` | that value is unknown                   | it pins the column            |
 * | `shops`      | a row came or went                      | it lists the columns it uses  |
 * | `shops.sold` | that column changed                     | it uses the column            |
 * | `shops.*`    | always                                  | it uses every column          |
 * | `shops:*`    | anything may have changed               | always                        |
 *
 * Only an indexed column pins. Each instance derives a change's names as it applies the record, so
 * instances need not agree on which columns those are.
 */
import type { Effects, Inputs, Matcher } from '../protocol/inputs.ts';
import { hashName, type NameHash, wholeName } from '../protocol/names.ts';
import type { Validity } from '../protocol/validity.ts';
import { affects, type RowFilter, toFilter } from './match.ts';
import { spell } from './spelling.ts';
import type { Change, Dependency, Schemas, Spelled, TableSchema } from './types.ts';

/** A longer set is left to the matcher, or each check of the value would look up every name. */
const MAX_PINNED_VALUES = 32;

const UNKNOWN_TABLE: TableSchema = { columns: {}, cascades: [], isWatched: false };

/** Starts the name of each value of a column. */
export function pinPrefix(table: string, column: string): string {
  return `${table}.${column}=`;
}

function pinName(table: string, column: string, value: Spelled | undefined): string {
  return pinPrefix(table, column) + (value === undefined ? '?' : value);
}

/** This instance's view of the watched tables. */
export class Tables {
  schemas: Schemas = new Map();
  /** Equal on instances that pin the same columns. Only those can read each other's names. */
  digest = 0;

  readonly #validity: Validity;
  /** It only grows, since an entry may still depend on a column that has lost its index. */
  readonly #pinnable = new Map<string, Set<string>>();

  constructor(validity: Validity) {
    this.#validity = validity;
  }

  /** Returns whether a table has begun or ceased to be watched. */
  update(schemas: Schemas): boolean {
    if (schemas === this.schemas) return false;
    const tables = new Set([...this.schemas.keys(), ...schemas.keys()]);
    this.schemas = schemas;
    this.digest = 0;
    let hasChanged = false;
    for (const table of tables) {
      const { columns, isWatched } = schemas.get(table) ?? UNKNOWN_TABLE;
      if (this.#validity.setFollowed(hashName(wholeName(table)), isWatched)) hasChanged = true;
      const pinnable = this.#pinnable.get(table) ?? new Set();
      this.#pinnable.set(table, pinnable);
      for (const [column, { index }] of Object.entries(columns)) {
        if (!index) continue;
        const unknown = hashName(pinName(table, column, undefined));
        this.digest ^= unknown;
        // The changes so far have not been named by this column.
        if (!pinnable.has(column)) this.#validity.touch(unknown);
        pinnable.add(column);
      }
    }
    return hasChanged;
  }

  addEffects(change: Change, bytes: number, { names, details }: Effects): void {
    const { table, before, after, changed } = change;
    const topic = `${table}.*`;
    details.push({ topic: hashName(topic), table, detail: change, bytes });
    names.add(topic);
    if (!changed) names.add(table);
    for (const column of changed ?? []) names.add(`${table}.${column}`);
    for (const column of this.#pinnable.get(table) ?? []) {
      if (before) names.add(pinName(table, column, before[column]));
      if (after) names.add(pinName(table, column, after[column]));
    }
  }

  inputsOf(dependencies: readonly Dependency[]): Inputs {
    return {
      dependsOn: dependencies.map(({ table }) => this.#wholeNameOf(table)),
      matchers: dependencies.map((dependency) => this.#matcherOf(dependency)),
    };
  }

  /** What all of a table's rows by this column depend on, whatever their value. */
  namesOfColumn(table: string, column: string): NameHash[] {
    return [this.#wholeNameOf(table), hashName(pinName(table, column, undefined))];
  }

  /** The name that every change to the rows with this value has, unless that value is unknown. */
  nameOfRows(table: string, column: string, value: unknown): string {
    const { index, kind } = this.schemas.get(table)?.columns[column] ?? {};
    const spelled = index && spell(kind, value);
    return spelled === undefined ? `${table}.*` : pinName(table, column, spelled);
  }

  #wholeNameOf(table: string): NameHash {
    const name = hashName(wholeName(table));
    if (!this.schemas.has(table)) this.#validity.setFollowed(name, false);
    return name;
  }

  #matcherOf(dependency: Dependency): Matcher {
    const { table, affectedBy } = dependency;
    const schema = this.schemas.get(table) ?? UNKNOWN_TABLE;
    const filter = toFilter(schema, dependency);
    const topic = hashName(`${table}.*`);
    const pins = filter.sets
      .filter(({ column, values }) => {
        return schema.columns[column]?.index && values.length <= MAX_PINNED_VALUES;
      })
      .map(({ column, values }) =>
        [...values, undefined].map((value) => hashName(pinName(table, column, value))),
      );
    const columns = filter.columns?.map((column) => hashName(`${table}.${column}`));
    const gates = [...pins, columns ? [hashName(table), ...columns] : [topic]];
    const values = filter.sets.reduce((count, set) => count + set.values.length, 0);
    const conditions = filter.sets.length + filter.ranges.length;
    const bytes = 1_000 + 300 * conditions + 24 * (values + (columns?.length ?? 0));
    return toMatcher({ topic, gates, filter, bytes }, affectedBy);
  }
}

/** Also for a matcher that was read from Redis, which has lost its functions and so spares less. */
export function toMatcher(
  { topic, gates, filter, bytes }: Omit<Matcher, 'isAffected'>,
  affectedBy?: Dependency['affectedBy'],
): Matcher {
  const isAffected = (change: unknown): boolean =>
    (!filter || affects(filter as RowFilter, change as Change)) &&
    affectedBy?.(change as Change) !== false;
  return { topic, gates, filter, bytes, isAffected };
}
