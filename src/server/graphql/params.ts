/** Reads `query`, `variables` and the other parameters of a request, exactly as Apollo would. */
import type { IncomingMessage } from 'node:http';
import type { Variables } from '../limits/cost.ts';
import type { Documents } from './documents.ts';
import type { Operation } from './operation.ts';
import type { PersistedQueries } from './persisted-queries.ts';

export interface KnownQuery {
  readonly operation: Operation;
  readonly variables: Variables | undefined;
}

/**
 * The operation that a request asks for, if Apollo has validated it before and the parameters are well
 * formed. Any other request goes to Apollo, which says what is wrong. A GET has no `json`.
 */
export function findKnownQuery(
  documents: Documents,
  persistedQueries: PersistedQueries,
  { method, url = '' }: IncomingMessage,
  json: unknown,
): KnownQuery | undefined {
  const params = json === undefined ? paramsOfGet(url) : json;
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
  // Apollo formats errors afterwards. Had it lost the hash by then, the client would write again.
  const mayWrite = method === 'POST' && !persisted;
  const mayRun = operation?.isQuery || (operation?.isMutation && mayWrite);
  return operation && mayRun ? { operation, variables: variables ?? undefined } : undefined;
}

/** The text of the request's document, even if its other parameters are malformed. */
export function queryTextOf({ method, url }: IncomingMessage, json: unknown): string | undefined {
  const query = method === 'GET' ? searchOf(url).get('query') : isRecord(json) && json.query;
  return typeof query === 'string' ? query : undefined;
}

export function searchOf(url = ''): URLSearchParams {
  return new URL(url, 'http://host').searchParams;
}

/** Undefined if they are malformed. */
export function paramsOfGet(url: string): unknown {
  try {
    const params: Record<string, unknown> = Object.create(null);
    for (const [name, text] of searchOf(url)) {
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
