/**
 * GraphQL over WebSocket, by graphql-ws's protocol. That package's own server would serialise a
 * result once for each subscriber, and queue it behind older ones, so only its parser is used.
 */
import { type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { GraphQLFormattedError } from 'graphql';
import { CloseCode, handleProtocols, type Message, MessageType, parseMessage } from 'graphql-ws';
import { type ServerOptions, type WebSocket, WebSocketServer } from 'ws';
import { toBytes } from '../compiler/json.ts';
import { badRequest, INTERNAL_ERROR } from '../graphql/errors.ts';
import { PLAIN_JSON } from '../graphql/media-types.ts';
import { requestIdOf } from '../http/request-id.ts';
import type { RateLimit } from '../limits/rate.ts';
import type { Settings } from '../settings/settings.ts';
import type { Connections } from './connections.ts';

const INIT_TIMEOUT_MS = 10_000;
/** How long a peer has to answer our closing frame. */
const CLOSE_TIMEOUT_MS = 1_000;
const GOING_AWAY = 1001;
const MAX_ID_LENGTH = 256;

type Refusal = [status: number, error: GraphQLFormattedError];

export function acceptWebSockets(
  server: Server,
  connections: Connections,
  rateLimit: RateLimit | undefined,
): void {
  const { settings, metrics, logBug } = connections.options;
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    handleProtocols,
    maxPayload: settings.limits.bodyBytes,
    // Pongs go through the outbox, or a peer that does not read could pile them up.
    autoPong: false,
    closeTimeout: CLOSE_TIMEOUT_MS,
  } as ServerOptions);

  async function check(http: IncomingMessage): Promise<Refusal | undefined> {
    if (!/^\/graphql\/?(\?|$)/.test(http.url ?? '')) {
      return [404, badRequest('WebSockets are served at /graphql.')];
    }
    if (!isAllowed(http, settings.corsOrigins)) {
      const message = "The page's origin is not one of CORS_ORIGINS.";
      return [403, { message, extensions: { code: 'FORBIDDEN' } }];
    }
    if (!handleProtocols(http.headers['sec-websocket-protocol'] ?? '')) {
      return [400, badRequest('Use the subprotocol graphql-transport-ws, as graphql-ws does.')];
    }
    const throttled = await rateLimit?.count(http);
    return throttled && [429, throttled];
  }

  server.on('upgrade', async (http, socket, head) => {
    // Node has taken its own listener off, and a reset is no news.
    socket.on('error', ignore);
    const refusal = await check(http).catch((err): Refusal => {
      logBug({ err }, 'A request failed');
      return [500, INTERNAL_ERROR];
    });
    if (refusal) {
      metrics.observeError(refusal[1].extensions);
      refuse(socket, refusal);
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
  const connection = connections.open(http, requestIdOf(http), {
    transport: 'websocket',
    stream: http.socket,
    hasPongs: true,
    next: (id, payload) => send(`{"id":${toBytes(id)},"type":"next","payload":${payload}}`),
    error: (id, errors) => send(`{"id":${toBytes(id)},"type":"error","payload":${errors}}`),
    complete: (id) => send(`{"id":${toBytes(id)},"type":"complete"}`),
    ping: () => ws.ping(),
    goAway: () => ws.close(GOING_AWAY, 'The server is shutting down. Reconnect.'),
  });
  const admit = rateLimit && ((): ReturnType<RateLimit['count']> => rateLimit.count(http));
  const initTimer = setTimeout(
    () => ws.close(CloseCode.ConnectionInitialisationTimeout, 'No connection_init came.'),
    INIT_TIMEOUT_MS,
  );

  /** Returns how to close the connection, if the message breaks the protocol. */
  function receive(message: Message | undefined): [CloseCode, string] | undefined {
    switch (message?.type) {
      case MessageType.ConnectionInit:
        if (connection.isIdentified) {
          return [CloseCode.TooManyInitialisationRequests, 'Send connection_init only once.'];
        }
        clearTimeout(initTimer);
        connection.identify(authorizationIn(message.payload) ?? http.headers.authorization);
        send('{"type":"connection_ack"}');
        return undefined;
      case MessageType.Subscribe:
        if (!connection.isIdentified)
          return [CloseCode.Unauthorized, 'Send connection_init first.'];
        if (message.id.length > MAX_ID_LENGTH) {
          return [CloseCode.BadRequest, `An id may have ${MAX_ID_LENGTH} characters.`];
        }
        if (connection.has(message.id)) {
          return [CloseCode.SubscriberAlreadyExists, 'An operation with this id is under way.'];
        }
        connection.start(message.id, message.payload, admit);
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
  ws.on('pong', () => connection.heardFrom());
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

function refuse(socket: Duplex, [status, error]: Refusal): void {
  const body = toBytes({ errors: [error] });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    `content-type: ${PLAIN_JSON}`,
    `content-length: ${body.length}`,
    'connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, 'latin1', () => socket.destroy());
}

function ignore(): void {}
