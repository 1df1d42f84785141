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
export function isTransient({ extensions }: GraphQLFormattedError): boolean {
  return extensions?.code === 'BUSY' || extensions?.code === 'UNAVAILABLE';
}

/**
 * Every error meant for clients has a code, except those with which graphql-js and Apollo refuse a
 * request. They either have no path, or point at an argument. Whatever is left is a bug, and its
 * message may hold SQL.
 */
export function isBug(error: unknown): boolean {
  if (!(error instanceof GraphQLError)) return true;
  const { extensions, originalError, path } = error;
  if (typeof extensions.code === 'string' || path === undefined) return false;
  return !(originalError instanceof GraphQLError && originalError.nodes);
}

export function format(error: GraphQLError): GraphQLFormattedError {
  return formatError(error.toJSON(), error);
}

/** Apollo's hook of that name. It gives an error without a code `INTERNAL_SERVER_ERROR`. */
export function formatError(
  formatted: GraphQLFormattedError,
  error: unknown,
): GraphQLFormattedError {
  if (isBug(error)) return { ...formatted, ...INTERNAL_ERROR };
  const { code = 'INTERNAL_SERVER_ERROR', validationErrorCode } = formatted.extensions ?? {};
  if (validationErrorCode === 'INTROSPECTION_DISABLED') {
    return { ...formatted, message: NO_INTROSPECTION };
  }
  const hasCode = code !== 'INTERNAL_SERVER_ERROR' || (error as GraphQLError).extensions.code;
  return hasCode ? formatted : { ...formatted, extensions: { code: 'BAD_USER_INPUT' } };
}
