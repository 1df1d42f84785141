/**
 * A replica, or a primary that has been replaced, answers a SELECT like any other server. So a
 * proven load reads the log's position before its rows, and its stamp is no higher than that.
 */
import { invalid } from '../api/check.ts';
import type { LoadContext, Proof } from '../api/types.ts';
import type { Clock, Stamp } from '../ports.ts';
import type { Protocol } from '../protocol/protocol.ts';
import { covers, NOWHERE } from '../protocol/validity.ts';
import { Scope } from './scope.ts';

/** What one call of `load` is given. Make it before the call: its stamp is the cursor at that time. */
export class LoadScope extends Scope implements LoadContext {
  /** Undefined until `proof.accepts` is called. Then its last answer. */
  accepted: boolean | undefined;
  /** What the accepted rows reflect. `NOWHERE` if that is another history than ours. */
  provenStamp: Stamp = this.stamp;

  readonly #needs: readonly Stamp[];

  /** The server must cover each of `needs`. */
  constructor(clock: Clock, protocol: Protocol, needs: readonly Stamp[]) {
    super(clock, protocol);
    this.#needs = needs;
  }

  get proof(): Proof {
    const { proof } = this.protocol.log;
    if (!proof) throw invalid('A proof needs a SQL log. Pass log to connect.');
    return { sql: proof.sql, accepts: (rows) => this.accepts(proof.positionIn(rows) ?? NOWHERE) };
  }

  accepts(position: Stamp): boolean {
    this.accepted = this.#needs.every((need) => covers(position, need));
    if (this.accepted && !covers(position, this.provenStamp)) {
      this.provenStamp = position.logId === this.provenStamp.logId ? position : NOWHERE;
    }
    return this.accepted;
  }
}
