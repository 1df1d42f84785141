/** What the workloads over HTTP have in common. */
import { deepStrictEqual } from 'node:assert';
import type { Pool } from 'mysql2/promise';
import pLimit from 'p-limit';
import { send } from '../load/client.ts';
import { type Encoding, MUTATION_START, type Trace, writeLanes } from '../load/trace.ts';
import { Comparison, type Contender, type Throughput } from '../support/comparison.ts';
import { progress } from '../support/report.ts';
import type { Rig, Server, Stores } from '../support/rig.ts';
import { scratchDirectory } from '../support/scratch.ts';
import { writeShop } from '../support/shop-sql.ts';
import { type RunOptions, SHOPS } from './workload.ts';

const CHECKED_AT_ONCE = 16;

/** A contender that is one or more HTTP servers. */
export interface Fleet extends Contender {
  readonly servers: readonly Server[];
  /** What its clients accept. */
  readonly encoding?: Encoding;
  /** If given, the rounds' writes are made through it, in SQL. */
  readonly writer?: Pool;
}

export function fleet(name: string, stores: Stores, servers: readonly Server[]): Fleet {
  return { name, stores, servers, pids: servers.map(({ pid }) => pid) };
}

/** The baseline's instances, with stores of their own. The list is empty without `--baseline`. */
export async function baselineFleets(rig: Rig, instances = 1): Promise<Fleet[]> {
  if (!rig.baseline) return [];
  const { name, cli } = rig.baseline;
  const stores = await rig.stores(SHOPS, { cli });
  const servers = await rig.servers('cli', stores, instances, { args: ['serve'], file: cli });
  return [fleet(name, stores, servers)];
}

/** shopgraph on stores of its own, whose writes are made behind its back. */
export async function sqlWritten(rig: Rig, instances: number): Promise<Fleet> {
  const stores = await rig.stores(SHOPS);
  const servers = await rig.shopgraph(stores, instances);
  return { ...fleet('shopgraph, with the writes in SQL', stores, servers), writer: stores.pool };
}

/** The URL of the instance whose turn it is. */
export function urlFor({ servers }: Fleet, turn = 0): string {
  return servers[turn % servers.length]?.url as string;
}

/** Sends each request to every fleet, and throws if answers differ. Writes keep their order. */
export async function checkAnswers(fleets: readonly Fleet[], trace: Trace): Promise<void> {
  const hasWrites = trace.some((body) => body.startsWith(MUTATION_START));
  await pLimit(hasWrites ? 1 : CHECKED_AT_ONCE).map(trace, async (body, turn) => {
    const answers = await Promise.all(
      fleets.map((one) => send(urlFor(one, turn), body, one.encoding)),
    );
    for (const [at, { data }] of answers.entries()) {
      const message = `${fleets[at]?.name} and ${fleets[0]?.name} differ on ${body}`;
      deepStrictEqual(data, answers[0]?.data, message);
    }
  });
  progress(`${fleets.length} contenders gave the same ${trace.length} answers`);
}

/**
 * Leaves a fleet as long traffic would, whose rarest requests come too seldom for rounds to warm
 * them. Each instance is sent each request twice, since the memo keeps none that it has seen once.
 */
export async function warm({ name, servers, encoding }: Fleet, requests: Trace): Promise<void> {
  await pLimit(CHECKED_AT_ONCE).map(requests, async (body) => {
    for (const { url } of [...servers, ...servers]) await send(url, body, encoding);
  });
  progress(`warmed ${name}`);
}

export interface Traffic {
  /** It is asked once a round, and every fleet is sent the same. */
  trace(round: number): Trace;
  /** Whether a fleet that reaches the end of the trace may start over. */
  readonly repeats: boolean;
  /** How many rounds it takes to reach a steady rate, if more than one. */
  readonly warmUps?: number;
}

/** A round counts only if every request in it succeeded. */
export async function race(
  fleets: readonly Fleet[],
  traffic: Traffic,
  { rounds, seconds, load }: RunOptions,
): Promise<Comparison> {
  const directory = await scratchDirectory();
  let current: { round: number; trace: Trace } | undefined;
  async function prepare(
    { name, servers, encoding, writer }: Fleet,
    round: number,
  ): Promise<() => Promise<Throughput>> {
    if (current?.round !== round) current = { round, trace: traffic.trace(round) };
    const lanes = await writeLanes(directory, current.trace, servers);
    return async () => {
      const writes: Promise<unknown>[] = [];
      const divertWrite =
        writer && ((body: string) => writes.push(writeShop(writer, JSON.parse(body).variables)));
      const result = await load(lanes, seconds, { encoding, divertWrite });
      // The time that the writes lag behind counts too.
      const endedAt = performance.now();
      await Promise.all(writes);
      const lagSeconds = (performance.now() - endedAt) / 1_000;
      if (result.failures > 0) throw new Error(`${name} failed ${result.failures} requests.`);
      if (result.laps > 0 && !traffic.repeats) throw new Error(`${name} outran the trace.`);
      return { ...result, seconds: result.seconds + lagSeconds };
    };
  }
  return Comparison.of(fleets, rounds, prepare, traffic.warmUps);
}
