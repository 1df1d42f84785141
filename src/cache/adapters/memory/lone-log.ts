import {
  type ChangeLog,
  type LogRecord,
  RETAINED_RECORDS,
  type SqlTransaction,
} from '../../ports.ts';
import { runnerOf } from '../sql/caller.ts';
import { MemoryLog } from './log.ts';

/** The log of `CacheClient.memory`. It takes the calls of code that was written for a SQL log. */
export class LoneLog extends MemoryLog implements ChangeLog {
  readonly proof: ChangeLog['proof'] = { sql: 'SELECT 1', positionIn: () => this.position };

  constructor() {
    // Its one member sends no heartbeats, so its row must never expire.
    super({ monotonicMs: () => 0 });
  }

  override append(names: readonly string[]): Promise<LogRecord> {
    if (this.records.length > 2 * RETAINED_RECORDS) void this.prune();
    return super.append(names);
  }

  async commit(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord> {
    await runnerOf(transaction)('COMMIT');
    return this.append(names);
  }
}
