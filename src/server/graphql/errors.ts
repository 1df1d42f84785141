/** Clients see only the errors that were written for them. Any other is masked. */
import { GraphQLError, type GraphQLFormattedError } from 'graphql';

export const INTERNAL_ERROR: GraphQLFormattedError = {
  message: 'Internal server error.',
  extensions: { code: 'INTERNAL_SERVER_ERROR' },
};

/** Apollo's own message names an option of its constructor. */
const NO_INTROSPECTION =
  'GraphQL introspection is not allowed, because this server runs with INTROSPECTION=off.';

export function badRequest(message: string): GraphQLFormattedError {
  return { message, extensions: { code: 'BAD_REQUEST' } };
}

/** Whether the cause is an outage or overload, and not the request. */
export function isTransient({ extensions }: GraphQLError): boolean {
  return extensions?.code === 'BUSY' || extensions?.code === 'UNAVAILABLE';
}

/**
 * Every error meant for clients has a code, except a few with which graphql-js and Apollo refuse a
 * request. Those either have no path, or point at an argument. Whatever is left is a bug, and its
 * message may hold SQL.
 */
export function isBug(error: unknown): boolean {
  if (!(error instanceof GraphQLError)) return true;
  const { extensions, originalError, path } = error;
  if (typeof extensions.code === 'string') return false;
  if (originalError === undefined) return path !== undefined;
  return !(originalError instanceof GraphQLError && originalError.nodes);
}

export function formatError(
  formatted: GraphQLFormattedError,
  error: unknown,
): GraphQLFormattedError {
  if (isBug(error)) return { ...formatted, ...INTERNAL_ERROR };
  if (formatted.extensions?.validationErrorCode === 'INTROSPECTION_DISABLED') {
    return { ...formatted, message: NO_INTROSPECTION };
  }
  if (formatted.extensions?.code !== 'INTERNAL_SERVER_ERROR') return formatted;
  return { ...formatted, extensions: { code: 'BAD_USER_INPUT' } };
}
