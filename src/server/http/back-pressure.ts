/**
 * Bounds what a client can make the server hold by sending requests faster than it reads answers.
 *
 * A connection has one request under way at a time. The next begins when the kernel has taken the
 * whole answer, and nothing more is read from the connection meanwhile. Node alone would start
 * every pipelined request at once, and keep all their answers.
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

interface Held {
  bytes: number;
  waitingRequests: number;
}

export class BackPressure {
  readonly #limits: BackPressureLimits;
  /** The connections that are behind. The first has been behind for longest. */
  readonly #behind = new Map<Socket, Held>();
  readonly #watched = new WeakSet<Socket>();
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
      this.#hold(socket, WAITING_REQUEST_BYTES, 1);
      socket.pause();
      // Or it would join the trace of the request before it.
      const begin = context.bind(context.active(), listener);
      response.once('socket', () => {
        this.#release(socket, WAITING_REQUEST_BYTES, 1);
        if (!this.#hasWaitingRequests(socket)) socket.resume();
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
    const bytes = socket.writableLength;
    this.#hold(socket, bytes, 0);
    response.prependOnceListener('finish', () => this.#release(socket, bytes, 0));
    this.dropIfStalled(response);
  }

  /** For a connection that streams. Call it when a write has filled the socket's buffer. */
  countUntilDrain(socket: Socket): void {
    const bytes = socket.writableLength;
    if (bytes === 0) return;
    this.#hold(socket, bytes, 0);
    socket.prependOnceListener('drain', () => this.#release(socket, bytes, 0));
  }

  dropIfStalled(response: ServerResponse): void {
    response.setTimeout(this.#limits.stallMs, () => {
      if (response.socket?.writableLength) this.#drop(response.socket);
    });
  }

  #hold(socket: Socket, bytes: number, requests: number): void {
    if (socket.destroyed) return;
    this.#watch(socket);
    const held = this.#behind.get(socket) ?? { bytes: 0, waitingRequests: 0 };
    this.#behind.set(socket, held);
    held.bytes += bytes;
    held.waitingRequests += requests;
    this.#heldBytes += bytes;

    for (const oldest of this.#behind.keys()) {
      // One answer may be larger than the limit, if the other limits have been raised.
      if (this.#heldBytes <= this.#limits.maxHeldBytes || this.#behind.size === 1) break;
      this.#drop(oldest);
    }
  }

  #release(socket: Socket, bytes: number, requests: number): void {
    const held = this.#behind.get(socket);
    if (!held) return;
    held.bytes -= bytes;
    held.waitingRequests -= requests;
    this.#heldBytes -= bytes;
    if (held.bytes === 0) this.#behind.delete(socket);
  }

  #watch(socket: Socket): void {
    if (this.#watched.has(socket)) return;
    this.#watched.add(socket);
    socket.once('close', () => this.#forget(socket));
    // Node resumes the socket at the end of every request that it parses.
    socket.on('resume', () => {
      if (this.#hasWaitingRequests(socket)) socket.pause();
    });
  }

  #hasWaitingRequests(socket: Socket): boolean {
    return (this.#behind.get(socket)?.waitingRequests ?? 0) > 0;
  }

  /** With a reset, so that the kernel frees its buffers too. */
  #drop(socket: Socket): void {
    this.#forget(socket);
    socket.resetAndDestroy();
  }

  #forget(socket: Socket): void {
    this.#heldBytes -= this.#behind.get(socket)?.bytes ?? 0;
    this.#behind.delete(socket);
  }
}
