import type { GraphQLFormattedError } from 'graphql';
import { z } from 'zod';
import { validateWithApollo } from '../graphql/apollo.ts';
import { badRequest } from '../graphql/errors.ts';
import type { Operation } from '../graphql/operation.ts';
import type { Variables } from '../limits/cost.ts';
import { checkDocument } from '../limits/document.ts';
import type { LiveOptions } from './options.ts';

export interface Prepared {
  readonly operation: Operation;
  readonly variables: Variables;
}

const text = z.string('a string').nullish();
const object = z.record(z.string(), z.unknown(), 'an object').nullish();
const PARAMS = z.object(
  { query: text, operationName: text, variables: object, extensions: object },
  'a JSON object, or for a GET, parameters that each appear once and hold valid JSON',
);

/** Finds the operation that a client's parameters ask for, with the checks that HTTP has. */
export async function prepare(
  { documents, apollo, settings }: LiveOptions,
  params: unknown,
): Promise<Prepared | { readonly errors: readonly GraphQLFormattedError[] }> {
  const { data, error } = PARAMS.safeParse(params);
  if (error) {
    const errors = error.issues.map(({ path, message }) =>
      badRequest(`${path.length > 0 ? `\`${path.join('.')}\`` : 'A request'} must be ${message}.`),
    );
    return { errors };
  }
  const query = data.query ?? undefined;
  const operationName = data.operationName ?? undefined;
  const extensions = data.extensions ?? undefined;
  const variables = data.variables ?? {};

  if (query !== undefined) {
    const known = !extensions?.persistedQuery && documents.find(query, operationName);
    if (known) return { operation: known, variables };
    const refusal = checkDocument(documents.schema, query, settings.limits);
    if (refusal) return { errors: [refusal] };
  }
  const validated = await validateWithApollo(apollo, { query, operationName, extensions });
  return 'errors' in validated ? validated : { operation: validated, variables };
}
