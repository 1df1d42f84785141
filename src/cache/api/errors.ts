/** What went wrong, for programs. The message says it for people. */
export type CacheErrorCode = 'BUSY' | 'UNAVAILABLE' | 'COMMIT_UNKNOWN' | 'CLOSED' | UsageErrorCode;

type UsageErrorCode =
  'INVALID_ARGUMENT' | 'INVALID_LOADER_RESULT' | 'INVALID_VALUE' | 'VALUE_TOO_LARGE';

/** The base of every error that the library raises. A loader's own error is passed on as it is. */
export class CacheError extends Error {
  override readonly name: string = 'CacheError';
  readonly code: CacheErrorCode;

  constructor(code: CacheErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function closedError(): CacheError {
  return new CacheError('CLOSED', 'The cache client is closed.');
}

/** The source is being shielded: too many loads are waiting, or a lock was held for too long. */
export class CacheBusyError extends CacheError {
  override readonly name: string = 'CacheBusyError';
  /** How long to wait before trying again. */
  readonly retryAfterMs: number;

  constructor(message: string, retryAfterMs: number) {
    super('BUSY', message);
    this.retryAfterMs = retryAfterMs;
  }
}

/** The change log could not be reached, or a loader did not answer in time. */
export class CacheUnavailableError extends CacheError {
  override readonly name: string = 'CacheUnavailableError';

  constructor(message: string, options?: ErrorOptions) {
    super('UNAVAILABLE', message, options);
  }
}

/** The connection failed during a commit. If it did commit, it shows everywhere within a lease. */
export class CacheCommitUnknownError extends CacheError {
  override readonly name: string = 'CacheCommitUnknownError';

  constructor(options: ErrorOptions) {
    super(
      'COMMIT_UNKNOWN',
      'The connection failed during the commit, so the write may or may not have happened.',
      options,
    );
  }
}

/** The calling program made a mistake, and trying again will not help. */
export class CacheUsageError extends CacheError {
  override readonly name: string = 'CacheUsageError';

  constructor(code: UsageErrorCode, message: string, options?: ErrorOptions) {
    super(code, message, options);
  }
}
