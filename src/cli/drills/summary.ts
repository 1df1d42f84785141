/** What both the terminal and the page show of a drill. */
import { figure } from '../format.ts';
import { bucketMs } from './measure.ts';
import type { Outcome, Outcomes } from './run.ts';

export interface Chart {
  readonly title: string;
  /** The top of the scale, which both runs share. */
  readonly max: number;
  readonly series: readonly { readonly label: string; readonly values: readonly number[] }[];
}

/** Stale reads come first, since they matter most, but only if there were any. */
export function charts(outcomes: Outcomes): Chart[] {
  const chart = (title: string, field: 'queries' | 'staleReads'): Chart => ({
    title: `${title} in each ${bucketMs} ms`,
    max: Math.max(...outcomes.flatMap((outcome) => outcome[field])),
    series: outcomes.map((outcome) => ({
      label: `${outcome.label}: ${figure(sum(outcome[field]))} in all`,
      values: outcome[field],
    })),
  });
  return [chart('Stale reads', 'staleReads'), chart('MySQL queries', 'queries')].filter(
    ({ max }) => max > 0,
  );
}

/** A table, its header first. */
export function totals(outcomes: Outcomes): string[][] {
  const row = (name: string, cell: (outcome: Outcome) => string): string[] => [
    name,
    ...outcomes.map(cell),
  ];
  return [
    ['', 'without', 'with'],
    row('Reads', ({ reads }) => figure(reads)),
    row('MySQL queries', ({ queries }) => figure(sum(queries))),
    row(`Most in ${bucketMs} ms`, ({ queries }) => figure(Math.max(...queries))),
    row('Read p99', ({ p99Ms }) => `${figure(p99Ms, 1)} ms`),
    row('Stale reads', ({ staleReads }) => figure(sum(staleReads))),
    row('Failed reads', ({ failedReads }) => figure(failedReads)),
  ];
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
