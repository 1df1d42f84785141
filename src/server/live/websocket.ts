/**
 * GraphQL over WebSocket, by graphql-ws's protocol. That package's own server would serialise a
 * result once for each subscriber, and queue it behind older ones, so only its parser is used.
 */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, Server } from 'node:http';
import { CloseCode, handleProtocols, type Message, MessageType, parseMessage } from 'graphql-ws';
import { type ServerOptions, type WebSocket, WebSocketServer } from 'ws';
import { toBytes } from '../compiler/json.ts';
import { badRequest } from '../graphql/errors.ts';
import { type Result, refusal } from '../graphql/result.ts';
import { requestIdOf } from '../http/request-id.ts';
import { refuseOnSocket } from '../http/server.ts';
import type { RateLimit } from '../limits/rate.ts';
import type { Settings } from '../settings/settings.ts';
import type { Connections } from './connections.ts';

const INIT_TIMEOUT_MS = 10_000;
/** How long a peer has to answer our closing frame. */
const CLOSE_TIMEOUT_MS = 1_000;
const GOING_AWAY = 1001;
const MAX_ID_LENGTH = 256;

export function acceptWebSockets(
  server: Server,
  connections: Connections,
  rateLimit: RateLimit | undefined,
): void {
  const { pipeline } = connections;
  const { settings, metrics } = pipeline.options;
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    handleProtocols,
    maxPayload: settings.limits.bodyBytes,
    // Pongs go through the outbox, or a peer that does not read could pile them up.
    autoPong: false,
    closeTimeout: CLOSE_TIMEOUT_MS,
  } as ServerOptions);

  async function check(http: IncomingMessage): Promise<Result | undefined> {
    if (!/^\/graphql\/?(\?|$)/.test(http.url ?? '')) {
      return refusal(badRequest('WebSockets are served at /graphql.'), 404);
    }
    if (!isAllowed(http, settings.corsOrigins)) {
      const message = "The page's origin is not one of CORS_ORIGINS.";
      return refusal({ message, extensions: { code: 'FORBIDDEN' } }, 403);
    }
    if (!handleProtocols(http.headers['sec-websocket-protocol'] ?? '')) {
      return refusal(badRequest('Use the subprotocol graphql-transport-ws, as graphql-ws does.'));
    }
    const throttled = await rateLimit?.count(http);
    return throttled && refusal(throttled, 429);
  }

  server.on('upgrade', async (http, socket, head) => {
    // Node has taken its own listener off, and a reset is no news.
    socket.on('error', ignore);
    const refused = await check(http).catch((err) => pipeline.failure(err));
    if (refused) {
      metrics.observeErrors(refused.errors);
      refuseOnSocket(socket, refused);
    } else {
      sockets.handleUpgrade(http, socket, head, (ws) => serve(ws, http, connections, rateLimit));
    }
  });
}

function serve(
  ws: WebSocket,
  http: IncomingMessage,
  connections: Connections,
  rateLimit: RateLimit | undefined,
): void {
  const send = (bytes: string): void => ws.send(Buffer.from(bytes, 'latin1'), { binary: false });
  /** What the last ping said. Only a peer that reads can repeat it in its pong. */
  let challenge: string | undefined;
  let isInitialised = false;
  const connection = connections.open(requestIdOf(http), {
    transport: 'websocket',
    socket: http.socket,
    lifetime: http.socket,
    hasPongs: true,
    next: (id, payload) => send(`{"id":${toBytes(id)},"type":"next","payload":${payload}}`),
    error: (id, errors) =>
      send(`{"id":${toBytes(id)},"type":"error","payload":${toBytes(errors)}}`),
    complete: (id) => send(`{"id":${toBytes(id)},"type":"complete"}`),
    ping(): void {
      challenge = randomUUID();
      ws.ping(challenge);
    },
    goAway: () => ws.close(GOING_AWAY, 'The server is shutting down. Reconnect.'),
  });
  const initTimer = setTimeout(
    () => ws.close(CloseCode.ConnectionInitialisationTimeout, 'No connection_init came.'),
    INIT_TIMEOUT_MS,
  );

  /** Returns how to close the connection, if the message breaks the protocol. */
  function receive(message: Message | undefined): [CloseCode, string] | undefined {
    switch (message?.type) {
      case MessageType.ConnectionInit:
        if (isInitialised) {
          return [CloseCode.TooManyInitialisationRequests, 'Send connection_init only once.'];
        }
        clearTimeout(initTimer);
        isInitialised = true;
        connection.authorization = authorizationIn(message.payload) ?? http.headers.authorization;
        send('{"type":"connection_ack"}');
        return undefined;
      case MessageType.Subscribe:
        if (!isInitialised) return [CloseCode.Unauthorized, 'Send connection_init first.'];
        if (message.id.length > MAX_ID_LENGTH) {
          return [CloseCode.BadRequest, `An id may have ${MAX_ID_LENGTH} characters.`];
        }
        if (connection.has(message.id)) {
          return [CloseCode.SubscriberAlreadyExists, 'An operation with this id is under way.'];
        }
        connection.start(message.id, async (run) => {
          const throttled = await rateLimit?.count(http);
          const sent = { method: 'POST', body: message.payload };
          return throttled ? refusal(throttled) : connections.pipeline.prepare(sent, run);
        });
        return undefined;
      case MessageType.Complete:
        connection.stop(message.id);
        return undefined;
      case MessageType.Ping:
        connection.outbox.put('pong message', () => send('{"type":"pong"}'));
        return undefined;
      case MessageType.Pong:
        return undefined;
      default:
        return [CloseCode.BadRequest, 'This is not a message that a graphql-ws client may send.'];
    }
  }

  ws.on('message', (data) => {
    if (ws.readyState !== ws.OPEN) return;
    const violation = receive(parseIfValid(String(data)));
    if (violation) ws.close(...violation);
  });
  ws.on('ping', (data) => connection.outbox.put('pong frame', () => ws.pong(data)));
  ws.on('pong', (data) => String(data) === challenge && connection.heardFrom());
  // For a frame that is malformed or too large. `ws` closes the connection with the fitting code.
  ws.on('error', ignore);
  ws.on('close', () => clearTimeout(initTimer));
}

function parseIfValid(text: string): Message | undefined {
  try {
    return parseMessage(text);
  } catch {
    return undefined;
  }
}

/** A browser cannot set headers on a WebSocket, so clients put them in `connectionParams`. */
function authorizationIn(params: Record<string, unknown> | undefined): string | undefined {
  const given = [...Object.entries(params ?? {}), ...Object.entries(params?.headers ?? {})];
  const value = given.find(([name]) => name.toLowerCase() === 'authorization')?.[1];
  return typeof value === 'string' ? value : undefined;
}

/** Browsers apply no CORS to WebSockets. Other clients send no origin, and our pages have ours. */
function isAllowed({ headers }: IncomingMessage, allowed: Settings['corsOrigins']): boolean {
  const { origin, host } = headers;
  if (allowed === '*' || origin === undefined) return true;
  return [...allowed, `http://${host}`, `https://${host}`].includes(origin);
}

function ignore(): void {}
