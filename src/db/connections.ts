/**
 * The connections of one pool: opens them, checks those that have been idle, and closes them.
 *
 * A balancer or a firewall that forgets a connection tells neither end, and just drops what is sent.
 * TCP keep-alive prevents most of that. For the rest, a ping finds out sooner than a statement would.
 */
import { type ConnectionOptions, createConnection } from 'mysql2/promise';
import { cannotConnect, DatabaseError } from './errors.ts';
import { configure, createSession, type Session, type SessionLimits } from './session.ts';
import { forceClose, quit, socketOf } from './socket.ts';

export interface ConnectionLimits extends SessionLimits {
  /**
   * How long a connection in use may carry nothing before it is assumed dead, and closed. It is
   * longer than the server lets a statement run, so that none runs on after its caller has left.
   */
  readonly silenceMs: number;
  /** How long an idle connection is kept. The last one stays, in case MySQL admits no more. */
  readonly idleMs: number;
}

const PING_AFTER_IDLE_MS = 1_000;
const PING_TIMEOUT_MS = 500;

export class Connections {
  /** Statements sent through Drizzle so far. */
  queries = 0;

  readonly #options: ConnectionOptions;
  readonly #limits: ConnectionLimits;
  readonly #open = new Set<Session>();
  /** The last is reused first, so that those which the load does not need grow idle. */
  #idle: { readonly session: Session; readonly since: number }[] = [];
  /** In use, and not to be used again. */
  readonly #replaced = new WeakSet<Session>();
  #connecting = 0;
  #closed = false;

  constructor(options: ConnectionOptions, limits: ConnectionLimits) {
    this.#options = options;
    this.#limits = limits;
  }

  /** Those that are open, or on their way. */
  get size(): number {
    return this.#open.size + this.#connecting;
  }

  /** The idle connection that was used last, if there is one and it still works. */
  async reuse(): Promise<Session | undefined> {
    const idle = this.#idle.pop();
    if (!idle) return undefined;
    const { session, since } = idle;
    if (performance.now() - since > PING_AFTER_IDLE_MS) {
      try {
        socketOf(session.connection).setTimeout(PING_TIMEOUT_MS);
        await session.connection.ping();
      } catch {
        this.discard(session);
        return undefined;
      }
    }
    socketOf(session.connection).setTimeout(this.#limits.silenceMs);
    return session;
  }

  async connect(): Promise<Session> {
    if (this.#closed) throw new DatabaseError('UNAVAILABLE', 'The pool is closed.');
    this.#connecting++;
    const connection = await createConnection(this.#options)
      .finally(() => this.#connecting--)
      .catch((error: unknown) => {
        throw cannotConnect(error);
      });
    const session = createSession(connection, () => this.queries++);
    this.#open.add(session);
    connection.on('error', () => this.#forget(session));
    socketOf(connection)
      .setTimeout(this.#limits.silenceMs)
      .on('timeout', () => this.#onSilence(session))
      .once('close', () => this.#forget(session));
    try {
      await configure(session, this.#limits);
      return session;
    } catch (error) {
      this.discard(session);
      throw cannotConnect(error);
    }
  }

  release(session: Session): void {
    if (!this.#open.has(session)) return;
    if (this.#closed || this.#replaced.has(session)) {
      this.#retire(session);
    } else {
      socketOf(session.connection).setTimeout(this.#limits.idleMs);
      this.#idle.push({ session, since: performance.now() });
    }
  }

  /** Closes a connection that has failed, and the idle ones, which have probably met the same fate. */
  discard(session: Session): void {
    this.#forget(session);
    forceClose(session.connection);
    this.#retireIdle();
  }

  /** Closes the idle connections now, and the others when they are released. */
  replaceAll(): void {
    for (const session of this.#open) this.#replaced.add(session);
    this.#retireIdle();
  }

  /** Opens no more, and fails the statements under way unless they end within `graceMs`. */
  async close(graceMs: number): Promise<void> {
    this.#closed = true;
    this.#retireIdle();
    const inUse = [...this.#open].map(({ connection }) => connection);
    const timer = setTimeout(() => {
      for (const connection of inUse) forceClose(connection);
    }, graceMs);
    await Promise.all(
      inUse.map((connection) => new Promise((done) => socketOf(connection).once('close', done))),
    );
    clearTimeout(timer);
  }

  #onSilence(session: Session): void {
    const { connection } = session;
    if (!this.#idle.some((idle) => idle.session === session)) {
      forceClose(connection, `No answer in ${socketOf(connection).timeout} ms.`);
    } else if (this.#open.size > 1) {
      this.#retire(session);
    }
  }

  #retireIdle(): void {
    for (const { session } of this.#idle) this.#retire(session);
  }

  #retire(session: Session): void {
    this.#forget(session);
    quit(session.connection);
  }

  #forget(session: Session): void {
    this.#open.delete(session);
    this.#idle = this.#idle.filter((idle) => idle.session !== session);
  }
}
