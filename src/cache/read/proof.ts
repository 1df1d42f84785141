/**
 * A replica, or a primary that has been replaced, answers a SELECT like any other server. So a
 * proven load reads the log's position before its rows, and its stamp is no higher than that.
 */
import type { Proof } from '../api/types.ts';
import type { ChangeLog, Stamp } from '../ports.ts';
import { covers, NOWHERE } from '../protocol/validity.ts';

/** The proof of one call of `load`. */
export class LoadProof implements Proof {
  readonly sql: string;
  /** Undefined until `accepts` is called. Then its last answer. */
  accepted: boolean | undefined;
  /** What the accepted rows reflect. `NOWHERE` if that is another history than ours. */
  stamp: Stamp;

  readonly #positionIn: (rows: unknown) => Stamp | undefined;
  readonly #needs: readonly Stamp[];

  /** `cursor` was noted before the load. The server must cover each of `needs`. */
  constructor(log: NonNullable<ChangeLog['proof']>, cursor: Stamp, needs: readonly Stamp[]) {
    this.sql = log.sql;
    this.stamp = cursor;
    this.#positionIn = log.positionIn;
    this.#needs = needs;
  }

  accepts(rows: unknown): boolean {
    const position = this.#positionIn(rows) ?? NOWHERE;
    this.accepted = this.#needs.every((need) => covers(position, need));
    if (this.accepted && !covers(position, this.stamp)) {
      this.stamp = position.logId === this.stamp.logId ? position : NOWHERE;
    }
    return this.accepted;
  }
}
