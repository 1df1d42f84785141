/**
 * One client's live query.
 *
 * It begins on a watch that runs without a token, and that all subscriptions with the same operation
 * and variables share. Any run may turn out to be private. A subscriber with a token is then not
 * sent that result, and moves to a watch that runs with its token and is shared with no other.
 * So no run with a token ever reaches someone who did not send that token.
 */
import { isDeepStrictEqual } from 'node:util';
import { ROOT_CONTEXT } from '@opentelemetry/api';
import type { ReadScope } from '../../cache/index.ts';
import { INTERNAL_ERROR, isTransient } from '../graphql/errors.ts';
import type { Pipeline, Prepared } from '../graphql/pipeline.ts';
import { type Result, refusal } from '../graphql/result.ts';
import { Run } from '../graphql/run.ts';
import { EXPIRED, errorOf, isCaller, NO_KEYS, NO_TOKEN, type Token } from '../graphql/tokens.ts';
import type { BackPressure } from '../http/back-pressure.ts';
import { endSpan, inOperationSpan } from '../monitoring/tracing.ts';
import { MAX_TIMER_MS } from '../settings/variables.ts';
import type { Capacity, Held } from './capacity.ts';

/** What parsed JSON may take for each character, as a list of empty objects does. */
const BYTES_PER_VARIABLE_CHARACTER = 24;
/** About what a watch keeps for each value that it read. */
const BYTES_PER_READ = 400;
const KEYS_RETRY_MS = 5_000;

/** What every connection of one server shares. */
export interface LiveHost {
  readonly pipeline: Pipeline;
  readonly backPressure: BackPressure;
  readonly capacity: Capacity;
}

export interface Subscriber {
  readonly requestId: string;
  /** Connections take turns to have their live queries run. */
  readonly connection: string;
  readonly authorization: string | undefined;
  next(payload: string): void;
  /** The subscriber must then stop the subscription. */
  fail(refusal: Result): void;
}

/** Plain data, so that `cache.watch` can compare two of them. */
interface LiveResult extends Result, Held {
  readonly stale: boolean;
  /** It has an error that may pass by itself, as in an outage. */
  readonly failed: boolean;
  readonly isPrivate: boolean;
}

export class Subscription implements Held {
  readonly heldBytes: number;

  readonly #host: LiveHost;
  readonly #prepared: Prepared;
  readonly #subscriber: Subscriber;
  readonly #key: string;
  #isOpen = false;
  #results: AsyncIterableIterator<LiveResult> | undefined;
  /** For the token's expiry, or for another attempt to check it. */
  #timer: NodeJS.Timeout | undefined;
  /** The result that the client has, and whether it was told that this is stale. */
  #last: LiveResult | undefined;
  #isStale = false;

  constructor(host: LiveHost, prepared: Prepared, subscriber: Subscriber) {
    const variables = JSON.stringify(prepared.variables);
    this.heldBytes = BYTES_PER_VARIABLE_CHARACTER * variables.length;
    this.#host = host;
    this.#prepared = prepared;
    this.#subscriber = subscriber;
    this.#key = `${prepared.operation.id} ${variables}`;
  }

  start(): void {
    const { capacity, pipeline } = this.#host;
    const full = capacity.checkBytes() ?? capacity.enter();
    if (full) {
      this.#subscriber.fail(refusal(full));
      return;
    }
    this.#isOpen = true;
    capacity.hold(this);
    capacity.hold(this.#prepared.operation);
    pipeline.options.metrics.live.subscriptions++;
    this.#follow(undefined);
  }

  stop(): void {
    if (!this.#isOpen) return;
    const { capacity, pipeline } = this.#host;
    this.#isOpen = false;
    this.#unfollow();
    this.#keep(undefined);
    capacity.release(this);
    capacity.release(this.#prepared.operation);
    capacity.leave();
    pipeline.options.metrics.live.subscriptions--;
  }

  #follow(authorization: string | undefined): void {
    this.#unfollow();
    this.#forward(authorization).catch((err) =>
      this.#subscriber.fail(this.#host.pipeline.failure(err, this.#subscriber.requestId)),
    );
  }

  #unfollow(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    void this.#results?.return?.();
    this.#results = undefined;
  }

  async #forward(authorization: string | undefined): Promise<void> {
    const { pipeline } = this.#host;
    const subscriber = this.#subscriber;
    const token = authorization ? await pipeline.options.authenticate(authorization) : NO_TOKEN;
    if (!this.#isOpen) return;
    const read = reader(pipeline, this.#prepared, token, subscriber.requestId);
    const results = pipeline.options.services.cache.watch(read, {
      key: `${this.#key} ${isCaller(token) ? token.digest : token.message}`,
      group: subscriber.connection,
    });
    this.#results = results;
    if (token === NO_KEYS)
      this.#timer = setTimeout(() => this.#follow(authorization), KEYS_RETRY_MS);
    else if (isCaller(token) && token.expiresAt) this.#expireAt(token.expiresAt);

    for await (const result of results) {
      if (results !== this.#results) return;
      const needsToken = result.isPrivate && !authorization && subscriber.authorization;
      if (needsToken) this.#follow(subscriber.authorization);
      else if (result.data) this.#take(result);
      else subscriber.fail(result);
    }
  }

  /** The end of a token ends what needs it. Anything else goes on without. */
  #expireAt(time: number): void {
    const leftMs = time - Date.now();
    if (leftMs > 0) {
      this.#timer = setTimeout(() => this.#expireAt(time), Math.min(leftMs, MAX_TIMER_MS));
    } else if (this.#timer && this.#last?.isPrivate === false) {
      // Without a timer, the token was over by the time that a result needed it.
      this.#follow(undefined);
    } else {
      this.#subscriber.fail(refusal(errorOf(EXPIRED)));
    }
  }

  #take(fresh: LiveResult): void {
    const last = this.#last;
    if (last?.failed && fresh.failed) return;
    // What an outage leaves to read may be older than what the client has, so it keeps that.
    const keepsLast = last !== undefined && !last.failed && (fresh.stale || fresh.failed);
    const result = keepsLast ? last : fresh;
    const stale = keepsLast || fresh.stale;
    const isKnown = result.data === last?.data && isDeepStrictEqual(result.errors, last?.errors);
    const isNews = !isKnown || stale !== this.#isStale;
    this.#keep(result);
    this.#isStale = stale;

    // Only the first result shows how much a subscription holds.
    const { capacity, pipeline } = this.#host;
    const full = last ? undefined : capacity.checkBytes();
    if (full) this.#subscriber.fail(refusal(full));
    else if (isNews)
      this.#subscriber.next(pipeline.serialize(result, stale ? { stale } : undefined));
  }

  #keep(result: LiveResult | undefined): void {
    if (result) this.#host.capacity.hold(result);
    if (this.#last) this.#host.capacity.release(this.#last);
    this.#last = result;
  }
}

/** Made outside the class, because a shared watch outlives the subscription that began it. */
function reader(
  pipeline: Pipeline,
  prepared: Prepared,
  token: Token,
  requestId: string,
): (scope: ReadScope) => Promise<LiveResult> {
  const { metrics } = pipeline.options;
  return async (scope) => {
    metrics.live.runs++;
    const run = new Run(requestId);
    // A run serves all who share it, so it is no part of the trace of whoever woke it.
    const { errors, data } = await inOperationSpan(run, ROOT_CONTEXT, () =>
      pipeline.execute(prepared, run, token, scope),
    );
    endSpan(run, errors);
    // What a run without a token was denied is no error of the subscribers who have one.
    if (data && !(run.isPrivate && token === NO_TOKEN)) metrics.observeErrors(errors);
    const failed = errors?.some(
      (error) => isTransient(error) || error.message === INTERNAL_ERROR.message,
    );
    // No write will announce the end of an outage. Without a receipt, the watch tries again.
    if (failed) scope.bypassed();
    return {
      errors,
      // One flat string to keep, in place of a tree of small ones.
      data: structuredClone(data),
      stale: scope.stale,
      failed: failed === true,
      isPrivate: run.isPrivate,
      heldBytes: (data?.length ?? 0) + BYTES_PER_READ * scope.names.length,
    };
  };
}
