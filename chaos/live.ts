/** Live queries, over Server-Sent Events. */
import { isDeepStrictEqual } from 'node:util';
import { waitUntil } from '../src/local-stack/index.ts';
import type { Client, LiveOperation } from './client.ts';

/**
 * One that stays open through the run, and comes back after a fault. New subscribers to the same
 * query share its runs, so their first results are what it has been sent.
 */
export class StandingQuery {
  readonly operation: LiveOperation;
  readonly variables: object;

  readonly #client: Client;
  readonly #ended = new AbortController();
  readonly #following: Promise<void>;
  #latest: unknown;

  constructor(client: Client, operation: LiveOperation, variables: object) {
    this.operation = operation;
    this.variables = variables;
    this.#client = client;
    this.#following = this.#follow();
  }

  /** Call it once the writes are over. It rejects if a change was never sent. */
  settled(): Promise<void> {
    return waitUntil(`the live query ${this.operation} to show the last write`, async () => {
      const reply = await this.#client.send(this.operation, this.variables);
      return 'result' in reply && isDeepStrictEqual(reply.result, this.#latest);
    });
  }

  close(): Promise<void> {
    this.#ended.abort();
    return this.#following;
  }

  async #follow(): Promise<void> {
    const { signal } = this.#ended;
    while (!signal.aborted) {
      for await (const reply of this.#client.subscribe(this.operation, this.variables, signal)) {
        this.#latest = 'result' in reply ? reply.result : undefined;
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
