import type { LoadTool } from '../load/trace.ts';
import type { Target } from '../support/report.ts';
import type { Rig } from '../support/rig.ts';

export const SHOPS = 20_000;

export interface RunOptions {
  readonly rounds: number;
  /** The length of a round. */
  readonly seconds: number;
  readonly load: LoadTool;
}

export interface Workload {
  readonly title: string;
  /** Prints its table, and gives its targets. */
  run(rig: Rig, options: RunOptions): Promise<Target[]>;
}
