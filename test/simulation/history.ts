/** The source of truth, and the judge of every read. It knows nothing of stamps or leases. */

export interface Write {
  id: number;
  /** Null deletes the row. */
  version: number | null;
  /** From when every read must show it, or something later. */
  dueAt: number;
  /** MySQL came back without it. */
  lost?: boolean;
  nonce?: string;
}

export class History {
  readonly writes: Write[] = [];

  current(id: number) {
    return this.#of(id).at(-1)?.version ?? null;
  }

  /** Call it as a read begins. The result says whether an answer to that read is allowed. */
  judge(id: number, now: number) {
    const due = this.#of(id).findLast(({ dueAt }) => dueAt <= now);
    const lostBefore = new Set(this.writes.filter(({ lost }) => lost));
    return (answer: number | null) => {
      const writes = this.writes.filter((write) => write.id === id && !lostBefore.has(write));
      // A write that is lost while the read is under way no longer binds it.
      if (due?.lost) return true;
      const allowed = due ? writes.slice(writes.indexOf(due)) : [{ version: null }, ...writes];
      return allowed.some(({ version }) => version === answer);
    };
  }

  #of(id: number) {
    return this.writes.filter((write) => write.id === id && !write.lost);
  }
}
