/** Sends reads, and keeps their answers for the checker. */
import type { Client, Operation } from './client.ts';
import { count, type Tally } from './tally.ts';
import type { List, Lookup, Read, SeenShop } from './trace.ts';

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

  list(target: Target, typeId: number | undefined, first: number): Promise<boolean> {
    return this.#read<Page>(target, 'List', { filter: { typeId }, first }, (page) => ({
      typeId,
      nodes: page.nodes.map((shop) => this.#shared(shop)),
      hasNextPage: page.pageInfo.hasNextPage,
      totalCount: page.totalCount,
    }));
  }

  async #read<Result>(
    target: Target,
    query: Operation,
    variables: object,
    toAnswer: (result: Result) => Lookup | List,
  ): Promise<boolean> {
    const sentAt = performance.now();
    const reply = await target.client.send<Result>(query, variables);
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
    const kinds =
      'ids' in answer
        ? { 'shops by id': answer.ids.length }
        : { 'shops in lists': answer.nodes.length, lists: 1, counts: 1 };
    for (const [kind, reads] of Object.entries(kinds)) {
      count(this.byKind, kind, reads);
      count(this.byTier, reply.tier, reads);
    }
    return true;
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
