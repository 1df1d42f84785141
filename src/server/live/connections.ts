import type { IncomingMessage } from 'node:http';
import { Capacity } from './capacity.ts';
import { Connection, type Wire } from './connection.ts';
import type { LiveOptions } from './options.ts';

/** An instance's open WebSockets and event streams. */
export class Connections {
  readonly options: LiveOptions;
  readonly #capacity: Capacity;
  readonly #open = new Set<Connection>();
  #leaving = false;

  constructor(options: LiveOptions) {
    this.options = options;
    this.#capacity = new Capacity(options.settings.subscriptions);
  }

  open(http: IncomingMessage, requestId: string, wire: Wire): Connection {
    const connection = new Connection(this.options, this.#capacity, http, requestId, wire);
    const { connections } = this.options.metrics.live;
    const labels = { transport: wire.transport };
    this.#open.add(connection);
    connections.inc(labels);
    wire.stream.once('close', () => {
      this.#open.delete(connection);
      connections.dec(labels);
      connection.close();
    });
    // After the transport has set the connection up.
    if (this.#leaving) process.nextTick(() => connection.sendAway());
    return connection;
  }

  /** Tells every client to reconnect, and any that comes later too. */
  sendAway(): void {
    this.#leaving = true;
    for (const connection of this.#open) connection.sendAway();
  }
}
