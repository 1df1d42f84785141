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

const SQL_SABOTAGE: Record<string, Sabotage> = {
  inbox: ({ protocol: { log } }) => {
    log.drain = async () => {};
  },
  'proof of a load': ({ protocol: { log, validity } }) => {
    Object(log).proof = { sql: '', positionIn: () => validity.cursor };
  },
  'check for a read-only server': ({ protocol: { log } }) => {
    const { read, renew } = log;
    log.read = async (...args) => ({ ...(await read(...args)), readOnly: undefined });
    log.renew = (member) => renew(member).catch(() => {});
  },
  'check that heartbeats commit': ({ protocol: { lease } }) => {
    lease.requireCommits = async () => {};
  },
  'check for a restore': ({ protocol: { follower } }) => {
    follower.rotateIfLost = async () => {};
  },
  "write's look at the inbox": ({ protocol: { log } }) => {
    const { roster } = log;
    log.roster = async () => ({ ...(await roster()), inbox: undefined });
  },
  "wait for the old server's members": ({ protocol: { log } }) => {
    const { roster } = log;
    log.roster = async () => ({ ...(await roster()), complete: true });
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

  const sabotages = { ...SABOTAGE, ...(log === 'mysql' && SQL_SABOTAGE) };
  it.each(Object.keys(sabotages))('some schedule breaks it without the %s', async (defence) => {
    const holds = fc.asyncProperty(schedule, async (each) => {
      await simulate(each, log, sabotages[defence]);
    });
    const { errorInstance } = await fc.check(holds, { seed, numRuns, endOnFailure: true });
    expect(errorInstance).toBeInstanceOf(BrokenPromise);
  });
});
