import type { Server } from 'node:http';
import { Server as NetServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** How long a connection may go on being idle after the server has stopped listening. */
const IDLE_GRACE_MS = 500;

/**
 * Closes an HTTP server without failing a request.
 *
 * `http.Server.close` cuts idle connections at once, and on a busy connection the next request is
 * often already on its way. So the client is told instead: once `begun` is set, every response
 * says `Connection: close`. Only connections that stay silent for a while are cut.
 */
export class Drain {
  begun = false;
  readonly #sockets = new Set<Socket>();

  watch(server: Server): void {
    server.on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  /** Keeps listening for `delayMs`, then gives the requests under way `deadlineMs` to finish. */
  async close(
    server: Server,
    delayMs: number,
    deadlineMs: number,
    endStreams: () => void,
  ): Promise<void> {
    this.begun = true;
    await sleep(delayMs);
    // Not before: a balancer that still sends clients here would send these back.
    endStreams();
    const sweep = setInterval(() => this.#cutIdle(server), IDLE_GRACE_MS);
    const deadline = setTimeout(() => this.#cutAll(), deadlineMs + IDLE_GRACE_MS);
    await new Promise((resolve) => NetServer.prototype.close.call(server, resolve));
    clearInterval(sweep);
    clearTimeout(deadline);
    // Stops the timer with which the HTTP server checks its connections.
    server.close();
  }

  /** `closeAllConnections` would leave out WebSockets. */
  #cutAll(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #cutIdle(server: Server): void {
    server.closeIdleConnections();
    // Browsers open connections ahead of need, and Node does not count those as idle.
    for (const socket of this.#sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}
