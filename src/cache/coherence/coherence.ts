import type { Background } from '../background.ts';
import { type Clock, repeat, sleep } from '../clock.ts';
import type { Events } from '../events.ts';
import type { ClientStats } from '../observe.ts';
import { Barrier } from './barrier.ts';
import type { Bus } from './bus.ts';
import { type ChangeLog, LEASE_MS, type Member, type Position } from './change-log.ts';
import { Follower, type FollowerListener } from './follower.ts';
import type { LastChanged } from './last-changed.ts';
import { Lease } from './lease.ts';
import { LogCheck } from './log-check.ts';

const PRUNE_EVERY_MS = 10_000;

/** How far a read can trust the cache: fully, only with a warning, or not at all. */
export type Standing = 'sure' | 'stale' | 'uncached';

export interface CoherenceParts {
  readonly clock: Clock;
  readonly log: ChangeLog;
  readonly bus: Bus;
  readonly lastChanged: LastChanged;
  readonly events: Events;
  readonly background: Background;
  readonly identity: Omit<Member, 'cursor'>;
}

/** One instance's part in the protocol: its follower, lease and barrier, wired together. */
export class Coherence {
  readonly follower: Follower;
  readonly lease: Lease;
  readonly logCheck: LogCheck;
  readonly barrier: Barrier;

  readonly #parts: CoherenceParts;
  #stopPruning: (() => void) | undefined;

  constructor(parts: CoherenceParts, listener: FollowerListener) {
    const { clock, log, events } = parts;
    const follower = new Follower(log, parts.lastChanged, listener);
    const logCheck = new LogCheck({ clock, follower, events });
    this.#parts = parts;
    this.follower = follower;
    this.logCheck = logCheck;
    this.barrier = new Barrier(parts);
    this.lease = new Lease({ clock, log, follower }, parts.identity, {
      caughtUp: (startedAt) => logCheck.caughtUp(startedAt),
      failed: () => logCheck.probe(),
      changed(sure) {
        events.emit.lease?.({ sure });
        if (!sure) logCheck.probe();
      },
    });
  }

  async start(asMember: boolean): Promise<void> {
    const { clock, log, bus, background } = this.#parts;
    // Replay and subscribe before joining: from the moment that we have a row, writers wait for us.
    await this.follower.catchUp().catch((error: unknown) => {
      if (log.inSource) throw error;
    });
    await bus.listen({
      confirmed: (memberId, cursor) => this.barrier.confirmed(memberId, cursor),
      announced: (writerId, position) => {
        if (asMember) void this.#follow(position, () => bus.confirm(writerId, position));
      },
    });
    if (!asMember) return;
    await this.lease.join();
    this.#stopPruning = repeat(clock, PRUNE_EVERY_MS, async () => {
      if (!this.logCheck.outage) await background.run('prune the log', log.prune());
    });
  }

  /** Applies a write of our own, and tells the others. It may be acknowledged once `passed`. */
  publish(
    position: Position,
    wait: boolean,
  ): { applied: Promise<boolean>; passed?: Promise<void> } {
    const { bus, identity } = this.#parts;
    bus.announce(position);
    const passed = wait ? this.barrier.wait(position) : undefined;
    const applied = this.#follow(position, () => this.barrier.confirmed(identity.id, position));
    return { applied, passed };
  }

  /** Set while the log, and so the database that it shares with the loaders, cannot be read. */
  sourceOutage(): Error | undefined {
    return this.#parts.log.inSource ? this.logCheck.outage : undefined;
  }

  /**
   * What a read may do that finds the instance unsure. With the log out of reach, one that would
   * go on anyway does not wait to find that out again.
   */
  standingNow(allowStale: boolean): Standing | undefined {
    const { inSource } = this.#parts.log;
    if (!this.logCheck.outage || (inSource && !allowStale)) return undefined;
    this.logCheck.probe();
    return inSource ? 'stale' : 'uncached';
  }

  async standing(allowStale: boolean): Promise<Standing> {
    const outage = await this.logCheck.vouch();
    if (!outage) return 'sure';
    if (!this.#parts.log.inSource) return 'uncached';
    if (allowStale) return 'stale';
    throw outage;
  }

  async requireLog(): Promise<void> {
    const outage = await this.logCheck.vouch();
    if (outage) throw outage;
  }

  /** Voids everything that is cached anywhere. */
  async reset(): Promise<void> {
    const { clock, log } = this.#parts;
    await log.redraw((await log.head()).logId);
    await sleep(clock, LEASE_MS + 1);
  }

  stats(): ClientStats['log'] {
    const { clock } = this.#parts;
    return {
      logId: this.follower.cursor.logId,
      cursor: this.follower.cursor.seq,
      sure: this.lease.isSure(clock.wallMs()),
      reachable: !this.logCheck.outage,
      lagMs: clock.monotonicMs() - this.logCheck.caughtUpAt,
      lapsedLeases: this.lease.lapses,
      barriers: this.barrier.passed,
      barrierTimeouts: this.barrier.timeouts,
    };
  }

  async stop(): Promise<void> {
    this.#stopPruning?.();
    await this.lease.leave();
  }

  /** If the log cannot be read there is no confirmation, and the writer waits out our lease. */
  async #follow(position: Position, confirm: () => void): Promise<boolean> {
    await this.follower.follow(position).catch(() => this.logCheck.probe());
    const applied = this.follower.hasApplied(position);
    if (applied) confirm();
    return applied;
  }
}
