import type { IncomingMessage, ServerResponse } from 'node:http';
import type { GraphQLError } from 'graphql';
import { requestIdOf } from '../request-id.ts';
import type { Exchange } from './exchange.ts';

/** One HTTP request. It carries what the fast path has done with it, if Apollo takes over. */
export class Call {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly requestId: string;
  readonly startedAtMs = performance.now();
  /** The body of a POST, if the fast path has read it. */
  body: Buffer | undefined = undefined;
  exchange: Exchange | undefined = undefined;
  /** The rate limit's refusal, if any. It is kept so that a request is counted once. */
  throttled: Promise<GraphQLError | undefined> | undefined = undefined;

  constructor(request: IncomingMessage, response: ServerResponse) {
    this.request = request;
    this.response = response;
    this.requestId = requestIdOf(request);
  }
}

const calls = new WeakMap<IncomingMessage, Call>();

/** Makes the call known to Fastify's hooks and routes. */
export function handOver(call: Call): void {
  calls.set(call.request, call);
}

export function callOf(request: IncomingMessage): Call {
  return calls.get(request) as Call;
}
