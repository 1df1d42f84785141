/** The top-level errors that resolvers raise. Their messages are for clients, and name no server. */
import { GraphQLError } from 'graphql';
import { CacheBusyError, CacheError } from '../../cache/index.ts';
import { DatabaseError, READ_LIMIT_MS } from '../../db/index.ts';

const LOCKED_RETRY_AFTER_MS = 1_000;

export function badInput(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'BAD_USER_INPUT' } });
}

export function busy(message: string, retryAfterMs: number, cause?: Error): GraphQLError {
  return causedBy(cause, message, { code: 'BUSY', retryAfterMs });
}

/** Turns a failure of the cache or of MySQL into an error for clients. Others are rethrown. */
export function rethrowForClient(error: unknown): never {
  if (error instanceof CacheBusyError) {
    throw busy('Too much is being loaded just now. Try again shortly.', error.retryAfterMs, error);
  }
  if (!(error instanceof CacheError || error instanceof DatabaseError)) throw error;
  switch (error.code) {
    case 'BUSY':
      throw busy(
        'The database is busy with other work, and nothing was changed. Try again shortly.',
        LOCKED_RETRY_AFTER_MS,
        error,
      );
    case 'COMMIT_UNKNOWN':
      throw causedBy(
        error,
        'The database was lost during the commit, so the change may or may not have been made. ' +
          'Look before you send it again.',
        { code: 'UNAVAILABLE', commitUnknown: true },
      );
    case 'TOO_SLOW':
      throw causedBy(
        error,
        `The database did not finish within ${READ_LIMIT_MS} ms. If this is a search, narrow it.`,
        { code: 'UNAVAILABLE' },
      );
    case 'UNAVAILABLE':
    case 'CLOSED':
      throw causedBy(error, 'The database is not available.', { code: 'UNAVAILABLE' });
    default:
      throw error;
  }
}

/** Sets `cause`, for the log. With `originalError`, the server would report the error as a bug. */
function causedBy(
  cause: Error | undefined,
  message: string,
  extensions: Record<string, unknown>,
): GraphQLError {
  return Object.defineProperty(new GraphQLError(message, { extensions }), 'cause', {
    value: cause,
  });
}
