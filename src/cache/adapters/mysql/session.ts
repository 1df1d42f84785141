/** The log's own connections. */
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { ConnectionOptions, Pool } from 'mysql2/promise';
import { KEEP_ALIVE_MS, type Session, type SessionLimits } from '../sql-lane.ts';

/** The settings that say where a server is and how to sign in, and none that shape results. */
const ADDRESS_OPTIONS = [
  'host',
  'port',
  'socketPath',
  'localAddress',
  'stream',
  'ssl',
  'user',
  'password',
  'password2',
  'password3',
  'passwordSha1',
  'authPlugins',
  'enableCleartextPlugin',
  'allowPublicKeyRetrieval',
  'serverPublicKey',
  'database',
];

/** What the pool gives to each of its connections. */
export function connectionOptionsOf(pool: Pool): ConnectionOptions {
  return (pool.pool.config as { connectionConfig: ConnectionOptions }).connectionConfig;
}

export async function openSession(
  pool: Pool,
  { lockWaitSeconds: seconds, timeoutMs }: SessionLimits,
  onLost: () => void,
): Promise<Session> {
  const options: ConnectionOptions = Object.fromEntries(
    Object.entries(connectionOptionsOf(pool)).filter(([name]) => ADDRESS_OPTIONS.includes(name)),
  );
  // Imported here, so that those who do not use MySQL need no driver for it.
  const { createConnection } = await import('mysql2/promise');
  let socket: Duplex | undefined;
  const connection = await createConnection({
    ...options,
    stream(settings: unknown): Duplex {
      socket = openSocket(options, settings);
      return socket;
    },
    multipleStatements: true,
    connectTimeout: timeoutMs,
    trace: false,
  });
  connection.on('error', onLost);
  // Not awaited, or a server that fell silent now would leave a connection that nobody can close.
  // Later statements queue behind this one.
  connection
    .query(
      `SET SESSION autocommit = 1, lock_wait_timeout = ${seconds}, innodb_lock_wait_timeout = ${seconds};
       SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`,
    )
    .catch(onLost);
  return {
    query: async (sql) => (await connection.query(sql))[0],
    // mysql2's own `destroy` only half-closes the socket, which a silent server would keep open.
    close(): void {
      if (socket?.destroyed) return;
      connection.end().catch(() => {});
      socket?.destroy();
    },
  };
}

function openSocket(options: ConnectionOptions, settings: unknown): Duplex {
  const { stream, socketPath, host, port = 3306 } = options;
  if (stream) return typeof stream === 'function' ? stream(settings) : stream;
  if (socketPath) return connect(socketPath);
  const keepAlive = { keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };
  return connect({ host, port, noDelay: true, ...keepAlive });
}
