import { GraphQLError } from 'graphql';

/** The setting behind a limit, so that whoever reads the error knows what to raise. */
export type LimitName =
  | 'MAX_BODY_BYTES'
  | 'MAX_TOKENS'
  | 'MAX_DEPTH'
  | 'MAX_ALIASES'
  | 'MAX_FIELDS'
  | 'MAX_MERGE_COST'
  | 'MAX_COST'
  | 'MAX_SUBSCRIPTIONS'
  | 'MAX_SUBSCRIPTIONS_PER_CONNECTION'
  | 'MAX_SUBSCRIPTION_BYTES'
  | 'REQUEST_TIMEOUT_MS'
  | 'RATE_LIMIT';

export interface Excess {
  readonly name: LimitName;
  readonly max: number;
  readonly actual: number;
}

/** The error for any limit. `finding` starts the message, as in "The document has 900 aliases". */
export function exceeded(finding: string, limit: Excess, extensions?: object): GraphQLError {
  return new GraphQLError(`${finding}, and the limit is ${limit.max} (${limit.name}).`, {
    extensions: { code: 'BAD_USER_INPUT', limit, ...extensions },
  });
}
