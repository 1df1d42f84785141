/** The primary of `serve --workers`. It serves nothing: it keeps workers alive, and adds up their reports. */
import cluster, { type Worker } from 'node:cluster';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../../monitoring/logging/index.ts';
import { countsOf, type Report, sumReports } from '../../monitoring/metrics/report.ts';
import { type Message, WORKER_VARIABLE } from './worker.ts';

/** So that a worker which cannot start, as while MySQL is down, does not spin. */
const RETRY_MS = 1_000;
/** A worker that takes longer is counted by its last report. */
const REPORT_WAIT_MS = 1_000;

/** Resolves once `stop` has been aborted and every worker has drained. */
export async function runWorkers(count: number, stop: AbortSignal, logger: Logger): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  const running = new Set<Worker>();
  const loops: Promise<void>[] = [];
  answerSums(running);
  signal.addEventListener('abort', () => {
    for (const worker of Object.values(cluster.workers ?? {})) worker?.process.kill('SIGTERM');
  });

  /** Resolves when the worker exits, to whether it had been listening. */
  function runOne(onListening: () => void): Promise<boolean> {
    const worker = cluster.fork({ [WORKER_VARIABLE]: '1' });
    worker.on('error', (err) => logger.warn({ err }, 'A worker could not be reached'));
    worker.once('listening', () => {
      running.add(worker);
      onListening();
    });
    return new Promise((resolve) => {
      worker.once('exit', (code, killedBy) => {
        const exit = { worker: worker.process.pid, code, signal: killedBy };
        if (!signal.aborted) logger.error(exit, 'A worker has exited');
        resolve(running.delete(worker));
      });
    });
  }

  /** Keeps one worker alive until `signal`. Resolves once the first listens, or has failed to. */
  function keepOne(): Promise<void> {
    return new Promise((started) => {
      const loop = async (): Promise<void> => {
        if (!signal.aborted && !(await runOne(started)) && !signal.aborted) failed.abort();
        started();
        while (!signal.aborted) {
          if (!(await runOne(started))) await sleep(RETRY_MS, null, { signal }).catch(() => {});
        }
      };
      loops.push(loop());
    });
  }

  // The first starts alone, so that a wrong set-up is reported once.
  await keepOne();
  await Promise.all(Array.from({ length: count - 1 }, keepOne));
  if (!signal.aborted) logger.info({ workers: count }, 'Every worker is serving');
  await Promise.all(loops);
  if (failed.signal.aborted) throw new Error('A worker could not start.');
}

function answerSums(running: ReadonlySet<Worker>): void {
  const latest = new Map<Worker, Report>();
  /** The sum of what workers had counted before they exited. */
  let exited = sumReports([]);
  let lastId = 0;

  function refresh(worker: Worker): Promise<void> {
    const question: Message = { type: 'report', id: ++lastId };
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        worker.off('message', onMessage);
        resolve();
      };
      const onMessage = ({ type, id }: Message): void => {
        if (type === 'report' && id === question.id) done();
      };
      const timer = setTimeout(done, REPORT_WAIT_MS);
      worker.setMaxListeners(0).on('message', onMessage);
      worker.send(question, (error) => error && done());
    });
  }

  cluster.on('message', async (worker, { type, id, report }: Message) => {
    if (report && running.has(worker)) latest.set(worker, report);
    if (type !== 'sum') return;
    await Promise.all([...running].map(refresh));
    // Both are taken in one tick, so a worker that exits now is counted once.
    const [live, dead] = [[...latest.values()], exited];
    const answer: Message = { type, id, report: await sumReports([...live, await dead]) };
    worker.send(answer, () => {});
  });
  cluster.on('exit', (worker) => {
    const last = latest.get(worker);
    latest.delete(worker);
    if (last) exited = exited.then((sum) => sumReports([sum, countsOf(last)]));
  });
}
