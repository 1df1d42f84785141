import type { Socket } from 'node:net';
import type { Connection, ConnectionOptions, Pool } from 'mysql2/promise';
import { systemClock, within } from '../clock.ts';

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

/**
 * One connection of the log's own, beside the caller's pool, so that neither can starve the other.
 * It connects when it is needed, and is replaced after any failure.
 */
export class MysqlLane {
  readonly #options: ConnectionOptions;
  readonly #lockWaitSeconds: number;
  #connection: Promise<Connection> | undefined;

  constructor(pool: Pool, lockWaitSeconds: number) {
    const address = Object.entries(connectionOptionsOf(pool)).filter(([name]) =>
      ADDRESS_OPTIONS.includes(name),
    );
    this.#lockWaitSeconds = lockWaitSeconds;
    this.#options = {
      ...Object.fromEntries(address),
      multipleStatements: true,
      connectTimeout: this.#timeoutMs,
      trace: false,
    };
  }

  /** The server gives up on a lock first, so that we leave no blocked threads behind. */
  get #timeoutMs(): number {
    return this.#lockWaitSeconds * 1_000 + 2_000;
  }

  async query<Result>(sql: string): Promise<Result> {
    this.#connection ??= this.#connect();
    const connection = this.#connection;
    try {
      const [result] = await within(
        systemClock,
        this.#timeoutMs,
        connection.then((open) => open.query(sql)),
        () => new Error(`MySQL did not answer in ${this.#timeoutMs} ms`),
      );
      return result as Result;
    } catch (error) {
      // It may be dead, or inside a transaction that holds the clock row.
      if (this.#connection === connection) this.close();
      throw error;
    }
  }

  close(): void {
    this.#connection?.then(hangUp, () => {});
    this.#connection = undefined;
  }

  #connect(): Promise<Connection> {
    // Imported here, so that those who use Redis alone never load the driver.
    const connecting = import('mysql2/promise').then(async ({ createConnection }) => {
      const connection = await createConnection(this.#options);
      connection.on('error', () => {
        if (this.#connection === connecting) this.close();
      });
      const seconds = this.#lockWaitSeconds;
      // Not awaited, or a server that fell silent now would leave a connection that nobody can
      // close. Later statements queue behind this one.
      connection
        .query(
          `SET SESSION autocommit = 1, lock_wait_timeout = ${seconds}, innodb_lock_wait_timeout = ${seconds};
           SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`,
        )
        .catch(() => hangUp(connection));
      return connection;
    });
    return connecting;
  }
}

/** mysql2's own `destroy` only half-closes the socket, which a silent server would keep open. */
function hangUp(connection: Connection): void {
  connection.end().catch(() => {});
  (connection as unknown as { connection: { stream: Socket } }).connection.stream.destroy();
}
