import type { GraphQLError, GraphQLFormattedError } from 'graphql';
import { badRequest, INTERNAL_ERROR } from '../graphql/errors.ts';
import { KEYS_PENDING } from '../http/tokens.ts';
import type { Capacity } from './capacity.ts';
import type { Credentials } from './credentials.ts';
import type { LiveOptions } from './options.ts';
import { type Prepared, prepare } from './prepare.ts';
import { payloadOf, runOnce } from './result.ts';
import { Subscription } from './subscription.ts';

/** What an operation needs of its connection. `finish` and `fail` stop it. */
export interface Client {
  readonly options: LiveOptions;
  readonly capacity: Capacity;
  readonly requestId: string;
  readonly mayWrite: boolean;
  next(operation: LiveOperation, payload: string): void;
  finish(operation: LiveOperation, payload: string): void;
  fail(operation: LiveOperation, errors: readonly GraphQLFormattedError[]): void;
}

/** An operation of any kind on a connection. A query or a mutation has one result. */
export class LiveOperation {
  readonly id: string;
  isWriting = false;

  readonly #client: Client;
  readonly #credentials: Credentials;
  #subscription: Subscription | undefined;
  #stopped = false;

  constructor(client: Client, credentials: Credentials, id: string) {
    this.id = id;
    this.#client = client;
    this.#credentials = credentials;
  }

  /** Never rejects. */
  async start(params: unknown, admit?: () => Promise<GraphQLError | undefined>): Promise<void> {
    const { options, requestId } = this.#client;
    try {
      const refusal = await admit?.();
      const prepared = refusal ? { errors: [refusal] } : await prepare(options, params);
      await this.#credentials.ready;
      if (this.#stopped) return;
      if ('errors' in prepared) this.#client.fail(this, prepared.errors);
      else if (prepared.operation.isSubscription) this.#subscribe(prepared);
      else await this.#answer(prepared);
    } catch (err) {
      options.logBug({ reqId: requestId, err }, 'A request failed');
      this.#client.fail(this, [INTERNAL_ERROR]);
    }
  }

  tokenChanged(): void {
    this.#subscription?.follow(this.#credentials.token);
  }

  stop(): void {
    this.#stopped = true;
    this.#subscription?.stop();
  }

  #subscribe(prepared: Prepared): void {
    const client = this.#client;
    this.#subscription = new Subscription(client.options, client.capacity, prepared, {
      requestId: client.requestId,
      next: (payload) => client.next(this, payload),
      fail: (errors) => client.fail(this, errors),
    });
    this.#subscription.start(this.#credentials.token);
  }

  async #answer(prepared: Prepared): Promise<void> {
    const client = this.#client;
    const credentials = this.#credentials;
    const isMutation = !prepared.operation.isQuery;
    if (isMutation && !client.mayWrite) {
      return client.fail(this, [badRequest('Send a mutation with POST.')]);
    }
    this.isWriting = isMutation;

    // As over HTTP, only what needs the token waits for the key server.
    const { token } = credentials;
    let result = await runOnce(client.options, prepared, token, client.requestId);
    if (token === KEYS_PENDING && result.neededToken) {
      await credentials.settled;
      result = await runOnce(client.options, prepared, credentials.token, client.requestId);
    }
    if (result.refusal) client.fail(this, result.refusal);
    else client.finish(this, payloadOf(result.members, result.stale));
  }
}
