/** Sends reads, and keeps their answers for the checker. */
import type { Client, LiveOperation, Operation, Reply } from './client.ts';
import { count, type Tally } from './tally.ts';
import { ID_BASES, type List, type Lookup, type Other, type Read, type SeenShop } from './trace.ts';

/** How long a new subscriber listens. */
const LISTEN_MS = 300;

export interface Target {
  readonly index: number;
  readonly client: Client;
  /** When the latest of its unflagged reads, and of its acknowledged writes, was sent. */
  readAt: number;
  wroteAt: number;
}

interface Page extends Pick<List, 'nodes' | 'totalCount'> {
  readonly pageInfo: Pick<List, 'hasNextPage'>;
}

type Marked = Pick<SeenShop, 'mark'>;
type Facets = { facets: { types: { type: { id: string }; count: number }[] } };

/** A list, or with a word a search. */
export interface ListQuery extends Pick<List, 'typeId' | 'word' | 'isRanked'> {
  readonly first: number;
}

export function listRequest({ typeId, word, isRanked, first }: ListQuery): [LiveOperation, object] {
  const variables = { filter: { typeId }, first };
  if (word === undefined) return ['List', variables];
  return ['Search', { ...variables, text: word, orderBy: isRanked ? undefined : 'SOLD_DESC' }];
}

/** Each method resolves to whether it got an answer that can be checked. */
export class Readers {
  readonly reads: Read[] = [];
  /** A shop or null, a list's members and order, and a count are one read each. */
  readonly byKind: Tally = {};
  /** By the deepest tier that the request reached. */
  readonly byTier: Tally = {};
  readonly requestsByTier: Tally = {};
  readonly failures: Tally = {};
  flagged = 0;

  /** Millions of shops are kept, and most are the same. */
  readonly #shops = new Map<string, SeenShop>();

  lookUp(target: Target, id: number): Promise<boolean> {
    return this.#read<SeenShop | null>(target, 'One', { id }, (shop) => this.#lookup([id], [shop]));
  }

  lookUpMany(target: Target, ids: number[]): Promise<boolean> {
    return this.#read<Lookup['shops']>(target, 'Many', { ids }, (all) => this.#lookup(ids, all));
  }

  list(target: Target, query: ListQuery): Promise<boolean> {
    return this.#read<Page>(target, ...listRequest(query), (page) => this.#list(query, page));
  }

  /** A voucher is read by its own id, or among its shop's. */
  lookUpOther(target: Target, of: Other, id: number, viaShop = false): Promise<boolean> {
    const operation = of === 'type' ? 'Type' : viaShop ? 'Vouchers' : 'Voucher';
    return this.#read<Marked & { vouchers?: Marked[] }>(target, operation, { id }, (found) => {
      const seen = { id: `${ID_BASES[of] + id}`, mark: (found?.vouchers?.[0] ?? found)?.mark };
      return this.#lookup([Number(seen.id)], [seen]);
    });
  }

  facet(target: Target): Promise<boolean> {
    return this.#read<Facets>(target, 'Facet', {}, ({ facets: { types } }) => ({
      counts: new Map(types.map(({ type, count }) => [Number(type.id), count])),
    }));
  }

  /** Subscribes to a shop or a list for a moment. No result may be older than the subscription. */
  async listen(target: Target, to: number | ListQuery): Promise<boolean> {
    const isShop = typeof to === 'number';
    const [operation, variables] = isShop ? (['One', { id: to }] as const) : listRequest(to);
    const toAnswer = (result: never): Read['answer'] =>
      isShop ? this.#lookup([to], [result]) : this.#list(to, result);
    const sentAt = performance.now();
    const signal = AbortSignal.timeout(LISTEN_MS);
    let isChecked = false;
    for await (const reply of target.client.subscribe<never>(operation, variables, signal)) {
      isChecked = this.#keep(target, sentAt, reply, toAnswer);
    }
    return isChecked;
  }

  async #read<Result>(
    target: Target,
    query: Operation,
    variables: object,
    toAnswer: (result: Result) => Read['answer'],
  ): Promise<boolean> {
    const sentAt = performance.now();
    return this.#keep(target, sentAt, await target.client.send<Result>(query, variables), toAnswer);
  }

  #keep<Result>(
    target: Target,
    sentAt: number,
    reply: Reply<Result>,
    toAnswer: (result: Result) => Read['answer'],
  ): boolean {
    const answeredAt = performance.now();
    if ('failure' in reply) {
      count(this.failures, reply.failure);
      return false;
    }
    if (reply.stale) {
      this.flagged++;
      return false;
    }
    const answer = toAnswer(reply.result);
    this.reads.push({ instance: target.index, sentAt, answeredAt, answer });
    target.readAt = Math.max(target.readAt, sentAt);

    count(this.requestsByTier, reply.tier);
    for (const [kind, reads] of Object.entries(kindsOf(answer))) {
      count(this.byKind, kind, reads);
      count(this.byTier, reply.tier, reads);
    }
    return true;
  }

  #list(query: ListQuery, { nodes, pageInfo, totalCount }: Page): List {
    return { ...query, ...pageInfo, totalCount, nodes: nodes.map((shop) => this.#shared(shop)) };
  }

  #lookup(ids: number[], shops: Lookup['shops']): Lookup {
    return { ids, shops: shops.map((shop) => shop && this.#shared(shop)) };
  }

  #shared(shop: SeenShop): SeenShop {
    const known = this.#shops.get(shop.mark);
    if (known?.id === shop.id && known.version === shop.version) return known;
    this.#shops.set(shop.mark, shop);
    return shop;
  }
}

function kindsOf(answer: Read['answer']): Tally {
  if ('counts' in answer) return { facets: 1 };
  if ('nodes' in answer) {
    return {
      'shops in lists': answer.nodes.length,
      [answer.word ? 'searches' : 'lists']: 1,
      counts: 1,
    };
  }
  const id = answer.ids[0] as number;
  if (id > ID_BASES.voucher) return { [id > ID_BASES.type ? 'types' : 'vouchers']: 1 };
  return { 'shops by id': answer.ids.length };
}
