/**
 * The only code in this folder that uses private fields of mysql2 or of Node, since neither has a
 * public way to do these things. `test/db/socket.test.ts` fails if one of the fields moves.
 */
import { connect, type Socket } from 'node:net';
import type { Connection } from 'mysql2/promise';

/** The `stream` option is no substitute: a pool does not say which connection got which socket. */
export function socketOf(connection: Connection): Socket {
  return (connection as unknown as { connection: { stream: Socket } }).connection.stream;
}

/**
 * Closes a connection at once, takes it out of its pool, and fails its statements. The driver's
 * `destroy` only half closes the socket, and leaves them waiting for a server that may be silent.
 */
export function forceClose(connection: Connection, reason = 'The connection was closed.'): void {
  socketOf(connection).destroy(new Error(reason));
  connection.destroy();
}

/** Says goodbye, so that the server logs no aborted connection, but waits for no answer. */
export function quit(connection: Connection): void {
  connection.end().catch(() => {});
  socketOf(connection).destroy();
}

/**
 * A socket whose TLS certificate will be checked against the IP address `host`. For an address,
 * mysql2 gives Node no name to check. Node then uses the socket's `_host`, which only a DNS lookup
 * sets, or else "localhost". `test/db/own-server.test.ts` checks this against a real server.
 */
export function socketForAddress(
  host: string,
  port: number,
  keepAliveInitialDelay: number,
): Socket {
  const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay });
  return Object.assign(socket, { _host: host });
}
