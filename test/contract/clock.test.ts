import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { systemClock } from '../../src/cache/adapters/system-clock.ts';
import type { Clock } from '../../src/cache/ports.ts';
import { Process, Timeline } from '../simulation/timeline.ts';

/** Each makes a clock, and a function that lets its time pass. */
const ADAPTERS: Record<string, () => { clock: Clock; pass(ms: number): Promise<void> }> = {
  system: () => ({ clock: systemClock, pass: sleep }),
  simulated() {
    const timeline = new Timeline();
    return { clock: new Process(timeline, 1), pass: (ms) => timeline.runUntil(timeline.now + ms) };
  },
};

describe.each(Object.entries(ADAPTERS))('the %s clock', (_, create) => {
  it('makes calls later, in the order of their delays, unless they were cancelled', async () => {
    const { clock, pass } = create();
    const [monotonicMs, wallMs] = [clock.monotonicMs(), clock.wallMs()];
    const calls: string[] = [];
    clock.after(0, () => calls.push('first'));
    clock.after(5, () => calls.push('cancelled'))();
    clock.after(20, () => calls.push('last'));
    expect(calls).toEqual([]);
    while (!calls.includes('last')) await pass(10);
    expect(calls).toEqual(['first', 'last']);
    expect(clock.monotonicMs()).toBeGreaterThan(monotonicMs);
    expect(clock.wallMs()).toBeGreaterThan(wallMs);
  });

  it('gives varied random numbers from 0 up to 1', () => {
    const { clock } = create();
    const numbers = Array.from({ length: 100 }, () => clock.random());
    expect(numbers.filter((each) => each < 0 || each >= 1)).toEqual([]);
    expect(new Set(numbers).size).toBeGreaterThan(90);
  });
});
