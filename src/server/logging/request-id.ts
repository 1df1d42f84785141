import { AsyncLocalStorage } from 'node:async_hooks';

const requestIds = new AsyncLocalStorage<string>();

/**
 * Gives the request's id to the debug lines of every read that `handle` starts. Call it only at
 * the debug level: from its first use, AsyncLocalStorage slows every promise in the process.
 */
export function withRequestId<T>(requestId: string, handle: () => T): T {
  return requestIds.run(requestId, handle);
}

export function currentRequestId(): string | undefined {
  return requestIds.getStore();
}
