/** Runs a bounded number of jobs at once. The others wait in order, but not for long. */
import pLimit, { type LimitFunction } from 'p-limit';
import { DatabaseError, type DatabaseErrorCode } from './error.ts';

export interface QueueLimits {
  /** How many callers may wait. More get `BUSY`. */
  readonly queueLength: number;
  readonly queueMs: number;
  /** What a caller gets after `queueMs`. */
  readonly queueTimeoutCode: DatabaseErrorCode;
}

export class BoundedQueue {
  /** Its `concurrency` may be changed at any time. */
  readonly slots: LimitFunction;
  readonly #waitsFor: string;
  readonly #limits: QueueLimits;

  /** `waitsFor` is for error messages, as in "a connection". */
  constructor(waitsFor: string, concurrency: number, limits: QueueLimits) {
    this.slots = pLimit(concurrency);
    this.#waitsFor = waitsFor;
    this.#limits = limits;
  }

  /** A caller that queues again passes the time at which it first did. */
  run<T>(job: () => Promise<T>, queuedAt = performance.now()): Promise<T> {
    const { queueLength, queueMs, queueTimeoutCode } = this.#limits;
    return new Promise((resolve, reject) => {
      if (this.slots.pendingCount >= queueLength) {
        throw new DatabaseError('BUSY', `Too many statements are waiting for ${this.#waitsFor}.`);
      }
      let abandoned = false;
      const abandon = (): void => {
        abandoned = true;
        reject(new DatabaseError(queueTimeoutCode, `Waited ${queueMs} ms for ${this.#waitsFor}.`));
      };
      const leftMs = queuedAt + queueMs - performance.now();
      if (leftMs <= 0) return abandon();
      const timer = setTimeout(abandon, leftMs);
      void this.slots(async () => {
        clearTimeout(timer);
        if (!abandoned) await job().then(resolve, reject);
      });
    });
  }
}
