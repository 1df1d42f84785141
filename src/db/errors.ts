/** Turns the driver's errors that are worth a retry into `DatabaseError`s. */
import { DrizzleQueryError } from 'drizzle-orm';
import { DatabaseError, type DatabaseErrorCode } from '../connections/error.ts';

/** The server's error numbers. Unlike the driver's names for them, they suit MariaDB too. */
export const ERRNO = {
  /** MariaDB with `innodb_snapshot_isolation`. */
  changedSinceRead: 1020,
  duplicateKey: 1062,
  noSuchTable: 1146,
  lockWaitTimeout: 1205,
  deadlock: 1213,
  rowIsReferenced: 1451,
  noReferencedRow: 1452,
  outOfRange: 1690,
} as const;

/** Numbers that MySQL uses instead: without the right to see a foreign key, and for NOWAIT. */
const SYNONYMS: Readonly<Record<number, number>> = {
  1216: ERRNO.noReferencedRow,
  1217: ERRNO.rowIsReferenced,
  3572: ERRNO.lockWaitTimeout,
};

/** The server's `max_connections`, its `max_user_connections`, and an account's own limit. */
const TOO_MANY_CONNECTIONS: readonly unknown[] = [1040, 1203, 1226];

const CODE_BY_ERRNO: Readonly<Record<number, DatabaseErrorCode>> = {
  [ERRNO.lockWaitTimeout]: 'BUSY',
  [ERRNO.deadlock]: 'BUSY',
  [ERRNO.changedSinceRead]: 'BUSY',
  1053: 'UNAVAILABLE', // Shutting down.
  1290: 'UNAVAILABLE', // Read-only, as a primary is after a failover.
  1317: 'UNAVAILABLE', // The statement was killed.
  1665: 'UNAVAILABLE', // The binary log's format is STATEMENT.
  1792: 'UNAVAILABLE', // Read-only transactions only.
  1836: 'UNAVAILABLE', // Read-only mode.
  1927: 'UNAVAILABLE', // MariaDB: the connection was killed.
  4031: 'UNAVAILABLE', // MySQL: cut off for being idle.
  1969: 'TOO_SLOW', // MariaDB's max_statement_time.
  3024: 'TOO_SLOW', // MySQL's max_execution_time.
};

interface DriverError extends Error {
  readonly errno?: number;
  readonly code?: string;
  /** The connection cannot be used again. */
  readonly fatal?: boolean;
}

/** Drizzle's wrapper spells out the statement and its values, which must not reach a log. */
function unwrap(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}

/** The server's number for an error, however deep it is wrapped. */
export function errnoOf(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  const { errno } = error as DriverError;
  return errno === undefined ? errnoOf(error.cause) : (SYNONYMS[errno] ?? errno);
}

/** A `DatabaseError` if the failure is one of its kinds. Otherwise the error, without its SQL. */
export function classify(thrown: unknown): unknown {
  const error = unwrap(thrown);
  if (!(error instanceof Error) || error instanceof DatabaseError) return error;
  const { errno = 0, fatal, code: name } = error as DriverError;
  if (name === 'POOL_ENQUEUELIMIT') return new DatabaseError('BUSY', `MySQL: ${error.message}`);
  const code = CODE_BY_ERRNO[SYNONYMS[errno] ?? errno] ?? (fatal ? 'UNAVAILABLE' : undefined);
  return code ? new DatabaseError(code, `MySQL: ${error.message}`, { cause: error }) : error;
}

export function isUnavailable(error: unknown): boolean {
  return error instanceof DatabaseError && error.code === 'UNAVAILABLE';
}

export function isTooManyConnections(error: unknown): boolean {
  return isUnavailable(error) && TOO_MANY_CONNECTIONS.includes(errnoOf(error));
}

export function cannotConnect(thrown: unknown): never {
  const cause = unwrap(thrown) as DriverError;
  // When every address of a host refuses, Node's error has a code and no message.
  let reason = cause.message || cause.code;
  if (cause.code === 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED') {
    reason =
      'this account cannot send its password safely without TLS. Set DATABASE_SSL, or on a ' +
      'network that you trust, add ?allowPublicKeyRetrieval=true to its URL.';
  }
  throw new DatabaseError('UNAVAILABLE', `Cannot connect to MySQL: ${reason}`, { cause });
}
