/** What the clients did and saw. All times are from one process's monotonic clock. */

export interface SeenShop {
  readonly id: string;
  readonly version: number;
  readonly name: string;
}

export interface Lookup {
  readonly ids: readonly number[];
  readonly shops: readonly (SeenShop | null)[];
}

/** Every shop of one type, best seller first. */
export interface List {
  readonly typeId: number;
  readonly nodes: readonly SeenShop[];
  readonly totalCount: number;
}

/** A read that was answered without an error, and without the `stale` flag. */
export interface Read {
  readonly instance: number;
  readonly sentAt: number;
  readonly answeredAt: number;
  readonly answer: Lookup | List;
}

export interface Write {
  readonly sentAt: number;
  readonly acknowledgedAt?: number;
}

export interface Trace {
  readonly reads: Read[];
  /** By the name that each gave its shop. */
  readonly writes: Map<string, Write>;
}
