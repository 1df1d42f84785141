/** Reads `query`, `variables` and the other parameters of a request, exactly as Apollo would. */

/** A request as it was sent. A WebSocket's message counts as a POST. */
export interface Sent {
  readonly method: string;
  /** Has the parameters of a GET. */
  readonly url?: string | undefined;
  /** The parsed JSON of a POST. */
  readonly body?: unknown;
}

export interface Params {
  readonly query?: unknown;
  readonly operationName?: string | null;
  readonly variables?: Record<string, unknown> | null;
  readonly extensions?: { persistedQuery?: { version?: unknown; sha256Hash?: unknown } } | null;
}

/** Undefined if they are malformed. Apollo then says what is wrong. */
export function paramsOf({ method, url, body }: Sent): Params | undefined {
  const params = method === 'GET' ? paramsOfGet(url) : body;
  if (!isRecord(params)) return undefined;
  const { operationName, variables, extensions } = params;
  if (operationName != null && typeof operationName !== 'string') return undefined;
  if (variables != null && !isRecord(variables)) return undefined;
  return extensions == null || isRecord(extensions) ? params : undefined;
}

/** The text of the request's document, even if its other parameters are malformed. */
export function queryTextOf({ method, url, body }: Sent): string | undefined {
  const query = method === 'GET' ? searchOf(url).get('query') : isRecord(body) && body.query;
  return typeof query === 'string' ? query : undefined;
}

export function searchOf(url = ''): URLSearchParams {
  return new URL(url, 'http://host').searchParams;
}

function paramsOfGet(url: string | undefined): unknown {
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
