/** The records that the merge takes. Files and hm-dianping databases are both read into these. */
import type { ShopRow } from '../catalog/index.ts';

export type { Point } from '../catalog/index.ts';

/**
 * A shop's columns, and the name of its type. One that is undefined is not in the source, and keeps
 * its value. Null clears it. Ids, the version and the times are used only if the catalog is empty.
 */
export type ShopValues = { [Key in keyof ShopRow]?: ShopRow[Key] | null } & {
  type?: string | null;
  /** A postcode, state or country. It tells apart branches that have no id and no location. */
  region?: string | null;
  /** If set, the record only closes the shop that it matches, and adds none. */
  onlyIfStored?: boolean;
};

export interface ShopRecord {
  /** Its line in a file, or its id in a table. */
  readonly line: number;
  readonly values: ShopValues;
}

/** Types are served as one list. More than this suggests that the wrong column was mapped. */
export const MAX_TYPES = 5_000;

export interface TypeRecord {
  readonly id: number | null;
  readonly name: string;
  readonly icon?: string | null;
  readonly sort?: number;
}

export interface VoucherRecord {
  readonly id: number;
  readonly shopExternalId: string;
  readonly title: string;
  readonly subtitle: string | null;
  readonly rules: string | null;
  readonly price: string;
  readonly value: string;
  readonly active: boolean;
}

/** Why a record cannot be imported. */
export interface Problem {
  /** The column at fault, and its value, unless it is the whole record. */
  readonly column?: string;
  readonly value?: unknown;
  readonly reason: string;
  /** Suggests an option that may fix the problem. */
  readonly advice?: string | undefined;
}
