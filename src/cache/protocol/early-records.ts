import type { Clock, LogRecord } from '../ports.ts';

/** How long a record waits for those before it. Reading them from the log costs a statement. */
const WAIT_MS = 10;

/**
 * Writers commit in order, but their announcements overtake each other. So a record that comes
 * early is held here for a moment, in which those before it usually come.
 */
export class EarlyRecords {
  readonly #clock: Clock;
  readonly #bySeq = new Map<number, { readonly record: LogRecord; release(): void }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Resolves once the record has been taken, or its time is up. */
  hold(record: LogRecord): Promise<void> {
    this.take(record.seq);
    return new Promise((resolve) => {
      const cancel = this.#clock.after(WAIT_MS, () => this.take(record.seq));
      const release = (): void => {
        cancel();
        resolve();
      };
      this.#bySeq.set(record.seq, { record, release });
    });
  }

  take(seq: number): LogRecord | undefined {
    const held = this.#bySeq.get(seq);
    this.#bySeq.delete(seq);
    held?.release();
    return held?.record;
  }
}
