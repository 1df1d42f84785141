/** The ceiling for any server on `node:http`: it answers with ANSWER, and reads no request. */
import { createServer } from 'node:http';

// Node sends a string in one write with the head, and a Buffer in two.
const bytes = Buffer.from(process.env.ANSWER as string).toString('latin1');
const headers = ['content-type', 'application/json', 'content-length', String(bytes.length)];

createServer((_request, response) => {
  response.writeHead(200, headers).end(bytes, 'latin1');
}).listen(Number(process.env.PORT), '127.0.0.1');
