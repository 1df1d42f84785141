import {
  bytesOf,
  type ChangeLog,
  type Clock,
  fitPage,
  LEASE_MS,
  type LogPage,
  type LogRecord,
  MEMBER_TTL_MS,
  type Member,
  PAGE_RECORDS,
  type Position,
  RETAINED_RECORDS,
  type Roster,
} from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';

/** The change log in this process's memory. Instances share it by sharing the object. */
export class MemoryLog implements ChangeLog {
  readonly inSource = false;

  protected position: Position = { logId: randomId(), seq: 0, nonce: '' };
  protected records: LogRecord[] = [];
  readonly #clock: Pick<Clock, 'monotonicMs'>;
  readonly #members = new Map<string, Member & { expiresAt: number }>();
  #wipedAt = Number.NEGATIVE_INFINITY;

  constructor(clock: Pick<Clock, 'monotonicMs'>) {
    this.#clock = clock;
  }

  async read(afterSeq: number): Promise<LogPage> {
    const start = this.records.findLastIndex(({ seq }) => seq <= afterSeq) + 1;
    const next = this.records.slice(start, start + PAGE_RECORDS);
    return { head: this.position, records: fitPage(next, ({ names }) => bytesOf(names)) };
  }

  async append(names: readonly string[]): Promise<LogRecord> {
    const { logId, seq, nonce: previousNonce } = this.position;
    this.position = { logId, seq: seq + 1, nonce: randomId() };
    const record = { ...this.position, previousNonce, names };
    this.records.push(record);
    return record;
  }

  async rotateLogId(logId: string): Promise<void> {
    if (logId !== this.position.logId) return;
    this.position = { ...this.position, logId: randomId() };
    this.records = [];
  }

  async renew(member: Member): Promise<void> {
    const expiresAt = this.#clock.monotonicMs() + MEMBER_TTL_MS;
    this.#members.set(member.id, { ...member, expiresAt });
  }

  async leave(memberId: string): Promise<void> {
    this.#members.delete(memberId);
  }

  async roster(): Promise<Roster> {
    const now = this.#clock.monotonicMs();
    const members = [...this.#members.values()]
      .map(({ expiresAt, ...member }) => ({ ...member, expiresInMs: expiresAt - now }))
      .filter(({ expiresInMs }) => expiresInMs > 0);
    return { members, complete: now - this.#wipedAt > LEASE_MS };
  }

  async prune(): Promise<void> {
    this.records = this.records.slice(-RETAINED_RECORDS);
  }

  async countRecords(): Promise<number> {
    return this.records.length;
  }

  /** Loses everything, as Redis does when it restarts. */
  wipe(): void {
    this.position = { logId: randomId(), seq: 0, nonce: '' };
    this.records = [];
    this.#members.clear();
    this.#wipedAt = this.#clock.monotonicMs();
  }
}
