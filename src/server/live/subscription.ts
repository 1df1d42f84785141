import type { GraphQLFormattedError } from 'graphql';
import type { ReadScope } from '../../cache/index.ts';
import { INTERNAL_ERROR } from '../graphql/errors.ts';
import { Run } from '../graphql/request.ts';
import { EXPIRED, KEYS_PENDING, rightsKey, type TokenCheck } from '../http/tokens.ts';
import type { Capacity, Held } from './capacity.ts';
import type { LiveOptions } from './options.ts';
import type { Prepared } from './prepare.ts';
import { payloadOf, type Result, resultOf } from './result.ts';

/** What parsed JSON may take for each character, as a list of empty objects does. */
const BYTES_PER_VARIABLE_CHARACTER = 24;

export interface Subscriber {
  readonly requestId: string;
  next(payload: string): void;
  /** The subscriber must then stop the subscription. */
  fail(errors: readonly GraphQLFormattedError[]): void;
}

/** One client's live query. Those with the same operation, variables and rights share a watch. */
export class Subscription implements Held {
  readonly heldBytes: number;

  readonly #options: LiveOptions;
  readonly #capacity: Capacity;
  readonly #prepared: Prepared;
  readonly #subscriber: Subscriber;
  readonly #queryKey: string;
  #results: AsyncIterableIterator<Result> | undefined;
  /** The result that the client has, and whether it was told that this is stale. */
  #last: Result | undefined;
  #isStale = false;

  constructor(
    options: LiveOptions,
    capacity: Capacity,
    prepared: Prepared,
    subscriber: Subscriber,
  ) {
    const variables = JSON.stringify(prepared.variables);
    this.heldBytes = BYTES_PER_VARIABLE_CHARACTER * variables.length;
    this.#options = options;
    this.#capacity = capacity;
    this.#prepared = prepared;
    this.#subscriber = subscriber;
    this.#queryKey = `${prepared.operation.id} ${variables}`;
  }

  start(token: TokenCheck): void {
    const full = this.#capacity.checkBytes() ?? this.#capacity.enter();
    if (full) {
      this.#subscriber.fail([full]);
      return;
    }
    this.#capacity.hold(this);
    this.#capacity.hold(this.#prepared.operation);
    this.#options.metrics.live.subscriptions.inc();
    this.follow(token);
  }

  /** Goes on with this token's rights, unless it has expired and the last result needed it. */
  follow(token: TokenCheck): void {
    if (token === EXPIRED && this.#last?.neededToken) {
      this.#subscriber.fail([{ message: EXPIRED.message, extensions: { code: EXPIRED.code } }]);
      return;
    }
    const { services, logBug } = this.#options;
    const { requestId } = this.#subscriber;
    void this.#results?.return?.();
    this.#results = services.cache.watch(reader(this.#options, this.#prepared, token, requestId), {
      key: `${this.#queryKey} ${rightsKey(token)}`,
    });
    this.#forward(this.#results, token).catch((err) => {
      logBug({ reqId: requestId, err }, 'A subscription failed');
      this.#subscriber.fail([INTERNAL_ERROR]);
    });
  }

  stop(): void {
    if (!this.#results) return;
    void this.#results.return?.();
    this.#results = undefined;
    this.#keep(undefined);
    this.#capacity.release(this);
    this.#capacity.release(this.#prepared.operation);
    this.#capacity.leave();
    this.#options.metrics.live.subscriptions.dec();
  }

  async #forward(results: AsyncIterableIterator<Result>, token: TokenCheck): Promise<void> {
    for await (const result of results) {
      if (results !== this.#results) return;
      // The token is being checked, and `follow` will be called with the outcome.
      if (token === KEYS_PENDING && result.neededToken) continue;
      if (result.refusal) this.#subscriber.fail(result.refusal);
      else this.#take(result);
    }
  }

  #take(fresh: Result): void {
    const last = this.#last;
    if (last?.failed && fresh.failed) return;
    // What an outage leaves to read may be older than what the client has, so it keeps that.
    const keepsLast = last !== undefined && !last.failed && (fresh.stale || fresh.failed);
    const result = keepsLast ? last : fresh;
    const stale = keepsLast || fresh.stale;
    const isNews = result.members !== last?.members || stale !== this.#isStale;
    this.#keep(result);
    this.#isStale = stale;

    // Only the first result shows how much a subscription holds.
    const full = last ? undefined : this.#capacity.checkBytes();
    if (full) this.#subscriber.fail([full]);
    else if (isNews) this.#subscriber.next(payloadOf(result.members, stale));
  }

  #keep(result: Result | undefined): void {
    if (result) this.#capacity.hold(result);
    if (this.#last) this.#capacity.release(this.#last);
    this.#last = result;
  }
}

/** Made outside the class, because a shared watch outlives the subscription that began it. */
function reader(
  options: LiveOptions,
  prepared: Prepared,
  token: TokenCheck,
  requestId: string,
): (scope: ReadScope) => Promise<Result> {
  return async (scope) => {
    options.metrics.live.runs.inc();
    const result = await resultOf(options, prepared, token, new Run(requestId), scope);
    // No write will announce the end of an outage. Without a receipt, the watch tries again.
    if (result.failed) scope.bypassed();
    return result;
  };
}
