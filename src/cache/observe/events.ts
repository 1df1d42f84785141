import type { CacheEvents } from './stats.ts';

type Listener<E extends keyof CacheEvents> = (event: CacheEvents[E]) => void;
type Emitters = { [E in keyof CacheEvents]: Listener<E> | undefined };

export class Events {
  /**
   * Write `emit.hit?.({ ... })`. While nobody listens the emitter is undefined, so the event is
   * not even built.
   */
  readonly emit: Emitters = {
    hit: undefined,
    miss: undefined,
    null: undefined,
    stale: undefined,
    load: undefined,
    lockWait: undefined,
    rebuild: undefined,
    breaker: undefined,
    log: undefined,
    lease: undefined,
    barrier: undefined,
    change: undefined,
    reset: undefined,
    warning: undefined,
    backgroundError: undefined,
  };
  readonly #listeners = new Map<keyof CacheEvents, Set<Listener<never>>>();

  on<E extends keyof CacheEvents>(name: E, listener: Listener<E>): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    this.emit[name] = (event: CacheEvents[keyof CacheEvents]): void => {
      for (const each of listeners) notify(each, event as never);
    };
    return () => {
      listeners.delete(listener);
      if (listeners.size === 0) this.emit[name] = undefined;
    };
  }
}

/** A listener's bug is an uncaught exception of its own, and never interrupts the protocol. */
function notify(listener: Listener<never>, event: never): void {
  try {
    listener(event);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
