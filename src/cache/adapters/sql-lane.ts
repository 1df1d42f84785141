import { closedError } from '../api/errors.ts';
import { within } from '../runtime/timers.ts';
import { systemClock } from './system-clock.ts';

/** A balancer may forget an idle flow, so a connection is kept alive, and not used after long. */
export const KEEP_ALIVE_MS = 10_000;
const MAX_IDLE_MS = 30_000;

export interface Session {
  /** Statements run in the order of the calls. An error is `fatal` if the connection was lost. */
  query(sql: string): Promise<unknown>;
  /** Closes the socket, without waiting for the server. It may be called again. */
  close(): void;
}

export interface SessionLimits {
  readonly lockWaitSeconds: number;
  /** How long a statement may take, connecting included. */
  readonly timeoutMs: number;
}

interface LaneOptions {
  /** What to call the server in a message. */
  readonly server: string;
  readonly timeoutMs: number;
  connect(onLost: () => void): Promise<Session>;
}

interface OpenSession {
  readonly ready: Promise<Session>;
  usedAt: number;
  running: number;
}

/**
 * One connection of a SQL log's own, beside the caller's pool, so that neither can starve the other.
 * It connects when it is needed, and is replaced after any failure.
 */
export class SqlLane {
  readonly #options: LaneOptions;
  #open: OpenSession | undefined;
  #ended = true;

  constructor(options: LaneOptions) {
    this.#options = options;
  }

  async query<Result>(sql: string): Promise<Result> {
    if (this.#ended) throw closedError();
    const { server, timeoutMs } = this.#options;
    const now = systemClock.wallMs();
    if (this.#open && now - this.#open.usedAt > MAX_IDLE_MS) this.replace();
    this.#open ??= this.#connect();
    const open = this.#open;
    open.usedAt = now;
    open.running++;
    try {
      const late = (): Error => new Error(`${server} did not answer in ${timeoutMs} ms`);
      const answer = open.ready.then((session) => session.query(sql));
      return (await within(systemClock, timeoutMs, answer, late)) as Result;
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

  #close(open: OpenSession): void {
    if (this.#open === open) this.#open = undefined;
    open.ready.then(
      (session) => session.close(),
      () => {},
    );
  }

  #connect(): OpenSession {
    const ready = this.#options.connect(() => this.#close(open));
    const open: OpenSession = { ready, usedAt: systemClock.wallMs(), running: 0 };
    return open;
  }
}

/** A log's three lanes. They can be used for as long as any client has the log open. */
export class SqlLanes {
  readonly heartbeat: SqlLane;
  readonly reader: SqlLane;
  readonly writer: SqlLane;
  readonly #all: readonly SqlLane[];
  #clients = 0;

  constructor(
    server: string,
    connect: (limits: SessionLimits, onLost: () => void) => Promise<Session>,
  ) {
    const lane = (lockWaitSeconds: number): SqlLane => {
      // The server gives up on a lock before we do, so that we leave no blocked sessions behind.
      const timeoutMs = lockWaitSeconds * 1_000 + 2_000;
      const limits = { lockWaitSeconds, timeoutMs };
      return new SqlLane({ server, timeoutMs, connect: (onLost) => connect(limits, onLost) });
    };
    this.heartbeat = lane(1);
    this.reader = lane(1);
    this.writer = lane(5);
    this.#all = [this.heartbeat, this.reader, this.writer];
  }

  open(): void {
    this.#clients++;
    for (const lane of this.#all) lane.start();
  }

  close(): void {
    if (--this.#clients > 0) return;
    for (const lane of this.#all) lane.end();
  }

  reconnect(): void {
    for (const lane of this.#all) lane.replace();
  }
}
