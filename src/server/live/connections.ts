/**
 * Live queries. A subscription is the query of the same name, run by `cache.watch`.
 *
 * `websocket.ts` and `event-stream.ts` each turn their protocol into a `Connection`, which starts
 * the client's operations and sends their results through an `Outbox`.
 */
import type { Pipeline } from '../graphql/pipeline.ts';
import type { BackPressure } from '../http/back-pressure.ts';
import { Capacity } from './capacity.ts';
import { Connection, type Wire } from './connection.ts';
import type { LiveHost } from './subscription.ts';

/** An instance's open WebSockets and event streams. */
export class Connections implements LiveHost {
  readonly pipeline: Pipeline;
  readonly backPressure: BackPressure;
  readonly capacity: Capacity;
  readonly #open = new Set<Connection>();
  #leaving = false;

  constructor(pipeline: Pipeline, backPressure: BackPressure) {
    this.pipeline = pipeline;
    this.backPressure = backPressure;
    this.capacity = new Capacity(pipeline.options.settings.subscriptions);
  }

  open(requestId: string, wire: Wire): Connection {
    const connection = new Connection(this, requestId, wire);
    const { connections } = this.pipeline.options.metrics.live;
    this.#open.add(connection);
    connections[wire.transport]++;
    wire.lifetime.once('close', () => {
      this.#open.delete(connection);
      connections[wire.transport]--;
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
