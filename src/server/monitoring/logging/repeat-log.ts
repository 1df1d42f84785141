import type { Logger } from './logger.ts';

const QUIET_MS = 60_000;

/** Repeats are counted by `message`, so it must come from a fixed set. */
export type RepeatLog = (fields: object, message: string) => void;

/**
 * For failures that may repeat thousands of times. Each message is logged at most once a minute,
 * and says in `repeats` how many were left out before it.
 */
export function createRepeatLog(logger: Logger, level: 'warn' | 'error' = 'warn'): RepeatLog {
  const lastLogged = new Map<string, { atMs: number; repeats: number }>();
  return (fields, message) => {
    const atMs = performance.now();
    const last = lastLogged.get(message);
    if (last && atMs - last.atMs < QUIET_MS) {
      last.repeats++;
      return;
    }
    lastLogged.set(message, { atMs, repeats: 0 });
    logger[level]({ ...fields, repeats: last?.repeats || undefined }, message);
  };
}
