/**
 * Bounds what a client can make the server hold by sending requests faster than it reads answers.
 *
 * A connection has one request under way at a time. The next begins when the kernel has taken the
 * whole answer, and nothing more is read from the connection meanwhile. Node alone would start
 * every pipelined request at once, and keep all their answers.
 *
 * What all connections hold is added up, whatever their transport. Past the limit, those that have
 * been behind for longest are dropped.
 */
import type { RequestListener, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { context } from '@opentelemetry/api';

export interface BackPressureLimits {
  /** For all connections together: unsent answers, and requests that wait for their turn. */
  readonly maxHeldBytes: number;
  /** Node looks for progress this often, so a reader may stall for up to twice as long. */
  readonly stallMs: number;
}

const LIMITS: BackPressureLimits = { maxHeldBytes: 64 * 2 ** 20, stallMs: 15_000 };

/** About what Node's objects for a request and its response take. */
const WAITING_REQUEST_BYTES = 4_096;

export class BackPressure {
  readonly #limits: BackPressureLimits;
  /** The connections that are behind, and the bytes that each holds. The oldest comes first. */
  readonly #behind = new Map<Socket, number>();
  /** How many requests wait for their turn, on each connection that has ever been behind. */
  readonly #waiting = new WeakMap<Socket, number>();
  #heldBytes = 0;

  constructor(limits = LIMITS) {
    this.#limits = limits;
  }

  /** Gives `listener` the requests of each connection one at a time. */
  inTurn(listener: RequestListener): RequestListener {
    return (http, response) => {
      // Node gives a response the socket once all earlier responses have been sent.
      if (response.socket) return listener(http, response);
      const { socket } = http;
      this.#addWaiting(socket, 1);
      // Or it would join the trace of the request before it.
      const begin = context.bind(context.active(), listener);
      response.once('socket', () => {
        this.#addWaiting(socket, -1);
        socket.setTimeout(0);
        // Node is still in the middle of handing over the socket.
        if (socket.writable) process.nextTick(begin, http, response);
      });
    };
  }

  /** Call it after `response.end`. It counts whatever the kernel had no room for. */
  countUnsent(response: ServerResponse): void {
    const { socket } = response;
    if (!socket?.writableLength) return;
    this.count(socket);
    response.prependOnceListener('finish', () => this.count(socket));
    this.dropIfStalled(response);
  }

  /** Notes what a connection holds now: its socket's buffer, and `queuedBytes` behind that. */
  count(socket: Socket, queuedBytes = 0): void {
    const queued = queuedBytes + WAITING_REQUEST_BYTES * (this.#waiting.get(socket) ?? 0);
    const bytes = socket.destroyed ? 0 : socket.writableLength + queued;
    this.#heldBytes += bytes - (this.#behind.get(socket) ?? 0);
    if (bytes === 0) {
      this.#behind.delete(socket);
      return;
    }
    this.#watch(socket);
    this.#behind.set(socket, bytes);
    for (const oldest of this.#behind.keys()) {
      // A lone answer may be larger than the limit, if the other limits have been raised.
      const counted = this.#behind.size === 1 ? queued : this.#heldBytes;
      if (counted <= this.#limits.maxHeldBytes) break;
      this.drop(oldest);
    }
  }

  dropIfStalled(response: ServerResponse): void {
    response.setTimeout(this.#limits.stallMs, () => {
      if (response.socket?.writableLength) this.drop(response.socket);
    });
  }

  /** With a reset, so that the kernel frees its buffers too. */
  drop(socket: Socket): void {
    if (!socket.destroyed) socket.resetAndDestroy();
    this.count(socket);
  }

  #addWaiting(socket: Socket, requests: number): void {
    const waiting = this.#watch(socket) + requests;
    this.#waiting.set(socket, waiting);
    if (waiting > 0) socket.pause();
    else socket.resume();
    this.count(socket);
  }

  /** Returns how many requests wait on the connection. */
  #watch(socket: Socket): number {
    const waiting = this.#waiting.get(socket);
    if (waiting !== undefined) return waiting;
    this.#waiting.set(socket, 0);
    socket.once('close', () => this.count(socket));
    // Node resumes the socket at the end of every request that it parses.
    socket.on('resume', () => this.#waiting.get(socket) && socket.pause());
    return 0;
  }
}
