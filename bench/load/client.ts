/** Single requests, for setting up, checking answers and replaying at a fixed pace. */
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { ADMIN_TOKEN } from '../support/rig.ts';
import { MUTATION_START } from './trace.ts';

export interface Answer<Data> {
  readonly data: Data;
  readonly cacheStatus: string;
}

export function headersFor(body: string): Record<string, string> {
  const headers = { 'content-type': 'application/json' };
  if (!body.startsWith(MUTATION_START)) return headers;
  return { ...headers, authorization: `Bearer ${ADMIN_TOKEN}` };
}

export function isFailure(status: number | undefined, answer: string): boolean {
  return status !== 200 || answer.includes('"errors":');
}

/** Rejects if the answer has errors. It takes a fraction of the CPU that `fetch` would. */
export async function send<Data = unknown>(url: string, body: string): Promise<Answer<Data>> {
  const sent = request(`${url}/graphql`, { method: 'POST', headers: headersFor(body) }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const answer = await text(response);
  if (isFailure(response.statusCode, answer)) {
    throw new Error(`${body} got status ${response.statusCode} and ${answer}`);
  }
  return { data: JSON.parse(answer).data, cacheStatus: String(response.headers['cache-status']) };
}
