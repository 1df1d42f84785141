import type { Endpoint } from '../graphql/endpoint.ts';
import type { Operation } from '../graphql/operation.ts';
import type { Variables } from '../limits/cost.ts';

export interface KnownQuery {
  readonly operation: Operation;
  readonly variables: Variables | undefined;
}

/**
 * The query that a request asks for, if Apollo has validated it before and the request is beyond
 * doubt. This gives no reason for turning one down: Apollo gets it next, and will.
 */
export function findKnownQuery(
  { documents, persistedQueries }: Endpoint,
  urlOrBody: string | Buffer,
): KnownQuery | undefined {
  const params = parseParams(urlOrBody);
  if (!isRecord(params)) return undefined;
  const { query, operationName, variables, extensions } = params;
  if (operationName != null && typeof operationName !== 'string') return undefined;
  if (variables != null && !isRecord(variables)) return undefined;
  if (extensions != null && !isRecord(extensions)) return undefined;

  let source = query;
  const persisted = extensions?.persistedQuery;
  if (persisted) {
    // A hash that comes with its query is a registration, which Apollo must check and store.
    if (query !== undefined || !isRecord(persisted) || persisted.version !== 1) return undefined;
    source =
      typeof persisted.sha256Hash === 'string' && persistedQueries.peek(persisted.sha256Hash);
  }
  if (typeof source !== 'string') return undefined;
  const operation = documents.find(source, operationName ?? undefined);
  return operation?.isQuery ? { operation, variables: variables ?? undefined } : undefined;
}

function parseParams(urlOrBody: string | Buffer): unknown {
  try {
    if (typeof urlOrBody !== 'string') return JSON.parse(urlOrBody.toString());
    const params: Record<string, unknown> = Object.create(null);
    for (const [name, text] of new URL(urlOrBody, 'http://host').searchParams) {
      const value = name === 'variables' || name === 'extensions' ? JSON.parse(text) : text;
      if (name in params || value === null) return undefined;
      params[name] = value;
    }
    return params;
  } catch {
    return undefined;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
