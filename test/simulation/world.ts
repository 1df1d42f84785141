/** Three instances of the real cache, the memory adapters between them, and a check of every read. */

import { toDefinition } from '../../src/cache/api/options.ts';
import { Instance } from '../../src/cache/client/instance.ts';
import { CacheError, type LoadContext, type Receipt } from '../../src/cache/index.ts';
import { Events } from '../../src/cache/observe/events.ts';
import { LEASE_MS } from '../../src/cache/ports.ts';
import { encodeChanges } from '../../src/cache/rows/record.ts';
import { History, type Write } from './history.ts';
import { Mysql, type Snapshot, TABLES, type Transaction } from './mysql.ts';
import { Network, type Server, Unreachable } from './network.ts';
import { type Action, IDS, NODES, type Schedule } from './schedule.ts';
import { busFor, FaultyLog, FaultyStore, logFor, storeFor } from './servers.ts';
import { Process, Timeline } from './timeline.ts';

export class BrokenPromise extends Error {}

/** Takes a defence away from an instance. */
export type Sabotage = (instance: Instance) => void;

type Node = ReturnType<World['boot']>;
type Answer = (number | null)[];

class World {
  checkedReads = 0;
  failure: unknown;
  readonly timeline = new Timeline();
  readonly network: Network;
  readonly nodes: Node[];

  #schedule: Schedule;
  #sabotage: Sabotage | undefined;
  #history = new History();
  #log: FaultyLog;
  /** The same as `#log`, if that is a SQL log. */
  #mysql: Mysql | undefined;
  #store = new FaultyStore(this.timeline);
  #listeners = new Map();
  #booted = 0;
  #versions = 0;
  /** Who had applied a commit that MySQL then lost, and so can tell. */
  #losses: { at: number; witnesses: Node[] | 'all'; inRedis?: boolean }[] = [];

  constructor(schedule: Schedule, logServer: Server, sabotage?: Sabotage) {
    this.#schedule = schedule;
    this.#sabotage = sabotage;
    this.network = new Network(this.timeline, schedule.fates);
    this.#history.writes.push({ id: 1, version: 0, dueAt: 0 }, { id: 2, version: 0, dueAt: 0 });
    this.#mysql = logServer === 'mysql' ? new Mysql(this.timeline, this.#history) : undefined;
    this.#log = this.#mysql ?? new FaultyLog(this.timeline, 'redis');
    this.nodes = NODES.map(() => this.boot());
  }

  boot() {
    const { network, timeline } = this;
    const id = `member${this.#booted}`;
    const process = new Process(timeline, this.#booted++);
    const events = new Events();
    events.on('backgroundError', ({ error }) => this.#expected(error));
    const instance = new Instance({
      clock: process,
      log: this.#mysql?.connect(process, network) ?? logFor(process, network, this.#log),
      bus: busFor(process, network, this.#listeners, id),
      store: storeFor(process, network, this.#store, timeline),
      nameSlots: 16, // Small, so that names collide.
      events,
      identity: { id, label: id },
      lruMaxBytes: 1e6,
      member: true,
    });
    this.#sabotage?.(instance);

    const { strategy, ttlMs, bloom } = this.#schedule;
    const select = (context: LoadContext) => this.#select(process, context);
    const common = { strategy, ttlMs, hotReads: 3, allowStale: true, proven: this.#proves };
    const items = instance.define(
      toDefinition<number, number>({
        ...common,
        name: 'item',
        rows: this.#declared === 'as rows' ? { table: 'items', column: 'id' } : undefined,
        dependsOn:
          this.#declared === 'by a range'
            ? (id) => [{ table: 'items', conditions: [{ column: 'id', min: id, max: id }] }]
            : undefined,
        async load(ids, context) {
          const rows = await select(context);
          return new Map(ids.map((each) => [each, rows.get(each)]));
        },
        bloom: bloom
          ? {
              count: async () => IDS.length,
              async *keys(context) {
                const rows = await select(context);
                yield IDS.filter((each) => rows.get(each) !== null);
              },
            }
          : undefined,
      }),
    );
    const list = instance.define(
      toDefinition<string, Answer>({
        ...common,
        name: 'list',
        tags: () => ['items'],
        load: async (_, context) => new Map([['all', [...(await select(context)).values()]]]),
      }),
    );
    const memo = undefined as { answer: Answer; receipt: Receipt } | undefined;
    const node = { process, instance, items, list, memo, serving: false };
    const start = (): Promise<unknown> =>
      instance.start().then(() => {
        node.serving = true;
      }, start);
    void start();
    return node;
  }

  get #declared() {
    return this.#mysql ? this.#schedule.declared : 'by key';
  }

  get #proves() {
    return this.#mysql !== undefined && this.#schedule.loads !== 'unproven';
  }

  /** The rows, from the first server whose proof is accepted. */
  async #select(process: Process, context: LoadContext): Promise<Snapshot['rows']> {
    const mysql = this.#mysql;
    const ask = <T>(query: () => T) => this.network.call(process, 'mysql', 1_500, query);
    if (!mysql || !this.#proves) {
      return ask(() => new Map(IDS.map((id) => [id, this.#history.current(id)])));
    }
    const usesReplica = this.#schedule.loads === 'proven, from a replica';
    const first = await ask(() => (usesReplica ? mysql.replica : mysql.throughPool(process)));
    if (context.proof.accepts(first.position)) return first.rows;
    const second = await ask(() => mysql.throughAddress(process));
    context.proof.accepts(second.position);
    return second.rows;
  }

  perform(action: Action) {
    const node = 'node' in action ? (this.nodes[action.node] as Node) : undefined;
    const { now } = this.timeline;
    switch (action.do) {
      case 'read':
        return this.on(node as Node, (on) => this.read(on, action.via));
      case 'write':
        return this.on(node as Node, (on) => this.#write(on, action));
      case 'pause':
        return node?.process.pause(action.ms, action.suspended);
      case 'cut':
        for (const server of ['mysql', 'redis'] as const) {
          if (node && [server, 'both'].includes(action.from))
            node.process.cutUntil[server] = now + action.ms;
        }
        return;
      case 'set the clock back':
        // Either clock may be fooled, but the promise assumes that they are not both at once.
        if (
          node &&
          !this.#schedule.steps.some(({ action: other }) => 'suspended' in other && other.suspended)
        ) {
          node.process.wallOffsetMs -= action.ms;
        }
        return;
      case 'restart':
        return this.#restart(node as Node, action.cleanly);
      case 'prune':
        // The log keeps an hour, so it would still hold the evidence of a recent loss.
        if (this.#losses.every(({ at }) => at < this.#log.rotatedAt)) this.#log.pruneAllButNewest();
        return;
      case 'reset':
        return this.#log.reset();
      case 'snapshot Redis':
        return this.#store.takeSnapshot();
      case 'roll Redis back':
      case 'flush Redis':
        for (const loss of this.#losses) loss.inRedis = false;
        this.#store.restart(action.do === 'roll Redis back');
        return this.#log.server === 'redis' && this.#log.wipe();
      case 'lose commits':
        return this.#mysql && this.#loseCommits(action.count);
      case 'restore':
        return this.#mysql && this.#restore(action.count);
      case 'write in SQL':
        return (
          this.#mysql && this.timeline.after(action.commitsAfterMs, () => this.#writeInSql(action))
        );
      case 'let the replica catch up':
        if (this.#mysql) this.#mysql.replica = this.#mysql.snapshot();
        return;
      case 'switch over':
        return this.#proves && this.#switchOver(action);
    }
  }

  /** Resolves to whether the answer was a fresh one. */
  async read(node: Node, via: string) {
    const startedAt = this.timeline.now;
    const judges = IDS.map((id) => this.#history.judge(id, startedAt));
    const bound = this.#mustAgree(node);
    const scope = node.instance.scope(false);
    let answer: Answer;
    if (via === 'memo' && node.memo?.receipt.holds()) answer = node.memo.answer;
    else if (via === 'list') answer = (await node.list.get('all', scope)) as Answer;
    else {
      answer = await node.items.getMany(IDS, scope);
      const receipt = scope.receipt();
      if (receipt && via === 'memo') node.memo = { answer, receipt };
    }
    if (scope.stale || !bound) return !scope.stale;

    this.checkedReads++;
    if (judges.every((allows, i) => allows(answer[i] as number | null))) return true;
    const writes = JSON.stringify(this.#history.writes);
    throw new BrokenPromise(`A read of ${via} at ${startedAt} ms gave [${answer}] after ${writes}`);
  }

  async #write(node: Node, action: Extract<Action, { do: 'write' }>) {
    const { timeline } = this;
    const inSql = this.#log.server === 'mysql';
    const version = action.deletes ? null : ++this.#versions;
    const write: Write = { id: action.id, version, dueAt: Number.POSITIVE_INFINITY };
    const commit = () => {
      this.#history.writes.push(write);
      if (inSql) write.dueAt = timeline.now + LEASE_MS;
      if (action.diesAfterCommit) this.#restart(node, false);
    };
    const transaction: Transaction = ({ nonce }) => {
      write.nonce = nonce;
      commit();
    };
    await node.instance.writer.write(
      async (changes) => {
        if (this.#declared !== 'by key') changes.row(changeOf(action.names === 'key' && action.id));
        else if (action.names === 'key') changes.keys(node.items, [action.id]);
        else changes.all(node.items);
        changes.tags(['items']);
        if (inSql) await changes.commit(transaction as never);
        else await this.network.call(node.process, 'mysql', 1_500, commit);
      },
      { wait: action.wait },
    );
    write.dueAt = Math.min(write.dueAt, timeline.now + (action.wait ? 0 : LEASE_MS));
    this.#readWhenDue(write);
  }

  #writeInSql({ id, deletes, names, syncs, by }: Extract<Action, { do: 'write in SQL' }>) {
    const version = deletes ? null : ++this.#versions;
    const write: Write = { id, version, dueAt: this.timeline.now + LEASE_MS };
    this.#history.writes.push(write);
    const own =
      this.#declared === 'by key'
        ? [`item:${id}`]
        : encodeChanges(TABLES, [changeOf(id)], [], 1_000);
    this.#mysql?.noteInInbox(names === 'key' ? [...own, 'items'] : undefined);
    this.#readWhenDue(write);
    if (syncs === null) return;
    this.on(this.nodes[syncs] as Node, async ({ instance }) => {
      await instance.writer.write(async (changes) => by === 'sync' || changes.commit(() => {}));
      write.dueAt = Math.min(write.dueAt, this.timeline.now);
      this.#readWhenDue(write);
    });
  }

  /** The worst moment for a read is the first at which the promise binds it. */
  #readWhenDue({ dueAt }: Write) {
    this.timeline.after(Math.max(dueAt - this.timeline.now, 0), () => {
      for (const each of this.nodes) this.on(each, (on) => this.read(on, 'memo'));
    });
  }

  #switchOver({ loses, unaware, addressesMoveAfterMs }: Extract<Action, { do: 'switch over' }>) {
    const old = this.#mysql?.snapshot() as Snapshot;
    this.#loseCommits(loses, 'all');
    const moves = this.nodes.map(
      ({ process }, i) => [process, this.timeline.now + addressesMoveAfterMs[i]] as const,
    );
    return this.#mysql?.switchOver(new Map(moves), old, unaware);
  }

  #restart(node: Node, cleanly: boolean) {
    if (!this.nodes.includes(node)) return;
    if (cleanly) this.on(node, () => node.instance.close());
    else node.process.dead = true;
    this.nodes[this.nodes.indexOf(node)] = this.boot();
  }

  /** Every instance dies. Once their last messages have arrived, the log goes back and they start. */
  #restore(count: number) {
    for (const { process } of this.nodes) process.dead = true;
    this.timeline.after(1_300, () => {
      const dead = this.nodes.filter(({ process }) => process.dead);
      if (dead.length === NODES.length) this.#takeLogBack(count);
      for (const node of dead) this.#restart(node, false);
    });
  }

  #takeLogBack(count: number) {
    const highest = this.#store.highestOf((this.#mysql as Mysql).snapshot().position.logId);
    const loss = this.#loseCommits(count).includes(highest?.nonce) && this.#losses.at(-1);
    if (loss) loss.inRedis = true;
  }

  #loseCommits(count: number, noticedBy?: 'all') {
    const lost = Array.from({ length: count }, () => this.#log.loseLast()?.nonce).filter(Boolean);
    if (lost.length === 0) return lost;
    for (const write of this.#history.writes) write.lost ||= lost.includes(write.nonce);
    const witnesses = this.nodes.filter(({ instance }) =>
      lost.includes(instance.protocol.validity.cursor.nonce),
    );
    this.#losses.push({ at: this.timeline.now, witnesses: noticedBy ?? witnesses });
    return lost;
  }

  /**
   * After MySQL has lost commits, an instance that had applied one must agree with it within a
   * lease. Any other must within a lease of the new logId, which a witness or `reset` causes. After
   * a switchover all can tell. If Redis knows of a lost commit, those who start must agree at once.
   */
  #mustAgree(node: Node) {
    const since = this.timeline.now - LEASE_MS;
    const { rotatedAt } = this.#log;
    return this.#losses.every(
      ({ at, witnesses, inRedis }) =>
        inRedis ||
        ((witnesses === 'all' || witnesses.includes(node)) && at <= since) ||
        (at < rotatedAt && rotatedAt <= since),
    );
  }

  on(node: Node, work: (node: Node) => Promise<unknown>) {
    node.process.deliver(0, () => {
      if (node.serving) work(node).catch((error) => this.#expected(error));
    });
  }

  /** An operation may fail for want of a server. Anything else is a bug. */
  #expected(error: unknown) {
    if (!(error instanceof Unreachable || error instanceof CacheError)) this.failure ??= error;
  }
}

/** Without an id, the row is unknown. */
const changeOf = (id: number | false) => ({ table: 'items', after: id ? { id } : {} });

/** Plays a schedule, then heals the world. Throws if a read broke the promise, or is left stuck. */
export async function simulate(schedule: Schedule, logServer: Server, sabotage?: Sabotage) {
  const world = new World(schedule, logServer, sabotage);
  const { timeline, network, nodes } = world;
  await timeline.runUntil(50);
  for (const { afterMs, action } of schedule.steps) {
    await timeline.runUntil(timeline.now + afterMs, () => world.failure !== undefined);
    world.perform(action);
  }
  await timeline.runUntil(timeline.now + LEASE_MS + 350);
  network.healed = true;

  const recovered = new Set<number>();
  const over = () => recovered.size === NODES.length || world.failure !== undefined;
  for (const giveUpAt = timeline.now + 20_000; timeline.now < giveUpAt && !over(); ) {
    for (const index of NODES) {
      world.on(nodes[index] as Node, async (node) => {
        if (await world.read(node, 'items')) recovered.add(index);
      });
    }
    await timeline.runUntil(timeline.now + 250, over);
  }
  if (world.failure) throw world.failure;
  if (recovered.size < NODES.length)
    throw new Error('An instance did not recover once the faults ended.');
  return world.checkedReads;
}
