/**
 * Times one library, named by the argument, in a process of its own: libraries that shared one
 * would share a heap, and what V8 had learnt about the timing loop.
 *
 * It is sent a `Plan`, and answers with a digest of what it read. Then it answers each number of
 * seconds with the `Throughput` of a round that long.
 */
import { createHash } from 'node:crypto';
import { getEachMessage, getOneMessage, sendMessage } from 'execa';
import pLimit from 'p-limit';
import type { Throughput } from '../support/comparison.ts';
import { percentile } from '../support/statistics.ts';
import { READERS, type ReaderName } from './readers.ts';

export interface Plan {
  /** The ids of each read. They are read in this order, one after another, over and over. */
  readonly reads: number[][];
  /** How many reads are timed together, where one is quicker than a look at the clock. */
  readonly stride: number;
}

// A CPU profile is written only on an orderly exit.
process.once('SIGTERM', () => process.exit());

const { reads, stride } = (await getOneMessage()) as Plan;
const read = await READERS[process.argv[2] as ReaderName](reads);

/** The first pass fills the cache, and the second reads what the rounds will. */
async function digest(): Promise<string> {
  await pLimit(8).map(reads, (_, nth) => read(nth));
  const hash = createHash('sha256');
  for (const nth of reads.keys()) hash.update(JSON.stringify(await read(nth)));
  return hash.digest('hex');
}

async function timeStride(first: number): Promise<number> {
  const startedAt = performance.now();
  for (let nth = first; nth < first + stride; nth++) await read(nth);
  return (performance.now() - startedAt) / stride;
}

async function round(seconds: number): Promise<Throughput> {
  const timesMs: number[] = [];
  const startedAt = performance.now();
  let yieldedAt = startedAt;
  while (performance.now() - startedAt < seconds * 1_000) {
    timesMs.push(await timeStride((timesMs.length * stride) % reads.length));
    // A loop of hits would starve timers, and with them the work that a library does by itself.
    if (performance.now() - yieldedAt > 10) {
      await new Promise(setImmediate);
      yieldedAt = performance.now();
    }
  }
  return {
    count: timesMs.length * stride,
    seconds: (performance.now() - startedAt) / 1_000,
    p50Ms: percentile(timesMs, 0.5),
    p99Ms: percentile(timesMs, 0.99),
  };
}

await sendMessage(await digest());
for await (const seconds of getEachMessage()) await sendMessage(await round(seconds as number));
