/** What a process has counted, as plain data. The metrics and the dashboard are both made from it. */
import { AggregatorRegistry, type Registry } from 'prom-client';

export interface Sample {
  labels: Record<string, string | number>;
  value: number;
  /** The name of one part of a histogram. */
  metricName?: string;
}

export interface Metric {
  name: string;
  help: string;
  type: 'counter' | 'gauge' | 'histogram';
  /** How the values of several workers become one. */
  aggregator: 'sum' | 'min' | 'max';
  values: Sample[];
}

export interface Report {
  readonly pid: number;
  readonly uptimeMs: number;
  readonly metrics: readonly Metric[];
  readonly hotKeys: readonly { key: string; reads: number }[];
}

/** The sum of several reports, as that of this process. */
export async function sumReports(reports: readonly Report[]): Promise<Report> {
  const reads = new Map<string, number>();
  for (const hot of reports.flatMap(({ hotKeys }) => hotKeys)) {
    reads.set(hot.key, (reads.get(hot.key) ?? 0) + hot.reads);
  }
  return {
    pid: process.pid,
    uptimeMs: performance.now(),
    metrics: await metricsOf(aggregate(reports)),
    hotKeys: [...reads].map(([key, reads]) => ({ key, reads })).sort((a, b) => b.reads - a.reads),
  };
}

/** What outlives a worker. If its counts left the sum, Prometheus would take that for a restart. */
export function countsOf(report: Report): Report {
  return { ...report, metrics: report.metrics.filter(({ type }) => type !== 'gauge'), hotKeys: [] };
}

export function toPrometheus(report: Report): Promise<string> {
  return aggregate([report]).metrics();
}

export async function metricsOf(registry: Registry): Promise<Metric[]> {
  // prom-client declares `type` as a number, but gives its name.
  return (await registry.getMetricsAsJSON()) as unknown as Metric[];
}

function aggregate(reports: readonly Report[]): Registry {
  return AggregatorRegistry.aggregate(reports.map(({ metrics }) => metrics));
}
