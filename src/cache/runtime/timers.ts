import { untraced } from '../observe/tracing.ts';
import type { Clock } from '../ports.ts';

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** Settles as `work` does, or rejects with `late()` after `limitMs`. The work is not cancelled. */
export function within<T>(
  clock: Clock,
  limitMs: number,
  work: Promise<T>,
  late: () => Error,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(limitMs, () => reject(late()));
    work.then(resolve, reject).then(cancel);
  });
}

/** Runs `task` again and again, `pauseMs` after its last run ended, until stopped. It makes no spans. */
export function repeat(clock: Clock, pauseMs: number, task: () => Promise<unknown>): () => void {
  let stopped = false;
  let cancel = clock.after(pauseMs, run);
  function run(): void {
    untraced(task).finally(() => {
      if (!stopped) cancel = clock.after(pauseMs, run);
    });
  }
  return () => {
    stopped = true;
    cancel();
  };
}
