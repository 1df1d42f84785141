import { constants } from 'node:os';

// One Ctrl-C arrives twice under `npm start`: from the terminal, and passed on by npm.
const echoMs = 1_000;

/** Aborts on the first SIGINT, SIGTERM or SIGHUP. A later one ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > echoMs) process.exit(128 + constants.signals[name]);
      controller.abort(new Error(`Stopped by ${name}.`));
    });
  }
  return controller.signal;
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
}
