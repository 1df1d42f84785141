/** What a caller's token gives. `rights.ts` says what that allows. */
export interface Rights {
  /** May do everything. */
  readonly isAdmin: boolean;
  /** The shops of an owner. Undefined for a caller who is none. */
  readonly shopIds?: ReadonlySet<number> | undefined;
}

/** The subject of a JWT. */
export interface Viewer {
  /** Its `sub`, or else its `client_id`. */
  readonly id: string;
  readonly scopes: readonly string[];
  readonly claims: Readonly<Record<string, unknown>>;
}

export const ADMIN: Rights = { isAdmin: true };
