import { isEscaped } from '../names.ts';
import type { Entry } from './entry.ts';

/**
 * One cache's entries in the LRU. Most keys are their own text, and a hit finds those without
 * making that text: small integers are filed as numbers, and escaped texts are kept apart.
 */
export class Shelf<V = unknown> {
  readonly #plain = new Map<unknown, Entry<V>>();
  readonly #escaped = new Map<unknown, Entry<V>>();

  /** It may find nothing for a key that `get` finds by its text. */
  quickGet(key: unknown): Entry<V> | undefined {
    return this.#plain.get(typeof key === 'string' ? filedAs(key) : key);
  }

  get(text: string): Entry<V> | undefined {
    return this.#mapOf(text).get(filedAs(text));
  }

  set(entry: Entry<V>): void {
    this.#mapOf(entry.text).set(filedAs(entry.text), entry);
  }

  delete(entry: Entry<V>): void {
    this.#mapOf(entry.text).delete(filedAs(entry.text));
  }

  entries(): Entry<V>[] {
    return [...this.#plain.values(), ...this.#escaped.values()];
  }

  #mapOf(text: string): Map<unknown, Entry<V>> {
    return isEscaped(text) ? this.#escaped : this.#plain;
  }
}

/** The number for up to nine digits without a leading zero, and otherwise the text. */
function filedAs(text: string): string | number {
  if (text.length > 9) return text;
  let number = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 48;
    number = number * 10 + digit;
    if (digit < 0 || digit > 9 || number === 0) return text;
  }
  return number || text;
}
