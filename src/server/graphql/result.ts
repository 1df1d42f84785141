import type { GraphQLFormattedError } from 'graphql';
import { toBytes } from '../compiler/json.ts';

/** What a client is told about its operation, on any transport. */
export interface Result {
  readonly errors?: readonly GraphQLFormattedError[] | undefined;
  /** JSON, as a byte string. Undefined if the operation was refused, and so did not run. */
  readonly data?: string | undefined;
  /** The HTTP status of a refusal, if the request is at fault and not its document or variables. */
  readonly status?: number | undefined;
}

export function refusal(error: GraphQLFormattedError, status?: number): Result {
  return { errors: [error], status };
}

/** The result as JSON, in a byte string. */
export function serialize({ errors, data }: Result, extensions?: object): string {
  let json = data === undefined ? '' : `"data":${data}`;
  if (errors) json = `"errors":${toBytes(errors)}${json && ','}${json}`;
  return extensions ? `{${json},"extensions":${toBytes(extensions)}}` : `{${json}}`;
}
