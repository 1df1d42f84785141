/** The pages that visitors browse: every order, of all shops and of each type. */
import pLimit from 'p-limit';
import { SHOP_ORDERS } from '../../src/catalog/lists/orders.ts';
import { send } from '../load/client.ts';
import { body } from '../load/trace.ts';
import { type Random, zipf } from '../support/random.ts';
import { type PageVariables, page, write } from './requests.ts';

const DEPTH = 30;
const LISTS_AT_ONCE = 8;

interface Listed {
  shops: {
    nodes: { id: string; sold: number; type: { id: string } }[];
    pageInfo: { endCursor: string };
  };
}

export interface Browsing {
  /** The requests that `read` gives, and that a cache can keep. */
  readonly pages: readonly string[];
  /** A page, by Zipf's law. The lists' first pages are the most popular, then their second. */
  read(random: Random): string;
  /** A write about a shop on such a page, so that what is read most is also written most. */
  write(random: Random): string;
}

/** Pages through each list once, to learn its cursors. */
export async function browse(url: string): Promise<Browsing> {
  const { data } = await send<{ shopTypes: { id: string }[] }>(url, body('{ shopTypes { id } }'));
  let lists = [undefined, ...data.shopTypes.map(({ id }) => id)].flatMap((typeId) =>
    SHOP_ORDERS.map((orderBy): PageVariables => ({ orderBy, typeId })),
  );
  const pages: { request: string; nodes: Listed['shops']['nodes'] }[] = [];
  for (let depth = 0; depth < DEPTH; depth++) {
    const read = await pLimit(LISTS_AT_ONCE).map(lists, async (variables) => {
      const request = page(variables);
      return { variables, request, ...(await send<Listed>(url, request)).data.shops };
    });
    const found = read.filter(({ nodes }) => nodes.length > 0);
    pages.push(...found);
    lists = found.map(({ variables, pageInfo }) => ({ ...variables, after: pageInfo.endCursor }));
  }

  const draw = zipf(pages);
  return {
    pages: pages.map(({ request }) => request),
    read: (random) => draw(random).request,
    write(random): string {
      const { id, sold, type } = random.pick(draw(random).nodes);
      return write(random, { id, sold, typeId: type.id });
    },
  };
}
