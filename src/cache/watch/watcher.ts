import { isDeepStrictEqual } from 'node:util';
import type { WatchOptions } from '../api/types.ts';
import type { Listener, Result, Watch } from './watch.ts';

const DONE: IteratorReturnResult<undefined> = { done: true, value: undefined };

interface Call<T> {
  resolve(result: IteratorResult<T, undefined>): void;
  reject(error: unknown): void;
}

/**
 * One caller's view of a watch. It queues no results: each `next` gets the latest. It is not a
 * generator, because `return` could not interrupt one that is waiting for a change.
 */
export class Watcher<T> implements AsyncIterableIterator<T, undefined>, Listener<T> {
  readonly group: string | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #open: () => Watch<T>;
  /** The calls of `next` that have no answer yet. */
  readonly #calls: Call<T>[] = [];
  #watch: Watch<T> | undefined;
  #last: Result<T> | undefined;
  #ended = false;
  /** An error that came between two calls. */
  #failure: { error: unknown } | undefined;

  /** `open` is called by the first `next`, so an iterator that is never used holds nothing. */
  constructor({ group, signal }: WatchOptions, open: () => Watch<T>) {
    this.group = group;
    this.#signal = signal;
    this.#open = open;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<T, undefined>> {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) return Promise.reject(failure.error);
    if (this.#ended || this.#signal?.aborted) return Promise.resolve(DONE);
    return new Promise((resolve, reject) => {
      if (!this.#watch) {
        this.#watch = this.#open();
        this.#signal?.addEventListener('abort', this);
      }
      if (this.#calls.push({ resolve, reject }) === 1) this.#watch.request(this);
    });
  }

  async return(): Promise<IteratorReturnResult<undefined>> {
    this.#end();
    return DONE;
  }

  /** The signal's listener. */
  handleEvent(): void {
    this.#end();
  }

  offer(result: Result<T>): boolean {
    const last = this.#last;
    this.#last = result;
    if (last === result) return false;
    // The results that it skipped may have led back to the one that it has.
    const skipped = last && result.version > last.version + 1;
    if (skipped && isDeepStrictEqual(last.value, result.value)) return false;
    this.#calls.shift()?.resolve({ done: false, value: result.value });
    if (this.#calls.length > 0) queueMicrotask(() => this.#ended || this.#watch?.request(this));
    return true;
  }

  fail(error: unknown): void {
    const call = this.#calls.shift();
    if (call) call.reject(error);
    else this.#failure = { error };
    this.#end();
  }

  #end(): void {
    this.#ended = true;
    this.#signal?.removeEventListener('abort', this);
    this.#watch?.leave(this);
    for (const call of this.#calls.splice(0)) call.resolve(DONE);
  }
}
