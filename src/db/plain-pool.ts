import { type ConnectionOptions, createPool, type Pool } from 'mysql2/promise';
import { sessionSettings } from './session.ts';

const CONNECTIONS = 10;
/** Enough for the crowd of a flash sale. Any more get `BUSY`. */
const QUEUE_LENGTH = 1_000;
const LIMITS = { lockWaitSeconds: 5, statementMs: 5_000 };

/** The driver's own pool, for extensions. The triggers see its writes, as they do anybody's. */
export function openPlainPool(options: ConnectionOptions): Pool {
  const pool = createPool({
    ...options,
    multipleStatements: false,
    supportBigNumbers: true,
    connectionLimit: CONNECTIONS,
    queueLimit: QUEUE_LENGTH,
  });
  // The driver sends a connection's statements in order, so this one comes first.
  pool.pool.on('connection', (connection) =>
    connection.query(`SET ${sessionSettings(LIMITS)}`, (error) => error && connection.destroy()),
  );
  return pool;
}
