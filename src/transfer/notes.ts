/** Counts the values that an import changed, dropped or did not understand, for the report. */

/** `text` is the same for every record that it is said of. What differs goes in `example`. */
export type Noter = (text: string, example?: string) => void;

export interface Note {
  readonly text: string;
  count: number;
  /** Where it first happened, such as `line 7`. */
  readonly first: string;
  /** The first few that differ, and where each was first seen. */
  readonly examples: Map<string, string>;
}

const MAX_EXAMPLES = 3;

export class Notes {
  readonly #byText = new Map<string, Note>();

  add(text: string, place: string, example?: string): void {
    const note = this.#byText.get(text) ?? { text, count: 0, first: place, examples: new Map() };
    this.#byText.set(text, note);
    note.count += 1;
    if (example !== undefined && note.examples.size < MAX_EXAMPLES && !note.examples.has(example)) {
      note.examples.set(example, place);
    }
  }

  list(): Note[] {
    return [...this.#byText.values()];
  }
}
