/** Single requests, for setting up, checking answers and replaying at a fixed pace. */
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Transform } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createBrotliDecompress, createGunzip } from 'node:zlib';
import { ADMIN_TOKEN } from '../support/rig.ts';
import { type Encoding, MUTATION_START } from './trace.ts';

export interface Answer<Data> {
  readonly data: Data;
  readonly cacheStatus: string;
}

const DECOMPRESSORS: Record<string, () => Transform> = {
  gzip: createGunzip,
  br: createBrotliDecompress,
};

export function headersFor(body: string, encoding?: Encoding): Record<string, string> {
  const headers = {
    'content-type': 'application/json',
    ...(encoding && { 'accept-encoding': encoding }),
  };
  if (!body.startsWith(MUTATION_START)) return headers;
  return { ...headers, authorization: `Bearer ${ADMIN_TOKEN}` };
}

export function isFailure(status: number | undefined, answer: string): boolean {
  return status !== 200 || answer.includes('"errors":');
}

/** Rejects if the answer has errors. It takes far less CPU than `fetch`. */
export async function send<Data = unknown>(
  url: string,
  body: string,
  encoding?: Encoding,
): Promise<Answer<Data>> {
  const headers = headersFor(body, encoding);
  const sent = request(`${url}/graphql`, { method: 'POST', headers }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const decompress = DECOMPRESSORS[response.headers['content-encoding'] ?? ''];
  const answer = await text(decompress ? response.pipe(decompress()) : response);
  if (isFailure(response.statusCode, answer)) {
    throw new Error(`${body} got status ${response.statusCode} and ${answer}`);
  }
  return { data: JSON.parse(answer).data, cacheStatus: String(response.headers['cache-status']) };
}
