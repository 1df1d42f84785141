/**
 * A pool on which nothing waits for ever, for the catalog's connections and the change log's. A
 * driver's own has no limit on the wait for a connection, and hands out dead ones.
 *
 * A balancer or a firewall that forgets a connection tells neither end, and just drops what is sent.
 * TCP keep-alive prevents most of that. For the rest, a ping finds out sooner than a statement would.
 */
import type { Duplex } from 'node:stream';
import { DatabaseError, type DatabaseErrorCode } from './error.ts';

/** The system's default is two hours, long after any balancer has forgotten the connection. */
export const KEEP_ALIVE_MS = 10_000;

/** An open connection, as a pool sees it. */
export interface Pooled {
  /** Destroying it fails the statements under way. */
  readonly socket: Duplex;
  /** Runs before the first use. */
  setUp(): Promise<unknown>;
  ping(): Promise<unknown>;
  /** Says goodbye, so that the server logs no aborted connection, but waits for no answer. */
  quit(): void;
}

export interface Connector<C extends Pooled> {
  connect(): Promise<C>;
  /** Whether a connection must be closed after this error. */
  isBroken(error: unknown): boolean;
  /** Whether the server refused a connection because it has too many. */
  isFull?(error: unknown): boolean;
}

export interface PoolLimits {
  readonly connections: number;
  /** How many callers may wait for a connection. More get `BUSY`. */
  readonly queueLength: number;
  readonly queueMs: number;
  /** What a caller gets after `queueMs`. */
  readonly queueTimeoutCode: DatabaseErrorCode;
  /**
   * How long a connection in use may receive nothing before it is assumed dead, and closed. It is
   * longer than the server lets a statement run, so that none runs on after its caller has left.
   */
  readonly silenceMs: number;
  /** How long an idle connection is kept. The last one stays, in case the server admits no more. */
  readonly idleMs: number;
}

const PING_AFTER_IDLE_MS = 1_000;
const PING_TIMEOUT_MS = 500;
const CLOSE_GRACE_MS = 1_000;
/** How long the pool makes do with the connections that it has, after one more was refused. */
const SHRUNK_MS = 1_000;

interface Slot<C> {
  readonly connection: C;
  /** Closes the connection if it stays silent while in use, or unused while idle. */
  timer?: NodeJS.Timeout;
  idleSince: number;
  /** In use, and not to be used again. */
  retired: boolean;
}

export class Pool<C extends Pooled> {
  /** How many callers have a connection, or are opening one. */
  inUse = 0;

  readonly #connector: Connector<C>;
  readonly #limits: PoolLimits;
  /** Each admits one caller, in order. It is empty while `inUse` is below `#allowed`. */
  readonly #queue = new Set<() => void>();
  readonly #open = new Set<Slot<C>>();
  /** The last is reused first, so that those which the load does not need grow idle. */
  #idle: Slot<C>[] = [];
  #allowed: number;
  #connecting = 0;
  #regrow: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(connector: Connector<C>, limits: PoolLimits) {
    this.#connector = connector;
    this.#limits = limits;
    this.#allowed = limits.connections;
  }

  /**
   * Gives a connection to `work`, which must leave no transaction open on it. If one that has been
   * used before turns out to be broken, and `mayRepeat` agrees, `work` runs once more on a new one.
   */
  async use<T>(
    work: (connection: C) => Promise<T>,
    mayRepeat: (error: unknown) => boolean = () => true,
  ): Promise<T> {
    const giveUpAt = performance.now() + this.#limits.queueMs;
    for (;;) {
      if (this.inUse < this.#allowed) this.inUse++;
      else await this.#waitForTurn(giveUpAt);
      try {
        return await this.#attempt(work, mayRepeat);
      } catch (error) {
        if (!this.#connector.isFull?.(error) || this.#size === 0) throw error;
      } finally {
        this.inUse--;
        this.#admit();
      }
    }
  }

  /** Closes the idle connections now, and the others when they are released. */
  replaceConnections(): void {
    for (const slot of this.#open) slot.retired = true;
    for (const slot of this.#idle) this.#close(slot);
  }

  /** Opens no more connections, and fails the statements under way unless they end within a second. */
  async close(): Promise<void> {
    this.#closed = true;
    this.replaceConnections();
    const sockets = [...this.#open].map(({ connection }) => connection.socket);
    const timer = setTimeout(() => {
      for (const socket of sockets) socket.destroy(new Error('The connection was closed.'));
    }, CLOSE_GRACE_MS);
    await Promise.all(sockets.map((socket) => new Promise((done) => socket.once('close', done))));
    clearTimeout(timer);
  }

  get #size(): number {
    return this.#open.size + this.#connecting;
  }

  #waitForTurn(giveUpAt: number): Promise<void> {
    const { queueLength, queueMs, queueTimeoutCode } = this.#limits;
    return new Promise((resolve, reject) => {
      if (this.#queue.size >= queueLength) {
        throw new DatabaseError('BUSY', 'Too many statements are waiting for a connection.');
      }
      const admit = (): void => resolve(clearTimeout(timer));
      const timer = setTimeout(
        () => {
          this.#queue.delete(admit);
          reject(new DatabaseError(queueTimeoutCode, `Waited ${queueMs} ms for a connection.`));
        },
        Math.max(giveUpAt - performance.now(), 0),
      );
      this.#queue.add(admit);
    });
  }

  #admit(): void {
    for (const admit of this.#queue) {
      if (this.inUse >= this.#allowed) return;
      this.#queue.delete(admit);
      this.inUse++;
      admit();
    }
  }

  async #attempt<T>(
    work: (connection: C) => Promise<T>,
    mayRepeat: (error: unknown) => boolean,
  ): Promise<T> {
    const idle = this.#idle.pop();
    const isRecent = idle && performance.now() - idle.idleSince < PING_AFTER_IDLE_MS;
    if (idle && (isRecent || (await this.#answersPing(idle)))) {
      try {
        return await this.#lend(idle, work);
      } catch (error) {
        if (!this.#connector.isBroken(error) || !mayRepeat(error)) throw error;
      }
    }
    return this.#lend(await this.#connect(), work);
  }

  async #lend<T>(slot: Slot<C>, work: (connection: C) => Promise<T>): Promise<T> {
    this.#limitSilence(slot, this.#limits.silenceMs);
    try {
      return await work(slot.connection);
    } catch (error) {
      if (this.#connector.isBroken(error)) this.#discard(slot);
      throw error;
    } finally {
      if (slot.retired || this.#closed) this.#close(slot);
      else this.#makeIdle(slot);
    }
  }

  async #connect(): Promise<Slot<C>> {
    if (this.#closed) throw new DatabaseError('UNAVAILABLE', 'The pool is closed.');
    this.#connecting++;
    const connection = await this.#connector
      .connect()
      .finally(() => this.#connecting--)
      .catch((error: unknown) => {
        if (this.#connector.isFull?.(error)) this.#shrink();
        throw error;
      });
    const slot: Slot<C> = { connection, idleSince: 0, retired: false };
    this.#open.add(slot);
    connection.socket.on('data', () => slot.timer?.refresh());
    connection.socket.once('close', () => this.#close(slot));
    this.#limitSilence(slot, this.#limits.silenceMs);
    await connection.setUp().catch((error: unknown) => {
      this.#discard(slot);
      throw error;
    });
    return slot;
  }

  async #answersPing(slot: Slot<C>): Promise<boolean> {
    this.#limitSilence(slot, PING_TIMEOUT_MS);
    await slot.connection.ping().catch(() => this.#discard(slot));
    return this.#open.has(slot);
  }

  #limitSilence(slot: Slot<C>, ms: number): void {
    clearTimeout(slot.timer);
    const { socket } = slot.connection;
    slot.timer = setTimeout(() => socket.destroy(new Error(`No answer in ${ms} ms.`)), ms).unref();
  }

  #makeIdle(slot: Slot<C>): void {
    clearTimeout(slot.timer);
    slot.timer = setTimeout(() => {
      if (this.#open.size > 1) this.#close(slot);
    }, this.#limits.idleMs).unref();
    slot.idleSince = performance.now();
    this.#idle.push(slot);
  }

  /** The idle connections have probably met the same fate, so they are closed too. */
  #discard(broken: Slot<C>): void {
    for (const slot of [broken, ...this.#idle]) this.#close(slot);
  }

  #close(slot: Slot<C>): void {
    slot.retired = true;
    clearTimeout(slot.timer);
    if (!this.#open.delete(slot)) return;
    this.#idle = this.#idle.filter((idle) => idle !== slot);
    slot.connection.quit();
  }

  #shrink(): void {
    this.#allowed = Math.max(this.#size, 1);
    clearTimeout(this.#regrow);
    this.#regrow = setTimeout(() => {
      this.#allowed = this.#limits.connections;
      this.#admit();
    }, SHRUNK_MS).unref();
  }
}
