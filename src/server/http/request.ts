import type { IncomingMessage, ServerResponse } from 'node:http';
import { Run } from '../graphql/run.ts';
import type { Encoding } from './compression.ts';
import { type Accepted, negotiate } from './media-types.ts';
import { requestIdOf } from './request-id.ts';

/** One request to `/graphql`. */
export class HttpRequest extends Run {
  readonly http: IncomingMessage;
  readonly response: ServerResponse;
  readonly accepted: Accepted;
  /** How to compress a large response. */
  readonly encoding: Encoding | undefined;

  constructor(http: IncomingMessage, response: ServerResponse, encoding?: Encoding) {
    super(requestIdOf(http));
    this.http = http;
    this.response = response;
    this.accepted = negotiate(http.headers.accept);
    this.encoding = encoding;
    this.wantsTrace = http.headers['x-cache-trace'] === '1';
  }

  override get isAbandoned(): boolean {
    return this.timedOut || this.http.socket.destroyed;
  }
}
