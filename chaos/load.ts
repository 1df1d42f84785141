import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../src/local-stack/index.ts';
import { Client, type Operation, type Reply } from './client.ts';
import { deletionName, FIRST_SHOPS, TYPES } from './history.ts';
import { Random } from './random.ts';
import type { List, Lookup, SeenShop, Trace } from './trace.ts';

const WRITERS = 2;
const MAX_WRITE_PAUSE_MS = 160;
const FAILURE_PAUSE_MS = 100;
/** Bounds the reads that pile up at a paused instance. */
const MAX_PROBES = 100;

export interface LoadOptions {
  readonly seed: number;
  /** With true, readers send as fast as they are answered. Otherwise they leave CPU for others. */
  readonly flatOut?: boolean | undefined;
}

interface Target {
  readonly index: number;
  readonly client: Client;
  readonly probes: Set<Promise<unknown>>;
  /** When the latest of its unflagged reads, and of its acknowledged writes, was sent. */
  readAt: number;
  wroteAt: number;
}

interface Payload {
  readonly shop?: { readonly id: string };
  readonly userErrors: readonly { readonly code: string }[];
}

export type Tally = Record<string, number>;

/** Readers and writers on every instance. Each keeps to its own, so one that hangs stalls no other. */
export class Load {
  readonly trace: Trace = { reads: [], writes: new Map() };
  readonly readsByTier: Tally = {};
  readonly failedReads: Tally = {};
  readonly failedWrites: Tally = {};
  flaggedReads = 0;

  readonly #targets: Target[];
  readonly #workers: Promise<void>[];
  /** Most answers repeat, and a million of them are kept. */
  readonly #answers = new Map<string, Lookup | List>();
  #highestId = FIRST_SHOPS;
  #stopping = false;

  constructor(origins: readonly string[], { seed, flatOut = false }: LoadOptions) {
    this.#targets = origins.map((origin, index) => ({
      index,
      client: new Client(origin),
      probes: new Set(),
      readAt: 0,
      wroteAt: 0,
    }));
    this.#workers = this.#targets.flatMap((target) => [
      ...Array.from({ length: flatOut ? 128 : 2 }, (_, n) =>
        this.#keepReading(target, new Random(seed, `reader ${target.index}.${n}`), flatOut),
      ),
      ...Array.from({ length: WRITERS }, (_, n) =>
        this.#keepWriting(target, new Random(seed, `writer ${target.index}.${n}`)),
      ),
    ]);
  }

  /** Resolves once every instance has answered a read and a write that were sent after the call. */
  served(): Promise<void> {
    const since = performance.now();
    return waitUntil('every instance to serve reads and writes', async () =>
      this.#targets.every(({ readAt, wroteAt }) => readAt > since && wroteAt > since),
    );
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await Promise.all(this.#workers);
    for (const { client, probes } of this.#targets) {
      await Promise.all(probes);
      client.close();
    }
  }

  async #keepReading(target: Target, random: Random, flatOut: boolean): Promise<void> {
    while (!this.#stopping) {
      const kind = random.between(1, 10);
      let answered: boolean;
      if (kind <= 6) answered = await this.#lookUp(target, anyFirstShop(random));
      // Shops that have just been made or deleted, and those that are about to be made.
      else if (kind === 7) answered = await this.#lookUp(target, this.#recentShop(random));
      else if (kind === 8) answered = await this.#lookUpMany(target, anyFirstShop(random));
      else answered = await this.#list(target, random.between(1, TYPES));
      if (!answered) await sleep(FAILURE_PAUSE_MS);
      else if (!flatOut) await sleep(5);
    }
  }

  #recentShop(random: Random): number {
    return this.#highestId + random.between(-3, 2);
  }

  #lookUp(target: Target, id: number): Promise<boolean> {
    return this.#read<SeenShop | null>(target, 'One', { id }, (shop) => ({
      ids: [id],
      shops: [shop],
    }));
  }

  #lookUpMany(target: Target, firstId: number): Promise<boolean> {
    const ids = [firstId, firstId + 1, firstId + 2, firstId + 3];
    return this.#read<Lookup['shops']>(target, 'Many', { ids }, (shops) => ({ ids, shops }));
  }

  #list(target: Target, typeId: number): Promise<boolean> {
    return this.#read<List>(target, 'List', { typeId }, (list) => ({ ...list, typeId }));
  }

  async #read<Result>(
    target: Target,
    operation: Operation,
    variables: object,
    toAnswer: (result: Result) => Lookup | List,
  ): Promise<boolean> {
    const sentAt = performance.now();
    const reply = await target.client.send<Result>(operation, variables);
    if ('failure' in reply) {
      count(this.failedReads, reply.failure);
      return false;
    }
    if (reply.stale) {
      this.flaggedReads++;
      return true;
    }
    const fresh = toAnswer(reply.result);
    const text = JSON.stringify(fresh);
    const answer = this.#answers.get(text) ?? fresh;
    if (answer === fresh) this.#answers.set(text, answer);
    this.trace.reads.push({
      instance: target.index,
      sentAt,
      answeredAt: performance.now(),
      answer,
    });
    count(this.readsByTier, reply.tier);
    target.readAt = Math.max(target.readAt, sentAt);
    return true;
  }

  async #keepWriting(target: Target, random: Random): Promise<void> {
    let madeId: number | undefined;
    while (!this.#stopping) {
      await sleep(random.between(0, MAX_WRITE_PAUSE_MS));
      const name = `write ${this.trace.writes.size}`;
      const typeId = random.between(1, TYPES);
      const sold = random.between(0, 999);
      if (random.between(1, 20) > 1) {
        // A new name leaves the id lists cached, new sales reorder one, and a new type changes two.
        const input = { name, ...random.pick([{}, {}, { sold }, { typeId }]) };
        const id = anyFirstShop(random);
        if (await this.#write(target, name, 'Update', { id, input })) this.#probe(id, typeId);
      } else if (madeId === undefined) {
        const made = await this.#write(target, name, 'Create', { input: { name, typeId, sold } });
        if (!made) continue;
        madeId = Number(made.shop?.id);
        this.#highestId = Math.max(this.#highestId, madeId);
        this.#probe(madeId, typeId);
      } else if (await this.#write(target, deletionName(madeId), 'Delete', { id: madeId })) {
        this.#probe(madeId, typeId);
        madeId = undefined;
      }
    }
  }

  /** Gives the payload if the write was acknowledged. */
  async #write(
    target: Target,
    name: string,
    operation: Operation,
    variables: object,
  ): Promise<Payload | undefined> {
    const { writes } = this.trace;
    const sentAt = performance.now();
    const write = writes.get(name) ?? { sentAt };
    writes.set(name, write);
    const reply: Reply<Payload> = await target.client.send(operation, variables);
    const failure = 'failure' in reply ? reply.failure : reply.result.userErrors[0]?.code;
    // NOT_FOUND, in answer to a retried delete, acknowledges the attempt that committed.
    if ('failure' in reply || (failure && !(operation === 'Delete' && failure === 'NOT_FOUND'))) {
      count(this.failedWrites, String(failure));
      return undefined;
    }
    writes.set(name, { ...write, acknowledgedAt: performance.now() });
    target.wroteAt = Math.max(target.wroteAt, sentAt);
    return reply.result;
  }

  /**
   * Reads on every instance in the instant after an acknowledgement. Nobody waits for these, so a
   * paused instance, whose own readers are stuck, finds reads of newer writes when it wakes.
   */
  #probe(id: number, typeId: number): void {
    for (const target of this.#targets) {
      if (target.probes.size >= MAX_PROBES) continue;
      const probe = Promise.all([this.#lookUp(target, id), this.#list(target, typeId)]);
      target.probes.add(probe);
      void probe.then(() => target.probes.delete(probe));
    }
  }
}

/** The lower of two draws, so that some shops are hot and writes to them collide. */
function anyFirstShop(random: Random): number {
  return Math.min(random.between(1, FIRST_SHOPS), random.between(1, FIRST_SHOPS));
}

export function count(tally: Tally, key: string): void {
  tally[key] = (tally[key] ?? 0) + 1;
}
