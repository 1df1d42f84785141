/** A worker's side of `serve --workers`. It answers for all of them by asking the primary. */
import cluster from 'node:cluster';
import type { Report } from '../../monitoring/metrics/report.ts';

/** Tells our workers from those of another primary, such as a process manager. */
export const WORKER_VARIABLE = 'SHOPGRAPH_WORKER';

/**
 * A worker sends `sum`. The primary sends every worker `report`, and each answers with its own. The
 * primary then answers the `sum`. An answer is a message with the question's `id`, and a report.
 */
export interface Message {
  readonly type: 'sum' | 'report';
  readonly id: number;
  readonly report?: Report;
}

/** Returns what reports on the whole instance: `ownReport`, unless this process is a worker. */
export function shareReports(ownReport: () => Promise<Report>): () => Promise<Report> {
  if (!cluster.isWorker || !process.env[WORKER_VARIABLE]) return ownReport;
  const waiting = new Map<number, (sum: Report) => void>();
  let lastId = 0;
  // If the primary has gone, so will this process.
  const send = (message: Message): unknown => cluster.worker?.send(message, () => {});

  process.on('message', async ({ type, id, report }: Message) => {
    if (type === 'report') send({ type, id, report: await ownReport() });
    else if (report) waiting.get(id)?.(report);
  });
  return () => {
    const id = ++lastId;
    send({ type: 'sum', id });
    return new Promise<Report>((resolve) => waiting.set(id, resolve)).finally(() =>
      waiting.delete(id),
    );
  };
}
