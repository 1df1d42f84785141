/** The memory adapters as servers: at the far end of the network, and with faults to switch on. */
import { memoryBus } from '../../src/cache/adapters/memory/bus.ts';
import { MemoryLog } from '../../src/cache/adapters/memory/log.ts';
import { MemoryStore } from '../../src/cache/adapters/memory/store.ts';
import type { Bus, BusListener, ChangeLog, SharedStore } from '../../src/cache/ports.ts';
import type { Network, Server } from './network.ts';
import type { Process, Timeline } from './timeline.ts';

/** Small, so that catching up takes several pages. */
const PAGE = 3;
const REDIS_EPOCH_MS = 2e12;

export class FaultyLog extends MemoryLog {
  rotatedAt = Number.NEGATIVE_INFINITY;
  readonly timeline: Timeline;
  readonly server: Server;

  constructor(timeline: Timeline, server: Server) {
    super(timeline);
    this.timeline = timeline;
    this.server = server;
  }

  override async read(afterSeq: number) {
    const page = await super.read(afterSeq);
    return { ...page, records: page.records.slice(0, PAGE) };
  }

  override rotateLogId(logId: string) {
    if (logId === this.position.logId) this.rotatedAt = this.timeline.now;
    return super.rotateLogId(logId);
  }

  reset() {
    return this.rotateLogId(this.position.logId);
  }

  pruneAllButNewest() {
    this.records = this.records.slice(-1);
  }

  /** Goes back to before the last record, which it returns. */
  loseLast() {
    const lost = this.records.pop();
    if (lost) this.position = { logId: lost.logId, seq: lost.seq - 1, nonce: lost.previousNonce };
    return lost;
  }
}

export class FaultyStore extends MemoryStore {
  #snapshot = { entries: new Map(), highest: new Map() };

  highestOf(logId: string) {
    return this.highest.get(logId);
  }

  takeSnapshot() {
    this.#snapshot = { entries: new Map(this.entries), highest: new Map(this.highest) };
  }

  restart(fromSnapshot: boolean) {
    this.entries = new Map(fromSnapshot ? this.#snapshot.entries : []);
    this.highest = new Map(fromSnapshot ? this.#snapshot.highest : []);
    this.locks.clear();
  }
}

/** Each method of the result sends its call through `send`. */
function remote<T extends object>(
  target: T,
  send: (call: () => unknown) => unknown,
  own: Partial<T>,
): T {
  return new Proxy(target, {
    get(_, name) {
      const member = Reflect.get(name in own ? own : target, name);
      if (name in own || typeof member !== 'function') return member;
      return (...args: unknown[]) => send(() => member.apply(target, args));
    },
    set: (_, name, value) => Reflect.set(own, name, value),
  });
}

/** What is in `own` stays on this side of the network, and can be replaced for one process. */
export function logFor(
  process: Process,
  network: Network,
  log: FaultyLog,
  own: Partial<ChangeLog> = {},
): ChangeLog {
  return remote<ChangeLog>(log, (call) => network.call(process, log.server, 1_500, call), own);
}

export function storeFor(process: Process, network: Network, store: FaultyStore, time: Timeline) {
  const send = (call: () => unknown) => network.call(process, 'redis', 200, call).catch(() => {});
  return remote<SharedStore>(store, send, {
    get clockOffsetMs() {
      return Math.round(REDIS_EPOCH_MS + time.now - process.wallMs());
    },
  });
}

export function busFor(
  process: Process,
  network: Network,
  listeners: Map<string, BusListener>,
  id: string,
): Bus {
  const bus = memoryBus(listeners, id);
  const hear = (call: () => void) => network.toProcess(process, 'redis', call);
  return remote<Bus>(bus, (call) => network.toServer(process, 'redis', call), {
    listen: (listener) => bus.listen(remote(listener, hear, {})),
    close: bus.close,
  });
}
