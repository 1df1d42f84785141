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

export type Encoding = 'gzip' | 'br';

export interface LoadResult extends Throughput {
  /** Answers with errors or another status than 200, timeouts and broken connections. */
  readonly failures: number;
  /** How often a lane started over. */
  readonly laps: number;
}

/**
 * Keeps `CONNECTIONS` requests under way, spread evenly over the lanes. They accept `encoding`, but
 * their answers are not decompressed, so errors in those show only by their status.
 */
export type LoadTool = (
  lanes: readonly Lane[],
  seconds: number,
  encoding?: Encoding,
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
