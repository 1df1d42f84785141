/** What a caller's token gives. `rights.ts` says what that allows. */
export interface Rights {
  /** May do everything. */
  readonly isAdmin: boolean;
  /** The shops of an owner. Undefined for a caller who is none. */
  readonly shopIds?: ReadonlySet<number> | undefined;
}

export const ADMIN: Rights = { isAdmin: true };
