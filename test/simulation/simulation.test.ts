/**
 * A failure prints its seed and the shrunk schedule. To replay one, or to search for longer:
 *
 *     SIMULATION_SEED=7 SIMULATION_RUNS=100000 npx vitest run test/simulation
 */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { schedule } from './schedule.ts';
import { BrokenPromise, type Sabotage, simulate } from './world.ts';

const seed = Number(process.env.SIMULATION_SEED ?? 20_261_225);
const numRuns = Number(process.env.SIMULATION_RUNS ?? 1_500);

const SABOTAGE: Record<string, Sabotage> = {
  'stamp check': ({ protocol }) => {
    const { validity } = protocol;
    validity.minStamp = () => ({ logId: validity.cursor.logId, seq: 0 });
  },
  lease: ({ protocol }) => {
    protocol.lease.isHeld = () => true;
  },
  barrier: ({ protocol }) => {
    protocol.barrier.wait = async () => {};
  },
};

describe.each(['mysql', 'redis'] as const)('with the %s log', { timeout: numRuns * 200 }, (log) => {
  it('no schedule of faults breaks the promise, and every instance recovers', async () => {
    let checkedReads = 0;
    const holds = fc.asyncProperty(schedule, async (each) => {
      checkedReads += await simulate(each, log);
    });
    await fc.assert(holds, { seed, numRuns });
    expect(checkedReads).toBeGreaterThan(numRuns * 5);
  });

  it.each(Object.keys(SABOTAGE))('some schedule breaks it without the %s', async (defence) => {
    const holds = fc.asyncProperty(schedule, async (each) => {
      await simulate(each, log, SABOTAGE[defence]);
    });
    const { errorInstance } = await fc.check(holds, { seed, numRuns, endOnFailure: true });
    expect(errorInstance).toBeInstanceOf(BrokenPromise);
  });
});
