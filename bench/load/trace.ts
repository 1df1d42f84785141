/**
 * Requests are made up before a round and kept in files, so that wrk and autocannon send the same
 * ones and spend no time on choosing them.
 */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Throughput } from '../support/comparison.ts';

/** A body for each line. Only mutations are sent with the token. */
export type Trace = readonly string[];

export const MUTATION_START = '{"query":"mutation';

/** One instance, and the file of its share of the requests. It starts over when they run out. */
export interface Lane {
  readonly url: string;
  readonly file: string;
}

export const AS_BROWSERS_DO = 'gzip, deflate, br, zstd';

export type Encoding = 'gzip' | 'br' | typeof AS_BROWSERS_DO;

export interface Clients {
  /** What they accept. Answers are not decompressed, so errors in those show only by their status. */
  readonly encoding?: Encoding | undefined;
  /** If given, each mutation goes here when its turn comes, and not to the server. */
  readonly divertWrite?: ((body: string) => void) | undefined;
}

export interface LoadResult extends Throughput {
  /** Answers with errors or another status than 200, timeouts and broken connections. */
  readonly failures: number;
  /** How often a lane started over. */
  readonly laps: number;
}

/** Keeps `CONNECTIONS` requests under way, spread evenly over the lanes. */
export type LoadTool = (
  lanes: readonly Lane[],
  seconds: number,
  clients?: Clients,
) => Promise<LoadResult>;

export const CONNECTIONS = 64;
export const TIMEOUT_SECONDS = 15;

export function body(query: string, variables?: object): string {
  return JSON.stringify({ query, variables });
}

/** Deals the requests out to the servers in turn. */
export function writeLanes(
  directory: string,
  trace: Trace,
  servers: readonly { url: string }[],
): Promise<Lane[]> {
  return Promise.all(
    servers.map(async ({ url }, lane) => {
      const file = join(directory, `lane-${lane}.jsonl`);
      const bodies = trace.filter((_, at) => at % servers.length === lane);
      // Flushed now, or MySQL's commits would wait for it during the round.
      await writeFile(file, bodies.join('\n'), { flush: true });
      return { url, file };
    }),
  );
}
