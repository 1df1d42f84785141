import { AsyncLocalStorage } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export const REQUEST_ID = 'x-request-id';

/** Safe to repeat in a header and in a log. It fits UUIDs and the ids of common proxies. */
const WELL_FORMED = /^[\w.:=+/@|-]{1,128}$/;

const processPrefix = `${randomBytes(6).toString('hex')}-`;
let count = 0;

/** The id that the client or a proxy gave the request, or else a new one. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers[REQUEST_ID];
  return typeof given === 'string' && WELL_FORMED.test(given) ? given : processPrefix + ++count;
}

/**
 * Gives a request's id to the debug lines of the reads that it starts. Use it only at the debug
 * level: from its first `run`, AsyncLocalStorage slows every promise in the process.
 */
export const currentRequestId = new AsyncLocalStorage<string>();
