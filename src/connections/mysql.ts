/** What mysql2 has no public way to do. `test/db/socket.test.ts` fails if its private field moves. */
import type { Socket } from 'node:net';
import type { Connection, Pool } from 'mysql2/promise';
import type { Pooled } from './pool.ts';

export function socketOf(connection: Connection): Socket {
  return (connection as unknown as { connection: { stream: Socket } }).connection.stream;
}

/**
 * Closes a connection at once, and fails its statements. The driver's `destroy` only half closes
 * the socket, and leaves them waiting for a server that may be silent.
 */
export function forceClose(connection: Connection, reason = 'The connection was closed.'): void {
  socketOf(connection).destroy(new Error(reason));
  connection.destroy();
}

/** Closes the idle connections of the driver's own pool now, and the others when they are released. */
export function retireConnections({ pool }: Pool): void {
  type Connections = { toArray(): { release(): void; destroy(): void }[] };
  const core = pool as unknown as Record<'_allConnections' | '_freeConnections', Connections>;
  for (const each of core._allConnections.toArray()) each.release = each.destroy;
  for (const idle of core._freeConnections.toArray()) idle.destroy();
}

export function pooledMysql(connection: Connection, setUp: () => Promise<unknown>): Pooled {
  const socket = socketOf(connection);
  // An error between two statements. The pool sees the socket close.
  connection.on('error', () => socket.destroy());
  return {
    socket,
    setUp,
    ping: () => connection.ping(),
    quit(): void {
      if (!socket.destroyed) connection.end().catch(() => {});
      socket.destroy();
    },
  };
}
