/**
 * A query on its way through the cache. A hit is played back to it. On a miss it goes to the server
 * itself, behind a proof, and its answer is recorded as it passes.
 */
import type { AsyncResource } from 'node:async_hooks';
import { CacheUnavailableError } from '../api/errors.ts';
import type { LoadContext, ReadScope } from '../api/types.ts';
import { bypassFrames, currentFrame } from '../read/context.ts';
import type { Scope } from '../read/scope.ts';
import type { Connection, Settings, Statement } from './driver.ts';
import { idOf, type Queries, type Query, type Result } from './queries.ts';

/** An empty result lives as long as a null does in any other cache. */
const EMPTY_TTL_MS = 120_000;

/** The one failure that a read does not take to the database, whose answer would be an old one. */
class ServerBehindError extends CacheUnavailableError {}

interface Call {
  readonly queries: Queries;
  readonly query: Query;
  readonly statement: Statement;
  readonly connection: Connection;
  readonly scope: ReadScope | undefined;
  readonly caller: AsyncResource;
}

export class CachedRead {
  readonly #call: Call;
  /** `waiting` until the statement is sent, or it is settled that it never will be. */
  #state: 'waiting' | 'loading' | 'done' = 'waiting';
  /** What happens to the driver's answer. */
  #onAnswer: (error: unknown, deliver: () => void) => void;
  /** A loaded answer waits for this, so that by then it is in both tiers and in the caller's scopes. */
  #stored: Promise<void> | undefined;
  #refusedProofs = 0;

  constructor(call: Call, answer: (deliver: () => void) => void) {
    this.#call = call;
    this.#onAnswer = (_error, deliver) => answer(deliver);
    call.statement.onAnswer((error, deliver) => this.#onAnswer(error, deliver));
  }

  start(settings: Settings | Promise<Settings>): void {
    if (!(settings instanceof Promise)) this.#lookUp(settings);
    else settings.then((value) => this.#lookUp(value)).catch((error) => this.#giveUp(error));
  }

  /** Sends it to the database, unless it is too late for that. */
  bypass(reason: string): void {
    if (this.#state !== 'waiting') return;
    this.#state = 'done';
    const { query, scope, statement, caller } = this.#call;
    caller.runInAsyncScope(() => {
      countBypass(query, scope, reason);
      statement.send();
    });
  }

  #lookUp(settings: Settings): void {
    const { queries, query, statement, scope } = this.#call;
    const refusal = queries.refusalIn(settings, query);
    if (refusal) this.bypass(refusal);
    if (this.#state !== 'waiting') return;
    query.id = idOf(query, settings, statement);
    if (scope?.trace) queries.traced.set(`${queries.results.name}:${query.id}`, query);
    try {
      const result = queries.results.peek(query, scope);
      if (result === undefined) this.#stored = this.#readThrough();
      else this.#replay(result);
    } catch (error) {
      this.#giveUp(error);
    }
  }

  async #readThrough(): Promise<void> {
    const { queries, query, scope } = this.#call;
    query.load = (context) => this.#load(context);
    try {
      this.#replay(await queries.results.get(query, scope));
    } catch (error) {
      this.#giveUp(error);
    } finally {
      query.load = undefined;
    }
  }

  #replay(result: Result | null): void {
    if (!result) this.bypass('Its result is too large, or could not be loaded.');
    if (!result || this.#state !== 'waiting') return;
    this.#state = 'done';
    const { query, statement } = this.#call;
    if (query.stats) query.stats.hits++;
    // As a real answer would, it lets the event loop turn. A loop of hits would starve the heartbeat.
    setImmediate(() => statement.replay(result.recording));
  }

  #giveUp(error: unknown): void {
    if (this.#state !== 'waiting') return;
    const { statement, scope } = this.#call;
    if (error instanceof ServerBehindError || this.#refusedProofs > 0) {
      this.#state = 'done';
      process.nextTick(() => statement.fail(error as Error));
      return;
    }
    // Without the log, nobody can tell whether the server is still the primary.
    if (error instanceof CacheUnavailableError) {
      if (scope) (scope as Scope).stale = true;
      for (let frame = currentFrame(); frame; frame = frame.outer) {
        (frame.scope as Scope).stale = true;
      }
    }
    this.bypass(`The cache could not answer: ${Object(error).message}`);
  }

  async #load(context: LoadContext): Promise<Result | null> {
    const { queries, query, statement, connection, caller } = this.#call;
    const { proof } = context;
    const position = this.#state === 'waiting' && (await connection.select(proof.sql));
    if (this.#state !== 'waiting' || connection.isInTransaction()) return unkept(context);
    if (!proof.accepts(position)) {
      // The cache catches up with the log, and asks once more.
      if (++this.#refusedProofs === 1) return null;
      connection.close();
      throw new ServerBehindError(
        'The connection was to a server that has been replaced, or is behind. It has been closed.',
      );
    }

    this.#state = 'loading';
    if (query.stats) query.stats.misses++;
    const finish = statement.record(queries.maxResultBytes);
    const answer = this.#onAnswer;
    const failure = await new Promise((resolve) => {
      this.#onAnswer = (error, deliver): void => {
        resolve(error);
        void this.#stored?.then(() => process.nextTick(answer, error, deliver));
      };
      caller.runInAsyncScope(() => statement.send());
    });
    if (failure) return unkept(context);
    const recording = finish();
    if (!recording) return null;

    const tail = await statement.tailOf(recording);
    if (tail.rowCount === 0) context.expireBy(Date.now() + EMPTY_TTL_MS);
    const last = query.plan.page?.lastIn(tail, query.slots);
    return last === undefined ? { recording } : { recording, last };
  }
}

function unkept(context: LoadContext): null {
  context.bypassed();
  return null;
}

export function countBypass({ stats }: Query, scope: ReadScope | undefined, reason: string): void {
  scope?.bypassed();
  bypassFrames();
  if (!stats) return;
  stats.bypasses++;
  stats.reason = reason;
}
