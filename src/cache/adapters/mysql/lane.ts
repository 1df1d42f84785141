import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Connection, ConnectionOptions, Pool } from 'mysql2/promise';
import { closedError } from '../../errors.ts';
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

/** A balancer may forget an idle flow, so a connection is kept alive, and not used after long. */
const KEEP_ALIVE_MS = 10_000;
const MAX_IDLE_MS = 30_000;

interface OpenConnection {
  readonly ready: Promise<Connection>;
  socket?: Duplex;
  usedAt: number;
  running: number;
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
  #ended = true;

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
    if (this.#ended) throw closedError();
    const now = systemClock.wallMs();
    if (this.#open && now - this.#open.usedAt > MAX_IDLE_MS) this.replace();
    this.#open ??= this.#connect();
    const open = this.#open;
    open.usedAt = now;
    open.running++;
    try {
      const late = (): Error => new Error(`MySQL did not answer in ${this.#timeoutMs} ms`);
      const answer = open.ready.then((connection) => connection.query(sql));
      return (await within(systemClock, this.#timeoutMs, answer, late))[0] as Result;
    } catch (error) {
      // The connection may be dead, or inside a transaction that holds the clock row.
      this.#close(open);
      throw error;
    } finally {
      if (--open.running === 0 && this.#open !== open) this.#close(open);
    }
  }

  /** For a statement that writes nothing: if a connection that was open is lost, asks again. */
  select<Result>(sql: string): Promise<Result> {
    const wasOpen = this.#open !== undefined;
    return this.query<Result>(sql).catch((error: unknown) => {
      if (!wasOpen || !Object(error).fatal) throw error;
      return this.query(sql);
    });
  }

  /** The next statement connects afresh, and so follows the address. Running ones finish. */
  replace(): void {
    if (this.#open?.running === 0) this.#close(this.#open);
    this.#open = undefined;
  }

  start(): void {
    this.#ended = false;
  }

  end(): void {
    this.#ended = true;
    if (this.#open) this.#close(this.#open);
  }

  /** mysql2's own `destroy` only half-closes the socket, which a silent server would keep open. */
  #close(open: OpenConnection): void {
    if (this.#open === open) this.#open = undefined;
    open.ready.then(
      (connection) => {
        if (open.socket?.destroyed) return;
        connection.end().catch(() => {});
        open.socket?.destroy();
      },
      () => {},
    );
  }

  #connect(): OpenConnection {
    const options = this.#options;
    const close = (): void => this.#close(open);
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
    const open: OpenConnection = { ready, usedAt: systemClock.wallMs(), running: 0 };
    return open;
  }
}

function openSocket(options: ConnectionOptions, settings: unknown): Duplex {
  const { stream, socketPath, host, port = 3306 } = options;
  if (stream) return typeof stream === 'function' ? stream(settings) : stream;
  if (socketPath) return connect(socketPath);
  const keepAlive = { keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };
  return connect({ host, port, noDelay: true, ...keepAlive });
}
