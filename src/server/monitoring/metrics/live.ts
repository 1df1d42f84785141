import { Counter, Gauge, type Registry } from 'prom-client';

const TRANSPORTS = ['websocket', 'sse'] as const;
const DROP_REASONS = ['silent', 'flooding'] as const;

export type Transport = (typeof TRANSPORTS)[number];
export type DropReason = (typeof DROP_REASONS)[number];

export interface LiveMetrics {
  readonly connections: Gauge<'transport'>;
  readonly dropped: Counter<'reason'>;
  readonly subscriptions: Gauge;
  readonly runs: Counter;
  readonly sent: Counter;
  readonly skipped: Counter;
}

export function liveMetrics(registry: Registry): LiveMetrics {
  const series = <Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): {
    name: string;
    help: string;
    labelNames: Label[];
    registers: Registry[];
  } => ({ name: `shopgraph_live_${name}`, help, labelNames, registers: [registry] });

  const connections = new Gauge(series('connections', 'Open connections.', 'transport'));
  const dropped = new Counter(series('dropped_total', 'Connections that were cut.', 'reason'));
  for (const transport of TRANSPORTS) connections.set({ transport }, 0);
  for (const reason of DROP_REASONS) dropped.inc({ reason }, 0);
  return {
    connections,
    dropped,
    subscriptions: new Gauge(series('subscriptions', 'Open subscriptions.')),
    runs: new Counter(series('runs_total', 'Runs of live queries. Identical ones share a run.')),
    sent: new Counter(series('results_sent_total', 'Results sent to subscribers.')),
    skipped: new Counter(
      series('results_skipped_total', 'Results replaced by a later one while a client was slow.'),
    ),
  };
}
