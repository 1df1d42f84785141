/** The page's requests to the server. */
import { storedToken } from './token.ts';

const TIMEOUT_MS = 5000;

/** The server answered, but with an error. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message = `The server answered with status ${status}.`) {
    super(message);
    this.status = status;
  }
}

export async function ask<T>(path: string, body?: object): Promise<T> {
  const token = storedToken() ?? '';
  // A header cannot carry anything else, and `fetch` would fail as if the server were down.
  if (!/^[ -~]+$/.test(token)) throw new Refusal(401, 'The token is not valid.');
  const response = await fetch(path, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.headers.get('content-type')?.includes('json')) throw new Refusal(response.status);
  const answer = await response.json();
  if (answer.errors || !response.ok) throw new Refusal(response.status, answer.errors?.[0].message);
  return answer;
}

export async function graphql<T>(query: string, variables = {}): Promise<T> {
  return (await ask<{ data: T }>('graphql', { query, variables })).data;
}

export function messageOf(error: unknown): string {
  return error instanceof Refusal ? error.message : 'The server does not answer.';
}
