import process from 'node:process';
import type { Clock } from '../ports.ts';

/** It looks each global up at every call, so that it follows fake timers whenever they come. */
export const systemClock: Clock = {
  monotonicMs(): number {
    // The global `performance` is a getter, which would add a tenth to the cost of a hit.
    const time = process.hrtime();
    return time[0] * 1e3 + time[1] / 1e6;
  },
  wallMs: () => Date.now(),
  random: () => Math.random(),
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
