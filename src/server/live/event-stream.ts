/** GraphQL over Server-Sent Events, in graphql-sse's "distinct connections" mode. */
import { serialize } from '../graphql/result.ts';
import type { ServeEvents } from '../http/handler.ts';
import { REQUEST_ID } from '../http/request-id.ts';
import { addCorsHeaders, PRIVATE } from '../http/respond.ts';
import type { Connections } from './connections.ts';

export function serveEvents(connections: Connections): ServeEvents {
  const { corsOrigins } = connections.pipeline.options.settings;

  return ({ http, response, id }, prepared) => {
    const { socket } = http;
    if (socket.destroyed) return;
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
      if (response.writableEnded) return;
      // Node would otherwise hold the bytes for a tick, and they would count as unsent.
      socket.cork();
      response.write(text, 'latin1');
      socket.uncork();
    };
    const next = (payload: string): void => write(`event: next\ndata: ${payload}\n\n`);
    const complete = (): void => {
      // An `EventSource` ignores an event that has no `data`.
      write('event: complete\ndata:\n\n');
      response.end();
    };
    const connection = connections.open(id, {
      transport: 'sse',
      socket,
      lifetime: response,
      hasPongs: false,
      next: (_, payload) => next(payload),
      error(_, errors): void {
        next(serialize({ errors }));
        complete();
      },
      complete,
      ping: () => write(':\n\n'),
      // Clients reconnect when a stream ends without `complete`.
      goAway: () => response.end(() => socket.end()),
    });
    connection.authorization = http.headers.authorization;
    connection.start('', async () => prepared);
  };
}
