import type { IncomingMessage } from 'node:http';
import type { Writable } from 'node:stream';
import type { GraphQLError, GraphQLFormattedError } from 'graphql';
import { toBytes } from '../compiler/json.ts';
import { exceeded } from '../limits/exceeded.ts';
import type { DropReason, Transport } from '../monitoring/metrics/live.ts';
import type { Capacity } from './capacity.ts';
import { Credentials } from './credentials.ts';
import { type Client, LiveOperation } from './live-operation.ts';
import type { LiveOptions } from './options.ts';
import { Outbox } from './outbox.ts';

/** Only a client that goes on sending operations, and reads none of the refusals, gets this far. */
const MAX_UNSENT_REFUSALS = 1_000;

/** How a transport writes its messages. `payload` and `errors` are JSON, as byte strings. */
export interface Wire {
  readonly transport: Transport;
  readonly stream: Writable;
  /** Whether the peer answers pings. If not, its only sign of life is that it reads. */
  readonly hasPongs: boolean;
  next(id: string, payload: string): void;
  error(id: string, errors: string): void;
  complete(id: string): void;
  ping(): void;
  /** Closes the connection in a way that makes the client reconnect. */
  goAway(): void;
}

/** One client's WebSocket or event stream, with its token and its operations. */
export class Connection implements Client {
  readonly options: LiveOptions;
  readonly capacity: Capacity;
  readonly requestId: string;
  readonly mayWrite: boolean;
  readonly outbox: Outbox;

  readonly #http: IncomingMessage;
  readonly #wire: Wire;
  readonly #operations = new Map<string, LiveOperation>();
  readonly #pings: NodeJS.Timeout;
  #credentials: Credentials | undefined;
  #isAlive = true;
  #isLeaving = false;

  constructor(
    options: LiveOptions,
    capacity: Capacity,
    http: IncomingMessage,
    requestId: string,
    wire: Wire,
  ) {
    this.options = options;
    this.capacity = capacity;
    this.requestId = requestId;
    this.mayWrite = wire.transport === 'websocket' || http.method === 'POST';
    this.outbox = new Outbox(wire.stream, () => options.backPressure.countUntilDrain(http.socket));
    this.#http = http;
    this.#wire = wire;
    // A timer for each connection spreads the pings over time.
    this.#pings = setInterval(() => this.#ping(), options.settings.subscriptions.pingMs);
    wire.stream.on('drain', () => this.heardFrom());
  }

  get isIdentified(): boolean {
    return this.#credentials !== undefined;
  }

  identify(authorization: string | undefined): void {
    this.#credentials = new Credentials(this.options.authenticate, authorization, () => {
      for (const operation of this.#operations.values()) operation.tokenChanged();
    });
  }

  has(id: string): boolean {
    return this.#operations.has(id);
  }

  /** Call `identify` first. `admit` may refuse the operation before it is looked at. */
  start(id: string, params: unknown, admit?: () => Promise<GraphQLError | undefined>): void {
    // The client sends it again when it has reconnected.
    if (this.#isLeaving) return;
    const operation = new LiveOperation(this, this.#credentials as Credentials, id);
    const max = this.options.settings.subscriptions.perConnection;
    const actual = this.#operations.set(id, operation).size;
    if (actual <= max) {
      void operation.start(params, admit);
      return;
    }
    const finding = `The connection would have ${actual} operations`;
    this.fail(operation, [
      exceeded(finding, { name: 'MAX_SUBSCRIPTIONS_PER_CONNECTION', max, actual }),
    ]);
    if (this.outbox.size > max + MAX_UNSENT_REFUSALS) this.#drop('flooding');
  }

  /** The client wants no more of the operation. */
  stop(id: string): void {
    const operation = this.#operations.get(id);
    if (!operation) return;
    this.outbox.remove(operation);
    this.#end(operation);
  }

  next(operation: LiveOperation, payload: string): void {
    const { sent, skipped } = this.options.metrics.live;
    const replaced = this.outbox.put(operation, () => {
      sent.inc();
      this.#wire.next(operation.id, payload);
    });
    if (replaced) skipped.inc();
  }

  finish(operation: LiveOperation, payload: string): void {
    this.#end(operation, () => {
      this.#wire.next(operation.id, payload);
      this.#wire.complete(operation.id);
    });
  }

  fail(operation: LiveOperation, errors: readonly GraphQLFormattedError[]): void {
    for (const { extensions } of errors) this.options.metrics.observeError(extensions);
    this.#end(operation, () => this.#wire.error(operation.id, toBytes(errors)));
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

  close(): void {
    this.#isLeaving = false;
    clearInterval(this.#pings);
    this.#credentials?.close();
    for (const id of this.#operations.keys()) this.stop(id);
  }

  #end(operation: LiveOperation, lastMessage?: () => void): void {
    if (this.#operations.get(operation.id) !== operation) return;
    this.#operations.delete(operation.id);
    operation.stop();
    if (lastMessage) this.outbox.put(operation, lastMessage);
    this.#leaveIfDone();
  }

  #leaveIfDone(): void {
    if (this.#isLeaving && this.#operations.size === 0) {
      this.outbox.put('leave', () => this.#wire.goAway());
    }
  }

  #ping(): void {
    if (!this.#isAlive) {
      this.#drop('silent');
      return;
    }
    this.outbox.put('ping', () => this.#wire.ping());
    this.#isAlive = !this.#wire.hasPongs && !this.#wire.stream.writableNeedDrain;
  }

  /** With a reset, so that the kernel frees its buffers too. */
  #drop(reason: DropReason): void {
    const { socket } = this.#http;
    if (socket.destroyed) return;
    this.options.metrics.live.dropped.inc({ reason });
    socket.resetAndDestroy();
  }
}
