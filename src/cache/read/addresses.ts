import type { Definition } from '../api/options.ts';
import { aliasOf } from '../protocol/aliases.ts';
import type { Address } from '../protocol/entry.ts';
import { type Inputs, NO_INPUTS, NO_MATCHERS } from '../protocol/inputs.ts';
import { hashName, keyName, type NameHash, wholeName } from '../protocol/names.ts';
import { pinPrefix, type Tables } from '../rows/tables.ts';
import { inputsOfTags } from '../rows/tags.ts';

/** What each key of one cache is called, and what it depends on. */
export class Addresses<K, V> {
  readonly #definition: Definition<K, V>;
  readonly #tables: Tables;
  #schemas: unknown;
  #common: Inputs = NO_INPUTS;

  constructor(definition: Definition<K, V>, tables: Tables) {
    this.#definition = definition;
    this.#tables = tables;
  }

  /** What every key depends on. */
  get common(): Inputs {
    if (this.#schemas !== this.#tables.schemas) {
      const { name, rows } = this.#definition;
      const ofRows = rows ? this.#tables.namesOfColumn(rows.table, rows.column) : [];
      this.#common = { dependsOn: [hashName(wholeName(name)), ...ofRows], matchers: NO_MATCHERS };
      this.#schemas = this.#tables.schemas;
    }
    return this.#common;
  }

  /** Without a value, it covers all that the key's value may turn out to depend on. */
  of(key: K, value?: V | null, valueBytes = 0): Address {
    const { rows, tags, affectedBy, dependsOn: dependenciesOf } = this.#definition;
    const keyString = this.#definition.keyToString(key);
    const name = keyName(this.#definition.name, keyString);
    const ofRows = rows && this.#tables.nameOfRows(rows.table, rows.column, key);
    // A number's rows have a name that holds the key as it is. That can stand in for the key's own,
    // which halves a receipt.
    const standsIn = rows && ofRows === pinPrefix(rows.table, rows.column) + keyString;
    const dependsOn: NameHash[] = [hashName(standsIn ? (ofRows as string) : name)];
    dependsOn.push(...this.common.dependsOn);
    if (ofRows && !standsIn) dependsOn.push(hashName(ofRows));
    // Triggers reach a cache that has neither of these by its keys.
    const alias = rows || dependenciesOf ? keyString : aliasOf(keyString);
    if (alias !== keyString) dependsOn.push(hashName(keyName(this.#definition.name, alias)));

    let matchers = NO_MATCHERS;
    if (tags || dependenciesOf) {
      const isAffected = value === undefined ? undefined : affectedBy?.bind(undefined, key, value);
      const ofTags = inputsOfTags(tags?.(key) ?? [], isAffected, valueBytes);
      const ofTables = this.#tables.inputsOf(dependenciesOf?.(key, value) ?? []);
      dependsOn.push(...ofTags.dependsOn, ...ofTables.dependsOn);
      matchers = [...ofTags.matchers, ...ofTables.matchers];
    }
    return { keyString, name, dependsOn, matchers, variant: this.#definition.variantOf?.(key) };
  }

  /** `address` is what `of` gave without the value. */
  withValue(address: Address, key: K, value: V | null, encodedLength: number): Address {
    const { affectedBy, dependsOn } = this.#definition;
    return affectedBy || dependsOn ? this.of(key, value, 3 * encodedLength) : address;
  }

  /** What a write logs to invalidate the key. */
  namesOf(keyString: string): string[] {
    const { name, rows } = this.#definition;
    const own = keyName(name, keyString);
    return rows && /^-?[\d.]+$/.test(keyString)
      ? [own, pinPrefix(rows.table, rows.column) + keyString]
      : [own];
  }
}
