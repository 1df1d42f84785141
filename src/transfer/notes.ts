/** Counts the values that an import changed or dropped, so that the report can list them. */

export interface Note {
  readonly text: string;
  count: number;
  /** Where it first happened, such as `line 7`. */
  readonly first: string;
}

export class Notes {
  readonly #byText = new Map<string, Note>();

  add(text: string, place: string): void {
    const note = this.#byText.get(text);
    if (note) note.count += 1;
    else this.#byText.set(text, { text, count: 1, first: place });
  }

  list(): Note[] {
    return [...this.#byText.values()];
  }
}
