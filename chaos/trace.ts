/** What the clients did and saw. All times are from one process's monotonic clock. */

/** As promised, and not imported: a longer lease in the library should fail this run. */
export const LEASE_MS = 1_000;

export interface SeenShop {
  readonly id: string;
  readonly version: number;
  readonly mark: string;
}

export interface Lookup {
  readonly ids: readonly number[];
  readonly shops: readonly (SeenShop | null)[];
}

/** The first page of one type's shops, or of all, best seller first. */
export interface List {
  readonly typeId: number | undefined;
  readonly nodes: readonly SeenShop[];
  readonly hasNextPage: boolean;
  readonly totalCount: number;
}

/** A request that was answered without an error, and without the `stale` flag. */
export interface Read {
  readonly instance: number;
  readonly sentAt: number;
  readonly answeredAt: number;
  readonly answer: Lookup | List;
}

export interface Write {
  readonly sentAt: number;
  /** By an instance, or for a write in SQL by MySQL. */
  acknowledgedAt?: number;
  readonly inSql?: boolean;
}

/** Writes go by the mark that each gave its shop. */
export interface Trace {
  readonly reads: Read[];
  readonly writes: Map<string, Write>;
  /** When a write must show, if it committed, though no instance has acknowledged it. */
  readonly deadlines: Map<string, number>;
}

export function setDeadline({ deadlines }: Trace, mark: string, time: number): void {
  deadlines.set(mark, Math.min(time, deadlines.get(mark) ?? time));
}
