/**
 * The ceiling for any server on `node:http`: it answers with ANSWER, and reads no request. With the
 * argument `outbox` it sends its answers in rows, as shopgraph does.
 */
import { createServer, type ServerResponse } from 'node:http';
import { Outbox } from '../../src/server/fast-path/outbox.ts';

// Node sends a string in one write with the head, and a Buffer in two.
const bytes = Buffer.from(process.env.ANSWER as string).toString('latin1');
const headers = ['content-type', 'application/json', 'content-length', String(bytes.length)];
const outbox = process.argv.includes('outbox') ? new Outbox() : undefined;

function answer(response: ServerResponse): void {
  response.writeHead(200, headers).end(bytes, 'latin1');
}

createServer((_request, response) => {
  if (outbox) outbox.add(() => answer(response));
  else answer(response);
}).listen(Number(process.env.PORT), '127.0.0.1');
