import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Connection, ConnectionOptions, Pool } from 'mysql2/promise';
import { within } from '../../timers.ts';
import { systemClock } from '../system-clock.ts';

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

interface OpenConnection {
  readonly ready: Promise<Connection>;
  socket?: Duplex;
}

/** What the pool gives to each of its connections. */
export function connectionOptionsOf(pool: Pool): ConnectionOptions {
  return (pool.pool.config as { connectionConfig: ConnectionOptions }).connectionConfig;
}

/**
 * One connection of the log's own, beside the caller's pool, so that neither can starve the other.
 * It connects when it is needed, and is replaced after any failure.
 */
export class MysqlLane {
  readonly #options: ConnectionOptions;
  readonly #lockWaitSeconds: number;
  readonly #timeoutMs: number;
  #open: OpenConnection | undefined;

  constructor(pool: Pool, lockWaitSeconds: number) {
    const address = Object.entries(connectionOptionsOf(pool)).filter(([name]) =>
      ADDRESS_OPTIONS.includes(name),
    );
    this.#options = Object.fromEntries(address);
    this.#lockWaitSeconds = lockWaitSeconds;
    // The server gives up on a lock before we do, so that we leave no blocked threads behind.
    this.#timeoutMs = lockWaitSeconds * 1_000 + 2_000;
  }

  async query<Result>(sql: string): Promise<Result> {
    this.#open ??= this.#connect();
    const open = this.#open;
    try {
      const late = (): Error => new Error(`MySQL did not answer in ${this.#timeoutMs} ms`);
      const answer = open.ready.then((connection) => connection.query(sql));
      return (await within(systemClock, this.#timeoutMs, answer, late))[0] as Result;
    } catch (error) {
      // The connection may be dead, or inside a transaction that holds the clock row.
      if (this.#open === open) this.close();
      throw error;
    }
  }

  /** mysql2's own `destroy` only half-closes the socket, which a silent server would keep open. */
  close(): void {
    const open = this.#open;
    this.#open = undefined;
    open?.ready.then(
      (connection) => {
        connection.end().catch(() => {});
        open.socket?.destroy();
      },
      () => {},
    );
  }

  #connect(): OpenConnection {
    const options = this.#options;
    const close = (): void => void (this.#open === open && this.close());
    // Imported here, so that those who use Redis alone never load the driver.
    const ready = import('mysql2/promise').then(async ({ createConnection }) => {
      const connection = await createConnection({
        ...options,
        stream(settings: unknown): Duplex {
          open.socket = openSocket(options, settings);
          return open.socket;
        },
        multipleStatements: true,
        connectTimeout: this.#timeoutMs,
        trace: false,
      });
      connection.on('error', close);
      const seconds = this.#lockWaitSeconds;
      // Not awaited, or a server that fell silent now would leave a connection that nobody can
      // close. Later statements queue behind this one.
      connection
        .query(
          `SET SESSION autocommit = 1, lock_wait_timeout = ${seconds}, innodb_lock_wait_timeout = ${seconds};
           SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`,
        )
        .catch(close);
      return connection;
    });
    const open: OpenConnection = { ready };
    return open;
  }
}

function openSocket(options: ConnectionOptions, settings: unknown): Duplex {
  const { stream, socketPath, host, port = 3306 } = options;
  if (stream) return typeof stream === 'function' ? stream(settings) : stream;
  return socketPath ? connect(socketPath) : connect({ host, port, noDelay: true, keepAlive: true });
}
