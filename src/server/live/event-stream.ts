/** GraphQL over Server-Sent Events, in graphql-sse's "distinct connections" mode. */
import type { GraphQLRequest } from '../graphql/request.ts';
import { addCorsHeaders, PRIVATE } from '../graphql/respond.ts';
import { REQUEST_ID } from '../http/request-id.ts';
import type { Connections } from './connections.ts';

/** Takes over the request's response. */
export type ServeEvents = (request: GraphQLRequest, params: unknown) => void;

export function serveEvents(connections: Connections): ServeEvents {
  const { corsOrigins } = connections.options.settings;

  return ({ http, response, id }, params) => {
    if (http.socket.destroyed) return;
    const headers = [
      ...[REQUEST_ID, id],
      ...['content-type', 'text/event-stream; charset=utf-8'],
      // `no-transform` and `x-accel-buffering` keep proxies from holding events back.
      ...['cache-control', `${PRIVATE}, no-transform`],
      ...['x-accel-buffering', 'no'],
    ];
    addCorsHeaders(headers, corsOrigins, http.headers.origin);
    response.writeHead(200, headers).flushHeaders();

    const write = (text: string): void => {
      if (!response.writableEnded) response.write(text, 'latin1');
    };
    const next = (payload: string): void => write(`event: next\ndata: ${payload}\n\n`);
    const complete = (): void => {
      // An `EventSource` ignores an event that has no `data`.
      write('event: complete\ndata:\n\n');
      response.end();
    };
    const connection = connections.open(http, id, {
      transport: 'sse',
      stream: response,
      hasPongs: false,
      next: (_, payload) => next(payload),
      error(_, errors): void {
        next(`{"errors":${errors}}`);
        complete();
      },
      complete,
      ping: () => write(':\n\n'),
      // Clients reconnect when a stream ends without `complete`.
      goAway: () => response.end(() => http.socket.end()),
    });
    connection.identify(http.headers.authorization);
    connection.start('', params);
  };
}
