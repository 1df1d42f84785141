export type DatabaseErrorCode =
  /** The server works, but others hold the rows or the connections. Nothing was changed. */
  | 'BUSY'
  /** The server cannot be reached, does not answer, or takes no writes. */
  | 'UNAVAILABLE'
  /** A statement ran into its time limit. */
  | 'TOO_SLOW';

/** Its message is for operators: it may name a host or an account, but holds no SQL. */
export class DatabaseError extends Error {
  override readonly name = 'DatabaseError';
  readonly code: DatabaseErrorCode;

  constructor(code: DatabaseErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
