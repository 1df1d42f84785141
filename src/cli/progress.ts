import { Presets, SingleBar } from 'cli-progress';

export interface ProgressBar {
  update(done: number): void;
  stop(): void;
}

/** A bar on standard error, drawn only on a terminal, and gone once it stops. */
export function progressBar(label: string, total: number): ProgressBar {
  const bar = new SingleBar(
    { format: `${label} {bar} {percentage}%`, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  bar.start(total, 0);
  return { update: (done) => bar.update(done), stop: () => bar.stop() };
}

/** Shows a bar while `work` runs, for work that learns its total only once it has begun. */
export async function withProgress<T>(
  label: string,
  work: (onProgress: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  let bar: ProgressBar | undefined;
  try {
    return await work((done, total) => {
      bar ??= progressBar(label, total);
      bar.update(done);
    });
  } finally {
    bar?.stop();
  }
}

/** The same for work that deploys run: without a terminal, it prints a line for each tenth. */
export function withLoggedProgress<T>(
  label: string,
  work: (onProgress: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  if (process.stderr.isTTY) return withProgress(label, work);
  let printed = 0;
  return work((done, total) => {
    const tenths = Math.floor((10 * done) / total);
    if (tenths > printed) console.error(`${label}: ${10 * tenths}%`);
    printed = tenths;
  });
}
