/** What the clients did and saw. All times are from one process's monotonic clock. */

/** As promised, and not imported: a longer lease in the library should fail this run. */
export const LEASE_MS = 1_000;

/** Vouchers and types are judged as shops are, under ids above these. */
export const ID_BASES = { voucher: 1_000_000, type: 2_000_000 } as const;
export type Other = keyof typeof ID_BASES;

export interface SeenShop {
  readonly id: string;
  /** Left out for a voucher or a type. */
  readonly version?: number;
  readonly mark: string;
}

export interface Lookup {
  readonly ids: readonly number[];
  readonly shops: readonly (SeenShop | null)[];
}

/** The first page of one type's shops, or of all, best seller first. */
export interface List {
  readonly typeId: number | undefined;
  /** Set for a search: only shops whose names begin with this word belong. */
  readonly word?: string | undefined;
  /** Set if it is in order of relevance, and has every match. */
  readonly isRanked?: boolean | undefined;
  readonly nodes: readonly SeenShop[];
  readonly hasNextPage: boolean;
  readonly totalCount: number;
}

/** How many shops each type has. One that has none is left out. */
export interface Facet {
  readonly counts: ReadonlyMap<number, number>;
}

/** A request that was answered without an error, and without the `stale` flag. */
export interface Read {
  readonly instance: number;
  readonly sentAt: number;
  readonly answeredAt: number;
  readonly answer: Lookup | List | Facet;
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
