import { randomBytes } from 'node:crypto';

/** Time and chance. The library has no other source of either, so a simulation can own both. */
export interface Clock {
  /** Never steps, but may stand still while the machine sleeps. */
  monotonicMs(): number;
  /** Runs through sleep, but may be stepped. */
  wallMs(): number;
  /** Returns a function that cancels the call. */
  after(delayMs: number, call: () => void): () => void;
  /** From 0 up to, but not including, 1. */
  random(): number;
}

const { performance } = globalThis;

export const systemClock: Clock = {
  monotonicMs: () => performance.now(),
  wallMs: Date.now,
  random: Math.random,
  after(delayMs, call): () => void {
    // After a stall of our own event loop, timers run before sockets are read. Going through
    // setImmediate lets an answer that arrived in time win over its timeout.
    let immediate: NodeJS.Immediate | undefined;
    const timer = setTimeout(() => {
      immediate = setImmediate(call);
    }, delayMs).unref();
    return () => {
      clearTimeout(timer);
      clearImmediate(immediate);
    };
  },
};

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** Settles as `work` does, or rejects with `late()` after `limitMs`. The work is not cancelled. */
export function within<T>(
  clock: Clock,
  limitMs: number,
  work: Promise<T>,
  late: () => Error,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(limitMs, () => reject(late()));
    work.then(resolve, reject).then(cancel);
  });
}

/** Runs `task` again and again, `pauseMs` after its last run ended, until it is stopped. */
export function repeat(clock: Clock, pauseMs: number, task: () => Promise<unknown>): () => void {
  let stopped = false;
  let cancel = clock.after(pauseMs, run);
  function run(): void {
    task().finally(() => {
      if (!stopped) cancel = clock.after(pauseMs, run);
    });
  }
  return () => {
    stopped = true;
    cancel();
  };
}

/** Sixteen hex digits, for logIds, nonces and members. */
export function randomId(): string {
  return randomBytes(8).toString('hex');
}
