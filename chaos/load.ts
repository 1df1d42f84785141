import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../src/local-stack/index.ts';
import { type Change, Client, type Outcome } from './client.ts';
import { deletionMark, FIRST_SHOPS, TYPES, VOUCHERS, WORDS } from './history.ts';
import { StandingQuery } from './live.ts';
import { Random } from './random.ts';
import { type ListQuery, listRequest, Readers, type Target } from './readers.ts';
import { count, type Tally } from './tally.ts';
import { LEASE_MS, setDeadline, type Trace, type Write } from './trace.ts';

const READERS = 2;
const READ_PAUSE_MS = 5;
const MAX_WRITE_PAUSE_MS = 160;
const FAILURE_PAUSE_MS = 100;
const IDS_IN_A_LOOKUP = 48;
/** The first cuts most lists short, and the second none of a type's. */
const PAGE_SIZES = [8, 40];
/** Bounds the reads that pile up at an instance that is paused, or short of CPU. */
const MAX_PROBES = 8;

/** A shop, a list and a search, to each of which one subscriber listens throughout. */
const WATCHED: readonly (number | ListQuery)[] = [
  1,
  { typeId: 1, first: 8 },
  { typeId: undefined, word: WORDS[0], first: 8 },
];

const SQL_WRITERS = ['SQL', 'SQL, then syncCache', 'SQL, committed late'] as const;
type Writer = 'mutation' | (typeof SQL_WRITERS)[number];

export interface LoadOptions {
  readonly seed: number;
  /** How many clients send mutations to each instance. */
  readonly writers?: number | undefined;
  /** The instances are servers, which also have vouchers, types, searches, facets and live queries. */
  readonly isCatalog?: boolean | undefined;
  /** If given, others write in SQL. It keeps the transaction open for `openMs`, and never rejects. */
  readonly writeInSql?: ((change: Change, openMs: number) => Promise<Outcome>) | undefined;
}

/** Readers and writers on every instance. Each keeps to its own, so one that hangs stalls no other. */
export class Load {
  readonly readers: Readers = new Readers();
  readonly trace: Trace = { reads: this.readers.reads, writes: new Map(), deadlines: new Map() };
  readonly acknowledgedWrites: Tally = {};
  readonly failedWrites: Tally = {};

  readonly #targets: (Target & { readonly probes: Set<Promise<unknown>> })[];
  readonly #workers: Promise<void>[];
  readonly #writeInSql: LoadOptions['writeInSql'];
  readonly #isCatalog: boolean;
  readonly #standing: StandingQuery[];
  #highestId = FIRST_SHOPS;
  #stopping = false;

  constructor(
    origins: readonly string[],
    { seed, writers = 2, writeInSql, isCatalog = false }: LoadOptions,
  ) {
    this.#isCatalog = isCatalog;
    this.#writeInSql = writeInSql;
    this.#targets = origins.map((origin, index) => ({
      index,
      client: new Client(origin),
      probes: new Set(),
      readAt: 0,
      wroteAt: 0,
    }));
    this.#standing = (isCatalog ? this.#targets : []).flatMap(({ client }) =>
      WATCHED.map((to) =>
        typeof to === 'number'
          ? new StandingQuery(client, 'One', { id: to })
          : new StandingQuery(client, ...listRequest(to)),
      ),
    );
    const kinds = [...Array<Writer>(writers).fill('mutation'), ...(writeInSql ? SQL_WRITERS : [])];
    this.#workers = this.#targets.flatMap((target) => [
      ...Array.from({ length: READERS }, (_, n) =>
        this.#keepReading(target, new Random(seed, `reader ${target.index}.${n}`)),
      ),
      ...(isCatalog ? [this.#keepListening(target, new Random(seed, `live ${target.index}`))] : []),
      ...kinds.map((writer, n) =>
        this.#keepWriting(target, writer, new Random(seed, `writer ${target.index}.${n}`)),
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

  /** Ends the writes, and resolves once every standing live query shows the last of them. */
  async settle(): Promise<void> {
    this.#stopping = true;
    await Promise.all(this.#workers);
    await Promise.all(this.#standing.map((query) => query.settled()));
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await Promise.all([...this.#workers, ...this.#standing.map((query) => query.close())]);
    for (const { client, probes } of this.#targets) {
      await Promise.all(probes);
      client.close();
    }
  }

  async #keepReading(target: Target, random: Random): Promise<void> {
    while (!this.#stopping) {
      await sleep((await this.#readAny(target, random)) ? READ_PAUSE_MS : FAILURE_PAUSE_MS);
    }
  }

  async #keepListening(target: Target, random: Random): Promise<void> {
    while (!this.#stopping) {
      if (!(await this.readers.listen(target, random.pick(WATCHED)))) await sleep(FAILURE_PAUSE_MS);
    }
  }

  #readAny(target: Target, random: Random): Promise<boolean> {
    const { readers } = this;
    const kind = random.between(1, this.#isCatalog ? 14 : 10);
    if (kind === 1) return readers.lookUp(target, hotShop(random));
    // Shops that have just been made or deleted, and those that are about to be made.
    if (kind === 2) return readers.lookUp(target, this.#highestId + random.between(-3, 2));
    if (kind <= 7) return readers.lookUpMany(target, anyShops(random));
    if (kind <= 10) return readers.list(target, anyList(random));
    if (kind === 11) return readers.list(target, anySearch(random, random.pick(WORDS)));
    if (kind === 12) return readers.facet(target);
    if (kind === 13) return readers.lookUpOther(target, 'type', random.between(1, TYPES));
    return readers.lookUpOther(
      target,
      'voucher',
      random.between(1, VOUCHERS),
      random.pick([true, false]),
    );
  }

  async #keepWriting(target: Target, writer: Writer, random: Random): Promise<void> {
    let madeId: number | undefined;
    while (!this.#stopping) {
      await sleep(random.between(0, MAX_WRITE_PAUSE_MS) * (writer === 'SQL' ? 2 : 1));
      const phone = `write ${this.trace.writes.size}`;
      const typeId = random.between(1, TYPES);
      const sold = random.between(300, 999);
      const write = (change: Change): Promise<Outcome> =>
        this.#write(target, writer, change, random);

      if (this.#isCatalog && random.between(1, 6) === 1) {
        const of = random.pick(['voucher', 'type'] as const);
        await write({
          of,
          id: of === 'type' ? typeId : random.between(1, VOUCHERS),
          input: { phone },
        });
      } else if (random.between(1, 20) > 1) {
        // SQL prefers the shops that mutations seldom touch, which would hide a missed change.
        const id = writer === 'mutation' ? hotShop(random) : FIRST_SHOPS + 1 - hotShop(random);
        // A new phone leaves the id lists cached, new sales reorder one, and a new type changes two.
        const fields: object[] = [{}, {}, { sold }, { typeId }];
        // A name that SQL sets is indexed by a job, for which no time is promised during a fault.
        if (this.#isCatalog && writer === 'mutation')
          fields.push({ name: `${random.pick(WORDS)} shop` });
        await write({ id, input: { phone, ...random.pick(fields) } });
      } else if (madeId === undefined) {
        madeId = (await write({ input: { name: 'Made', phone, typeId, sold } })).id;
        this.#highestId = Math.max(this.#highestId, madeId ?? 0);
      } else {
        const { failure } = await write({ id: madeId });
        if (!failure || failure === 'NOT_FOUND') madeId = undefined;
      }
    }
  }

  async #write(target: Target, writer: Writer, change: Change, random: Random): Promise<Outcome> {
    const { trace } = this;
    const mark = change.input?.phone ?? deletionMark(change.id as number);
    const inSql = writer === 'mutation' ? undefined : this.#writeInSql;
    const sentAt = performance.now();
    const write: Write = trace.writes.get(mark) ?? { sentAt, inSql: inSql !== undefined };
    trace.writes.set(mark, write);

    const openMs = writer === 'SQL, committed late' ? random.between(300, 1_500) : 0;
    const outcome = await (inSql?.(change, openMs) ?? target.client.write(change));
    const now = performance.now();
    if (outcome.id === undefined) {
      // This answer to a retried delete vouches for the attempt that committed.
      if (outcome.failure === 'NOT_FOUND' && !change.input && !inSql) setDeadline(trace, mark, now);
      else count(this.failedWrites, outcome.failure);
      return outcome;
    }

    write.acknowledgedAt = now;
    count(this.acknowledgedWrites, writer);
    const probe = (): void => this.#probe(outcome.id, change, random);
    if (!inSql) {
      target.wroteAt = Math.max(target.wroteAt, sentAt);
      probe();
    } else if (writer === 'SQL, then syncCache' && (await target.client.sync())) {
      setDeadline(trace, mark, Math.min(performance.now(), now + LEASE_MS));
      probe();
    } else {
      setDeadline(trace, mark, now + LEASE_MS);
      setTimeout(probe, LEASE_MS + 1).unref();
    }
    return outcome;
  }

  /**
   * Reads on some instance in the instant when a write must show. Nobody waits for these, so a
   * paused instance, whose own readers are stuck, finds reads of newer writes when it wakes.
   */
  #probe(id: number, { of, input }: Change, random: Random): void {
    const target = random.pick(this.#targets);
    if (this.#stopping || target.probes.size >= MAX_PROBES) return;
    const { readers } = this;
    const word = WORDS.find((each) => input?.name?.startsWith(each));
    let probe: Promise<boolean>;
    if (of) probe = readers.lookUpOther(target, of, id, random.pick([true, false]));
    else if (word) probe = readers.list(target, anySearch(random, word));
    else if (input?.typeId && random.pick([true, false])) {
      probe = readers.list(target, { ...anyList(random), typeId: input.typeId });
    } else probe = readers.lookUpMany(target, anyShops(random, id));
    target.probes.add(probe);
    void probe.then(() => target.probes.delete(probe));
  }
}

function anyList(random: Random): ListQuery {
  return { typeId: random.between(0, TYPES) || undefined, first: random.pick(PAGE_SIZES) };
}

function anySearch(random: Random, word: string): ListQuery {
  return { ...anyList(random), word, ...random.pick([{}, { isRanked: true, first: FIRST_SHOPS }]) };
}

/** The lower of two draws, so that some shops are hot and writes to them collide. */
function hotShop(random: Random): number {
  return Math.min(random.between(1, FIRST_SHOPS), random.between(1, FIRST_SHOPS));
}

/** All different, so that none is counted twice, and in too many ways for the memo to keep. */
function anyShops(random: Random, ...including: number[]): number[] {
  const ids = new Set(including);
  while (ids.size < IDS_IN_A_LOOKUP) ids.add(random.between(1, FIRST_SHOPS));
  return [...ids];
}
