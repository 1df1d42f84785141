import type { LoadTool } from '../load/trace.ts';
import type { Bars } from '../support/chart.ts';
import type { Target } from '../support/report.ts';
import type { Rig } from '../support/rig.ts';

export const SHOPS = 20_000;

export interface RunOptions {
  readonly rounds: number;
  /** The length of a round. */
  readonly seconds: number;
  readonly load: LoadTool;
  /** Takes the rates that belong in the chart, shopgraph's first. */
  chart(title: string, rates: Bars['rates']): void;
}

export interface Workload {
  readonly title: string;
  /** Prints its table, and gives its targets. */
  run(rig: Rig, options: RunOptions): Promise<Target[]>;
}
