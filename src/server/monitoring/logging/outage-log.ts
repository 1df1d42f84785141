import type { Logger } from './logger.ts';

/** Logs one line when an outage begins and one when it ends, however often it is reported. */
export function outageLog(
  logger: Logger,
  began: string,
  ended: string,
): (down: boolean, err?: unknown) => void {
  let sinceMs: number | undefined;
  return (down, err) => {
    if (down && sinceMs === undefined) {
      sinceMs = performance.now();
      logger.warn({ err }, began);
    } else if (!down && sinceMs !== undefined) {
      logger.info({ outageMs: Math.round(performance.now() - sinceMs) }, ended);
      sinceMs = undefined;
    }
  };
}
