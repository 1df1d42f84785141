/** Requests that are turned away before Apollo still get a GraphQL `errors` body. */

import { maxHeaderSize } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { GraphQLError } from 'graphql';
import { exceeded } from '../limits/exceeded.ts';
import type { Endpoint } from './endpoint.ts';
import { INTERNAL_ERROR } from './errors.ts';
import { retryAfter } from './headers.ts';
import { GRAPHQL_RESPONSE, PLAIN_JSON, statusOfInvalid } from './media-types.ts';

export function refuse(
  { metrics }: Endpoint,
  reply: FastifyReply,
  status: number | 'invalid',
  error: GraphQLError,
): FastifyReply {
  const { code, retryAfterMs } = error.extensions;
  metrics.observeError(code);
  if (typeof retryAfterMs === 'number') reply.header('retry-after', retryAfter(retryAfterMs));
  const modern = reply.request.headers.accept?.includes('application/graphql-response+json');
  const mediaType = modern ? GRAPHQL_RESPONSE : PLAIN_JSON;
  return reply
    .code(status === 'invalid' ? statusOfInvalid(mediaType) : status)
    .type(mediaType)
    .send(`${JSON.stringify({ errors: [error] })}\n`);
}

/** Fastify's error handler: the body was too large, of another type, or not JSON. */
export function refuseUnreadable(
  endpoint: Endpoint,
  error: FastifyError,
  request: FastifyRequest,
  reply: FastifyReply,
): FastifyReply {
  const { statusCode: status = 500 } = error;
  if (status >= 500) {
    endpoint.logBug({ reqId: request.id, err: error }, 'A request failed');
    return refuse(endpoint, reply, 500, new GraphQLError(INTERNAL_ERROR.message, INTERNAL_ERROR));
  }
  if (status === 413) {
    // Fastify would close the connection, and a client that is still sending would see only that.
    reply.removeHeader('connection');
    return refuse(endpoint, reply, 413, tooLarge(request, endpoint.settings.limits.bodyBytes));
  }
  const message = status === 415 ? 'Send the body as application/json.' : error.message;
  const extensions = { code: 'BAD_REQUEST' };
  return refuse(endpoint, reply, status, new GraphQLError(message, { extensions }));
}

function tooLarge({ headers }: FastifyRequest, max: number): GraphQLError {
  const declared = headers['content-length'];
  const actual = declared ? Number(declared) : max + 1;
  const finding = `The body has ${declared ? '' : 'at least '}${actual} bytes`;
  return exceeded(finding, { name: 'MAX_BODY_BYTES', max, actual });
}

/** For what Node's HTTP parser gives up on. The usual cause is a query too long for a GET. */
export function refuseMalformed(error: NodeJS.ErrnoException, socket: Duplex): void {
  const [status, message] = MALFORMED[error.code ?? ''] ?? ['400 Bad Request', 'This is not HTTP.'];
  const body = JSON.stringify({ errors: [{ message, extensions: { code: 'BAD_REQUEST' } }] });
  const head = [
    `HTTP/1.1 ${status}`,
    `content-type: ${PLAIN_JSON}`,
    `content-length: ${body.length}`,
    'connection: close',
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}

const MALFORMED: Readonly<Record<string, [status: string, message: string]>> = {
  HPE_HEADER_OVERFLOW: [
    '431 Request Header Fields Too Large',
    `The URL and headers have more than ${maxHeaderSize} bytes. Send a long query with POST.`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: ['408 Request Timeout', 'The request took too long to arrive.'],
};
