/** What only a SQL log has: an inbox, a replica, and a primary that can be replaced. */
import { CacheCommitUnknownError, type Schemas } from '../../src/cache/index.ts';
import {
  type ChangeLog,
  LEASE_MS,
  type LogPage,
  type LogRecord,
  type Position,
  type Stamp,
} from '../../src/cache/ports.ts';
import type { History } from './history.ts';
import { type Network, Unreachable } from './network.ts';
import { IDS } from './schedule.ts';
import { FaultyLog, logFor } from './servers.ts';
import type { Process, Timeline } from './timeline.ts';

/** What a server would answer a load. */
export interface Snapshot {
  readonly position: Position;
  readonly rows: ReadonlyMap<number, number | null>;
}

/** The simulation's SQL transaction: what it does to the rows, given the record that it got. */
export type Transaction = (record: LogRecord) => void;

export const TABLES: Schemas = new Map([
  [
    'items',
    { columns: { id: { kind: 'number', index: 'unique' } }, cascades: [], isWatched: true },
  ],
]);

interface InboxRow {
  /** Undefined if it cannot be read. */
  readonly names: string[] | undefined;
}

export class Mysql extends FaultyLog {
  replica: Snapshot;

  readonly #history: History;
  #inbox: InboxRow[] = [];
  /** By the nonce of the record that took them. */
  #drained = new Map<string, InboxRow[]>();
  /** For each process, the demoted primary that its address and its pool still lead to. */
  #leftBehind = new Map<Process, { server: Snapshot; addressMovesAt: number }>();
  #isUnaware = false;
  #isForeign = false;
  #adoptedAt = Number.NEGATIVE_INFINITY;

  constructor(timeline: Timeline, history: History) {
    super(timeline, 'mysql');
    this.#history = history;
    this.replica = this.snapshot();
  }

  snapshot(): Snapshot {
    const rows = new Map(IDS.map((id) => [id, this.#history.current(id)]));
    return { position: this.position, rows };
  }

  /** What a trigger leaves when its transaction commits. */
  noteInInbox(names: InboxRow['names']) {
    this.#inbox.push({ names });
  }

  /** The old primary stays up, and commits nothing. The new one may lack the members' latest rows. */
  async switchOver(addressesMoveAt: Map<Process, number>, old: Snapshot, unaware: boolean) {
    this.#isUnaware = unaware;
    for (const [process, addressMovesAt] of addressesMoveAt) {
      this.#leftBehind.set(process, { server: old, addressMovesAt });
    }
    this.#isForeign = true;
    for (const { id } of (await super.roster()).members) await this.leave(id);
  }

  /** An open connection stays with a demoted primary for ever. */
  throughPool(process: Process) {
    return this.#leftBehind.get(process)?.server ?? this.snapshot();
  }

  throughAddress(process: Process) {
    return this.#demotedFor(process) ?? this.snapshot();
  }

  override async read(afterSeq: number): Promise<LogPage> {
    if (this.#isForeign) {
      this.#isForeign = false;
      this.#adoptedAt = this.timeline.now;
      void this.reset();
    }
    const waiting = this.#inbox.length > 0;
    return {
      ...(await super.read(afterSeq)),
      tables: TABLES,
      ...(waiting && { inboxWaiting: true }),
    };
  }

  override async roster() {
    const moved = this.#isForeign || this.timeline.now - this.#adoptedAt <= LEASE_MS;
    const inbox = { head: this.position, waiting: this.#inbox.length > 0 };
    return { ...(await super.roster()), complete: !moved, inbox };
  }

  override loseLast() {
    const lost = super.loseLast();
    this.#inbox.push(...(this.#drained.get(lost?.nonce ?? '') ?? []));
    return lost;
  }

  /** The log as one process sees it. */
  connect(process: Process, network: Network): ChangeLog {
    const send = <T>(call: () => T | Promise<T>) => network.call(process, 'mysql', 1_500, call);
    const write = <T>(call: () => Promise<T>) =>
      send<T | Error>(() =>
        this.#demotedFor(process) ? new Unreachable('read-only') : call(),
      ).then((result) => (result instanceof Error ? Promise.reject(result) : result));
    return logFor(process, network, this, {
      inSource: true,
      proof: { sql: '', positionIn: (rows) => rows as Stamp },
      read: (afterSeq) =>
        send<LogPage>(() => {
          const head = this.#demotedFor(process)?.position;
          if (!head) return this.read(afterSeq);
          return { head, records: [], ...(!this.#isUnaware && { readOnly: true }) };
        }),
      roster: () =>
        send(() => (this.#demotedFor(process) ? { members: [], complete: false } : this.roster())),
      renew: (member) => write(() => this.renew(member)),
      append: (names) => write(() => this.append(names)),
      rotateLogId: (logId) => write(() => this.rotateLogId(logId)),
      commit: (transaction, names) =>
        write(async () => {
          const record = await this.append(names);
          (transaction as unknown as Transaction)(record);
          return record;
        }).catch((cause) => Promise.reject(new CacheCommitUnknownError({ cause }))),
      drain: async (logId) => {
        const rows = await send(() => [...this.#inbox]);
        if (rows.length > 0) await write(() => this.#move(logId, rows));
      },
    });
  }

  async #move(logId: string, rows: InboxRow[]) {
    if (logId !== this.position.logId) return;
    this.#inbox = this.#inbox.filter((row) => !rows.includes(row));
    const names = rows.every((row) => row.names)
      ? rows.flatMap((row) => row.names ?? [])
      : undefined;
    if (!names) this.position = { ...this.position, seq: this.position.seq + 1 };
    this.#drained.set((await this.append(names ?? [])).nonce, rows);
  }

  #demotedFor(process: Process) {
    const { server, addressMovesAt = 0 } = this.#leftBehind.get(process) ?? {};
    return this.timeline.now < addressMovesAt ? server : undefined;
  }
}
