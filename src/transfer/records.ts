/** What files and hm-dianping databases are both read into, and what the merge takes. */

export interface Point {
  readonly latitude: number;
  readonly longitude: number;
}

/** A field that is undefined is not in the source, and keeps its value. Null clears it. */
export interface ShopValues {
  externalId?: string | null;
  name?: string | null;
  type?: string | null;
  images?: readonly string[] | null;
  area?: string | null;
  address?: string | null;
  latitude?: number | null;
  longitude?: number | null;
  avgPrice?: string | null;
  sold?: number | null;
  commentCount?: number | null;
  score?: number | null;
  openHours?: string | null;
  featured?: boolean | null;
  // The rest count only when the catalog is empty.
  id?: number | null;
  typeId?: number | null;
  version?: number | null;
  createdAt?: Date | null;
  updatedAt?: Date | null;
}

export interface ShopRecord {
  /** Its line in a file, or its id in a table. */
  readonly line: number;
  readonly values: ShopValues;
}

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
  /** An option that may be the cure. */
  readonly advice?: string | undefined;
}
