import type { Entry } from './entry.ts';

/**
 * One cache's entries in the LRU, by the text of their keys. Small integers, the commonest keys,
 * are filed as numbers: a hit then makes, hashes and compares no string.
 */
export class Shelf<V = unknown> {
  readonly #entries = new Map<string | number, Entry<V>>();

  get(text: string): Entry<V> | undefined {
    return this.#entries.get(filedAs(text));
  }

  /** A number that is not filed as one finds nothing here, and can be asked for by its text. */
  getByNumber(key: number): Entry<V> | undefined {
    return this.#entries.get(key);
  }

  set(entry: Entry<V>): void {
    this.#entries.set(filedAs(entry.text), entry);
  }

  delete(entry: Entry<V>): void {
    this.#entries.delete(filedAs(entry.text));
  }

  values(): Iterable<Entry<V>> {
    return this.#entries.values();
  }
}

function filedAs(text: string): string | number {
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : text;
}
