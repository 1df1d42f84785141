/** In-memory stand-ins for the log, Redis's keys and pub/sub. Only the simulation has such. */
import type { Bus, BusListener } from '../../src/cache/coherence/bus.ts';
import {
  type ChangeLog,
  LEASE_MS,
  type LogRecord,
  MEMBER_TTL_MS,
  type Member,
  type Position,
} from '../../src/cache/coherence/change-log.ts';
import { CacheCommitUnknownError } from '../../src/cache/index.ts';
import type { LockOwner, SharedTier } from '../../src/cache/tiers/shared-tier.ts';
import type { Network, Server } from './network.ts';
import type { Process, Timeline } from './timeline.ts';

/** Small, so that catching up takes several pages. */
const PAGE = 3;

export class LogState {
  head: Position = { logId: 'log0', seq: 0, nonce: 'n0' };
  records: LogRecord[] = [];
  members = new Map<string, Member & { expiresAt: number }>();
  drawnAt = Number.NEGATIVE_INFINITY;
  #ids = 0;
  readonly timeline: Timeline;
  readonly server: Server;

  constructor(timeline: Timeline, server: Server) {
    this.timeline = timeline;
    this.server = server;
  }

  append(names: readonly string[]) {
    const { logId, seq, nonce } = this.head;
    this.head = { logId, seq: seq + 1, nonce: `n${++this.#ids}` };
    const record = { ...this.head, previousNonce: nonce, names };
    this.records.push(record);
    return record;
  }

  redraw() {
    const seq = this.server === 'redis' ? 0 : this.head.seq;
    this.head = { ...this.head, seq, logId: `log${++this.#ids}` };
    this.records = [];
    this.drawnAt = this.timeline.now;
  }

  /** Goes back to before the last record, which it returns. */
  loseLast() {
    const lost = this.records.pop();
    if (lost) this.head = { logId: lost.logId, seq: lost.seq - 1, nonce: lost.previousNonce };
    return lost;
  }
}

/** The simulation's SQL transaction: what it does to the rows, given the record that it got. */
export type Transaction = (record: LogRecord) => void;

export function logFor(process: Process, network: Network, state: LogState): ChangeLog {
  const { server, timeline } = state;
  const call = <T>(handle: () => T) => network.call(process, server, 1_500, handle);
  return {
    inSource: server === 'mysql',
    open() {},
    close() {},
    read: (afterSeq) =>
      call(() => ({
        head: state.head,
        records: state.records.filter(({ seq }) => seq > afterSeq).slice(0, PAGE),
      })),
    head: () => call(() => state.head),
    append: (names) => call(() => state.append(names)),
    commit: (transaction, names) =>
      call(() => {
        const record = state.append(names);
        (transaction as unknown as Transaction)(record);
        return record;
      }).catch((cause) => Promise.reject(new CacheCommitUnknownError({ cause }))),
    redraw: (logId) => call(() => void (state.head.logId === logId && state.redraw())),
    renew: (member) =>
      call(
        () =>
          void state.members.set(member.id, { ...member, expiresAt: timeline.now + MEMBER_TTL_MS }),
      ),
    leave: (id) => call(() => void state.members.delete(id)),
    roster: () =>
      call(() => ({
        complete: server === 'mysql' || timeline.now - state.drawnAt > LEASE_MS,
        members: [...state.members.values()]
          .map((member) => ({ ...member, expiresInMs: member.expiresAt - timeline.now }))
          .filter(({ expiresInMs }) => expiresInMs > 0),
      })),
    // The schedule prunes, far more eagerly than an instance would.
    prune: async () => {},
    countRecords: () => call(() => state.records.length),
  };
}

export class RedisState {
  entries = new Map<string, string>();
  locks = new Map<string, LockOwner & { renewedAt: number }>();
  listeners = new Map<string, { process: Process; listener: BusListener }>();
}

const REDIS_EPOCH_MS = 2e12;

export function sharedTierFor(
  process: Process,
  network: Network,
  state: RedisState,
  timeline: Timeline,
): SharedTier {
  const call = <T>(handle: () => T) =>
    network.call(process, 'redis', 200, handle).catch(() => undefined);
  const owns = (key: string, owner?: LockOwner) =>
    owner && state.locks.get(key)?.token === owner.token;
  const isAtLeast = (key: string, { logId, seq }: { logId: string; seq: number }) => {
    const stored = JSON.parse(state.entries.get(key) ?? '{}');
    return stored.logId === logId && stored.seq >= seq;
  };
  const lock = (key: string, owner: LockOwner) =>
    state.locks.set(key, { ...owner, renewedAt: timeline.now });

  return {
    get clockOffsetMs() {
      return Math.round(REDIS_EPOCH_MS + timeline.now - process.wallMs());
    },
    key: (cache, _version, text) => `${cache}:${text}`,
    read: (keys) => call(() => keys.map((key) => state.entries.get(key) ?? null)),
    claim: (wanted, owner) =>
      call(() =>
        wanted.map(({ key, need }) => {
          const holder = state.locks.get(key);
          const locked =
            holder?.stamp.logId !== owner.stamp.logId ||
            holder.stamp.seq < need ||
            timeline.now - holder.renewedAt > MEMBER_TTL_MS;
          if (locked) lock(key, owner);
          return { locked, text: state.entries.get(key) ?? null };
        }),
      ),
    renew: (keys, owner) => call(() => keys.map((key) => owns(key, owner) && lock(key, owner))),
    release: (keys, owner) =>
      call(() => keys.map((key) => owns(key, owner) && state.locks.delete(key))),
    store: async (entries, owner) =>
      entries.length > 0 &&
      call(() => {
        for (const { key, text } of entries) {
          if (owns(key, owner)) state.locks.delete(key);
          const { logId, seq } = JSON.parse(text);
          if (!isAtLeast(key, { logId, seq: seq + 1 })) state.entries.set(key, text);
        }
      }),
    drop: (keys, stamp) =>
      call(() =>
        keys.map((key) => {
          if (isAtLeast(key, stamp)) return '';
          const { mode = '' } = JSON.parse(state.entries.get(key) ?? '{}');
          state.entries.delete(key);
          return mode;
        }),
      ),
  };
}

export function busFor(process: Process, network: Network, state: RedisState, id: string): Bus {
  const send = (isFor: (other: string) => boolean, hear: (listener: BusListener) => void) =>
    network.toServer(process, 'redis', () => {
      for (const [other, to] of state.listeners) {
        if (isFor(other)) network.toProcess(to.process, 'redis', () => hear(to.listener));
      }
    });
  return {
    listen: async (listener) => void state.listeners.set(id, { process, listener }),
    announce: (position) =>
      send(
        (other) => other !== id,
        (listener) => listener.announced(id, position),
      ),
    confirm: (writerId, cursor) =>
      send(
        (other) => other === writerId,
        (listener) => listener.confirmed(id, cursor),
      ),
    close: () => void state.listeners.delete(id),
  };
}
