import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import { context } from '@opentelemetry/api';
import type { Prepared } from '../graphql/pipeline.ts';
import { type Result, refusal } from '../graphql/result.ts';
import { Run } from '../graphql/run.ts';
import { exceeded } from '../limits/exceeded.ts';
import { inOperationSpan } from '../monitoring/tracing.ts';
import { Outbox } from './outbox.ts';
import { type LiveHost, Subscription } from './subscription.ts';

/** Only a client that goes on sending operations, and reads none of the answers, gets this far. */
const MAX_UNSENT_ANSWERS = 1_000;

let connections = 0;

/** How a transport writes its messages. A `payload` is JSON, as a byte string. */
export interface Wire {
  readonly transport: 'websocket' | 'sse';
  readonly socket: Socket;
  /** Emits `close` when the connection ends. */
  readonly lifetime: EventEmitter;
  /** Whether the peer answers pings. If not, its only sign of life is that it reads. */
  readonly hasPongs: boolean;
  next(id: string, payload: string): void;
  complete(id: string): void;
  /** Ends an operation that was refused. */
  error(id: string, errors: Result['errors']): void;
  ping(): void;
  /** Closes the connection in a way that makes the client reconnect. */
  goAway(): void;
}

/** An operation of any kind. A query or a mutation has one result. */
interface Active {
  readonly id: string;
  isWriting?: boolean;
  subscription?: Subscription;
}

/** One client's WebSocket or event stream, with its operations. */
export class Connection {
  readonly outbox: Outbox;
  /** Set it before the first operation. */
  authorization: string | undefined;

  readonly #host: LiveHost;
  readonly #requestId: string;
  readonly #wire: Wire;
  /** Unlike the request's id, this is not the client's to choose. */
  readonly #name = String(++connections);
  readonly #operations = new Map<string, Active>();
  #isAlive = true;
  #isLeaving = false;

  constructor(host: LiveHost, requestId: string, wire: Wire) {
    this.#host = host;
    this.#requestId = requestId;
    this.#wire = wire;
    this.outbox = new Outbox(wire.socket, host.backPressure);

    // A timer for each connection spreads the pings over time.
    const { pingMs } = host.pipeline.options.settings.subscriptions;
    const pings = setInterval(() => this.#ping(), pingMs);
    const drained = (): void => {
      this.heardFrom();
      this.outbox.flush();
    };
    wire.socket.on('drain', drained);
    wire.lifetime.once('close', () => {
      this.#isLeaving = false;
      clearInterval(pings);
      for (const id of this.#operations.keys()) this.stop(id);
      // The socket of an event stream may go on to serve other requests.
      wire.socket.off('drain', drained);
      host.backPressure.count(wire.socket);
    });
  }

  has(id: string): boolean {
    return this.#operations.has(id);
  }

  start(id: string, prepare: (run: Run) => Promise<Prepared | Result>): void {
    // The client sends it again when it has reconnected.
    if (this.#isLeaving) return;
    const { pipeline } = this.#host;
    const operation: Active = { id };
    const max = pipeline.options.settings.subscriptions.perConnection;
    const actual = this.#operations.set(id, operation).size;
    const run = new Run(this.#requestId);
    if (actual > max) {
      const finding = `The connection would have ${actual} operations`;
      const limit = { name: 'MAX_SUBSCRIPTIONS_PER_CONNECTION', max, actual } as const;
      this.#finish(operation, run, refusal(exceeded(finding, limit)));
    } else {
      prepare(run)
        .then((prepared) => this.#serve(operation, run, prepared))
        .catch((err) => this.#finish(operation, run, pipeline.failure(err, run.id)));
    }
    if (this.outbox.size > max + MAX_UNSENT_ANSWERS) this.#drop('flooding');
  }

  /** The client wants no more of the operation. */
  stop(id: string): void {
    const operation = this.#operations.get(id);
    if (!operation) return;
    this.outbox.remove(operation);
    this.#end(operation);
  }

  heardFrom(): void {
    this.#isAlive = true;
  }

  /** A mutation is answered first, since the client would otherwise send it again. */
  sendAway(): void {
    this.#isLeaving = true;
    for (const { id, isWriting } of this.#operations.values()) if (!isWriting) this.stop(id);
    this.#leaveIfDone();
  }

  async #serve(operation: Active, run: Run, prepared: Prepared | Result): Promise<void> {
    if (this.#operations.get(operation.id) !== operation) return;
    if (!('operation' in prepared)) return this.#finish(operation, run, prepared);
    const { authorization } = this;
    if (prepared.operation.isSubscription) {
      operation.subscription = new Subscription(this.#host, prepared, {
        requestId: run.id,
        connection: this.#name,
        authorization,
        next: (payload) => this.#next(operation, payload),
        fail: (result) => this.#finish(operation, run, result),
      });
      return operation.subscription.start();
    }
    operation.isWriting = prepared.operation.isMutation;
    const answer = (): Promise<Result> => this.#host.pipeline.answer(prepared, run, authorization);
    this.#finish(operation, run, await inOperationSpan(run, context.active(), answer));
  }

  #next(operation: Active, payload: string): void {
    const { live } = this.#host.pipeline.options.metrics;
    const write = (): void => {
      live.sent++;
      this.#wire.next(operation.id, payload);
    };
    if (this.outbox.put(operation, write, payload.length)) live.skipped++;
  }

  #finish(operation: Active, run: Run, result: Result): void {
    const { pipeline } = this.#host;
    // A subscription is no request, however it ends.
    if (operation.subscription) pipeline.options.metrics.observeErrors(result.errors);
    else pipeline.record(run, result.errors);
    if (this.#operations.get(operation.id) !== operation) return;

    const payload = pipeline.serialize(result, run.extensions);
    const { id } = operation;
    const answer = (): void => {
      this.#wire.next(id, payload);
      this.#wire.complete(id);
    };
    const refuse = (): void => this.#wire.error(id, result.errors);
    this.outbox.put(operation, result.data ? answer : refuse, payload.length);
    this.#end(operation);
  }

  #end({ id, subscription }: Active): void {
    this.#operations.delete(id);
    subscription?.stop();
    this.#leaveIfDone();
  }

  #leaveIfDone(): void {
    if (this.#isLeaving && this.#operations.size === 0) {
      this.outbox.put('leave', () => this.#wire.goAway());
    }
  }

  #ping(): void {
    const { hasPongs, socket } = this.#wire;
    const hasReadAll = !hasPongs && socket.writableLength === 0;
    if (this.#isAlive || hasReadAll) this.outbox.put('ping', () => this.#wire.ping());
    else this.#drop('silent');
    this.#isAlive = hasReadAll;
  }

  #drop(reason: 'silent' | 'flooding'): void {
    const { socket } = this.#wire;
    if (!socket.destroyed) this.#host.pipeline.options.metrics.live.dropped[reason]++;
    this.#host.backPressure.drop(socket);
  }
}
