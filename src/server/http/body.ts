import type { IncomingMessage } from 'node:http';
import type { GraphQLError } from 'graphql';
import { exceeded } from '../limits/exceeded.ts';

const JSON_TYPE = /^application\/json\s*(;|$)/i;

/** The body of a GET is ignored, but not a type that it claims for one. */
export function hasBody({ method, headers }: IncomingMessage): boolean {
  const hasBytes = Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;
  return 'content-type' in headers || (hasBytes && method !== 'GET');
}

export function isJson({ headers }: IncomingMessage): boolean {
  return JSON_TYPE.test(headers['content-type'] ?? '');
}

/**
 * Calls `done` with the body, or with nothing as soon as it is known to be too large. The rest is
 * then discarded. Closing the connection instead would hide the error from a client still sending.
 */
export function readBody(
  http: IncomingMessage,
  maxBytes: number,
  done: (body?: Buffer) => void,
): void {
  const declared = Number(http.headers['content-length'] ?? 0);
  if (declared > maxBytes) {
    done();
    return;
  }
  const chunks: Buffer[] = [];
  let received = 0;
  http.on('data', (chunk: Buffer) => {
    if (received > maxBytes) return;
    chunks.push(chunk);
    received += chunk.length;
    if (received > maxBytes) done();
    // When the length is known, there is no need to wait a tick for `end`.
    else if (received === declared) done(chunks.length === 1 ? chunk : Buffer.concat(chunks));
  });
  if (declared === 0) http.on('end', () => received <= maxBytes && done(Buffer.concat(chunks)));
}

export function bodyTooLarge({ headers }: IncomingMessage, max: number): GraphQLError {
  const declared = headers['content-length'];
  const actual = declared ? Number(declared) : max + 1;
  const finding = `The body has ${declared ? '' : 'at least '}${actual} bytes`;
  return exceeded(finding, { name: 'MAX_BODY_BYTES', max, actual });
}
