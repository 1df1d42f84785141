import type { Events } from '../observe/events.ts';
import type { ClientStats } from '../observe/stats.ts';
import { untraced } from '../observe/tracing.ts';
import {
  type Bus,
  bytesOf,
  type ChangeLog,
  type Clock,
  type Identity,
  LEASE_MS,
  type LogRecord,
  type Position,
  RECORD_BYTES,
  type Roster,
  type SharedStore,
  type Stamp,
} from '../ports.ts';
import { Tables } from '../rows/tables.ts';
import type { Background } from '../runtime/background.ts';
import { repeat, sleep } from '../runtime/timers.ts';
import { Barrier } from './barrier.ts';
import { Follower, type FollowerListener, ReadOnlyLogError } from './follower.ts';
import { Lease } from './lease.ts';
import { LogCheck } from './log-check.ts';
import { RestoreCheckedStore } from './restore-check.ts';
import { SetUpCheck } from './set-up-check.ts';
import { covers, NOWHERE, Validity } from './validity.ts';

const PRUNE_EVERY_MS = 10_000;
const RESTORE_CHECK_EVERY_MS = 500;

/**
 * How far a read can trust the cache. `fresh`: every acknowledged write is applied here. `stale`:
 * that is unknown, and the answer says so. `uncached`: that is unknown, so it goes to the source.
 */
export type ReadMode = 'fresh' | 'stale' | 'uncached';

export interface ProtocolOptions {
  readonly clock: Clock;
  readonly log: ChangeLog;
  readonly bus: Bus;
  readonly store: SharedStore;
  readonly events: Events;
  readonly identity: Identity;
  /** How many names `Validity` has room for. */
  readonly nameSlots: number;
  /** No other instance has this log, so there is nobody to wait for. */
  readonly alone?: boolean;
}

/**
 * One instance's part in the protocol. It trusts its cursor only while it holds a lease, and it
 * acknowledges a write only once every lease holder has applied it, or those leases have run out.
 */
export class Protocol {
  readonly validity: Validity;
  readonly tables: Tables;
  readonly follower: Follower;
  readonly lease: Lease;
  readonly barrier: Barrier;
  readonly log: ChangeLog;
  /** The one to use, since it hides the entries of a history that the log has lost. */
  readonly store: SharedStore;

  readonly #options: ProtocolOptions;
  readonly #background: Background;
  readonly #logCheck: LogCheck;
  readonly #setUpCheck: SetUpCheck;
  readonly #restoreCheck: RestoreCheckedStore | undefined;
  /** The highest position that we have asked the members to confirm. */
  #announced: Stamp = NOWHERE;
  #stopRepeats: (() => void)[] = [];

  constructor(options: ProtocolOptions, background: Background, listener: FollowerListener) {
    const { clock, log, store, events, identity } = options;
    this.#options = options;
    this.#background = background;
    this.validity = new Validity(options.nameSlots);
    this.tables = new Tables(this.validity);
    this.log = log;
    this.#setUpCheck = new SetUpCheck(clock, events);
    this.follower = new Follower(clock, log, this.validity, this.tables, {
      ...listener,
      logIdChanged: (logId, from) => {
        if (log.inSource) this.#setUpCheck.logIdChanged(from);
        listener.logIdChanged(logId, from);
      },
    });
    // A log that is not in the source loses its `logId` along with its records.
    if (log.inSource) this.#restoreCheck = new RestoreCheckedStore(clock, store, this.follower);
    this.store = this.#restoreCheck ?? store;
    this.barrier = new Barrier(clock, log, events);
    this.#logCheck = new LogCheck(clock, this.follower, events, () => this.lease.requireCommits());
    this.lease = new Lease(clock, log, this.follower, identity, this.#logCheck, events);
  }

  async start(asMember: boolean): Promise<void> {
    const { clock, log, bus, alone } = this.#options;
    if (alone) return this.lease.joinForever();
    // Replay and subscribe before joining: from the moment that we have a row, writers wait for us.
    await this.follower.catchUp().catch((error: unknown) => {
      if (log.inSource && !(error instanceof ReadOnlyLogError)) throw error;
    });
    await bus.listen({
      confirmed: (memberId, cursor) => this.barrier.confirmed(memberId, cursor),
      announced: (writerId, position) => {
        if (asMember) void untraced(() => this.#heard(writerId, position));
      },
    });
    await this.#restoreCheck?.check();
    if (!asMember) return;
    await untraced(() => this.lease.join());
    // If another deployment shares our prefix, this is how both find out.
    if (log.inSource && this.validity.cursor !== NOWHERE) bus.announce(this.validity.cursor);
    this.#stopRepeats = [
      repeat(clock, RESTORE_CHECK_EVERY_MS, async () => this.#restoreCheck?.check()),
      repeat(clock, PRUNE_EVERY_MS, async () => {
        if (!this.#logCheck.outage) await this.#background.run('prune the log', log.prune());
      }),
    ];
  }

  /** Applies a write of our own, and tells the others. It may be acknowledged once `passed`. */
  publish(
    position: Position | LogRecord,
    wait: boolean,
  ): { applied: Promise<boolean>; passed?: Promise<void> } {
    const { bus, identity } = this.#options;
    const { logId, seq, nonce } = position;
    const isLarge = 'names' in position && bytesOf(position.names) > RECORD_BYTES;
    bus.announce(isLarge ? { logId, seq, nonce } : position);
    if (!covers(this.#announced, position)) this.#announced = position;
    // Any other position comes from `latest`, which has drained the inbox.
    const extend =
      'names' in position ? (roster: Roster) => this.#pastInbox(position, roster) : undefined;
    const passed = wait ? this.barrier.wait(position, extend) : undefined;
    const applied = this.#follow(position, (cursor) => this.barrier.confirmed(identity.id, cursor));
    return { applied, passed };
  }

  /** Set while the log cannot be read, if loaders read the same database. */
  sourceOutage(): Error | undefined {
    return this.log.inSource && !this.#logCheck.readOnly ? this.#logCheck.outage : undefined;
  }

  /**
   * Undefined if it takes a read of the log to tell. During an outage, a read that can go on
   * without the log does not wait for it to fail again.
   */
  readModeNow(wallMs: number, allowStale: boolean): ReadMode | undefined {
    if (this.lease.isHeld(wallMs)) return 'fresh';
    this.#background.throwIfClosed();
    const mode = this.#logCheck.outage && this.#modeWithoutLog(allowStale);
    if (mode) this.#logCheck.probe();
    return mode;
  }

  /** Without a lease, catches up with the log before trusting any entry. */
  async readMode(allowStale: boolean): Promise<ReadMode> {
    const known = this.readModeNow(this.#options.clock.wallMs(), allowStale);
    if (known) return known;
    const outage = await this.#logCheck.check();
    const mode = outage ? this.#modeWithoutLog(allowStale) : 'fresh';
    if (!mode) throw outage;
    return mode;
  }

  /** For a rebuild, which answers nobody, and so need not wait to find out. */
  backgroundMode(): ReadMode {
    return this.#logCheck.readOnly ? 'stale' : 'fresh';
  }

  /** Rejects unless a read that begins now is `fresh`. */
  async requireFresh(): Promise<void> {
    this.#background.throwIfClosed();
    if (!this.lease.isHeld(this.#options.clock.wallMs())) await this.requireCaughtUp();
  }

  async requireCaughtUp(): Promise<void> {
    const outage = await this.#logCheck.check();
    if (outage) throw outage;
  }

  /** A position that covers all that anybody had committed before the call. */
  async latest(): Promise<Position> {
    await this.follower.catchUp();
    await this.lease.requireCommits();
    return this.validity.cursor;
  }

  /** The log's last position, whatever our cursor is. */
  async head(): Promise<Position> {
    return (await this.#options.log.read(Number.MAX_SAFE_INTEGER, 'reader')).head;
  }

  /** Invalidates everything that is cached anywhere. */
  async reset(): Promise<void> {
    const { clock, log, alone } = this.#options;
    await log.rotateLogId((await this.head()).logId);
    await (alone ? this.follower.catchUp() : sleep(clock, LEASE_MS + 1));
  }

  stats(): ClientStats['log'] {
    const { clock } = this.#options;
    return {
      logId: this.validity.cursor.logId,
      cursor: this.validity.cursor.seq,
      sure: this.lease.isHeld(clock.wallMs()),
      reachable: !this.#logCheck.outage,
      readOnly: this.#logCheck.readOnly,
      lagMs: clock.monotonicMs() - this.#logCheck.caughtUpAt,
      lapsedLeases: this.lease.lapses,
      barriers: this.barrier.passed,
      barrierTimeouts: this.barrier.timeouts,
    };
  }

  async stop(): Promise<void> {
    for (const stop of this.#stopRepeats) stop();
    await Promise.all([this.lease.leave(), this.#restoreCheck?.check()]);
  }

  /** A source that shares the log's database is down with it, unless that is only read-only. */
  #modeWithoutLog(allowStale: boolean): ReadMode | undefined {
    if (!this.#options.log.inSource) return 'uncached';
    if (allowStale) return 'stale';
    return this.#logCheck.readOnly ? 'uncached' : undefined;
  }

  /**
   * A write names only what it changed. But it may have found its value already there, set in SQL
   * whose change is still in the inbox, or was drained just after our record. So it waits for those.
   */
  async #pastInbox(record: Stamp, { inbox }: Roster): Promise<Stamp> {
    if (!inbox) return record;
    const last = inbox.waiting ? await this.latest() : inbox.head;
    if (!covers(last, record)) throw new Error('The log has been replaced since the write.');
    if (!covers(this.#announced, last)) this.publish(last, false);
    return last;
  }

  async #heard(writerId: string, position: Position): Promise<void> {
    const { bus, log } = this.#options;
    if (log.inSource && position.logId !== this.validity.cursor.logId && position.logId !== '') {
      const failed = await this.#logCheck.check();
      const { cursor } = this.validity;
      if (failed) return;
      if (position.logId !== cursor.logId) {
        // The reply lets the other deployment warn too.
        if (this.#setUpCheck.heardOtherLog(position.logId)) bus.announce(cursor);
        return;
      }
    }
    await this.#follow(position, (cursor) => bus.confirm(writerId, cursor));
  }

  /** If the log cannot be read there is no confirmation, and the writer waits out our lease. */
  async #follow(position: Position, confirm: (cursor: Stamp) => void): Promise<boolean> {
    await this.follower.follow(position).catch(() => this.#logCheck.probe());
    const applied = this.follower.hasApplied(position);
    if (applied) confirm(this.validity.cursor);
    return applied;
  }
}
