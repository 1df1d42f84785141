import { setTimeout as sleep } from 'node:timers/promises';

const patienceMs = 90_000;

/** Polls until `check` says true. A rejection of `check` ends the wait. */
export async function waitUntil(what: string, check: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (!(await check())) {
    if (performance.now() > deadline) {
      throw new Error(`Gave up after ${patienceMs / 1000} s of waiting for ${what}.`);
    }
    await sleep(25);
  }
}
