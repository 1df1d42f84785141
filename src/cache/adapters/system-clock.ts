import type { Clock } from '../ports.ts';

const { performance } = globalThis;

export const systemClock: Clock = {
  monotonicMs: () => performance.now(),
  wallMs: () => Date.now(),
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
