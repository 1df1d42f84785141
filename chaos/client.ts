import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import type { Other } from './trace.ts';

export const TOKEN = 'chaos';

const TIMEOUT_MS = 15_000;
const SHOP = '{ id version mark: phone }';
const PAGE = `{ totalCount pageInfo { hasNextPage } nodes ${SHOP} }`;
const DONE = 'userErrors { code }';

/** Each has one field, `result`. The library's instances answer those about shops by name. */
const OPERATIONS = {
  One: `query One($id: ID!) { result: shop(id: $id) ${SHOP} }`,
  Many: `query Many($ids: [ID!]!) { result: shopsByIds(ids: $ids) ${SHOP} }`,
  List: `query List($filter: ShopFilter, $first: Int!) { result: shops(filter: $filter, orderBy: SOLD_DESC, first: $first) ${PAGE} }`,
  Search: `query Search($text: String!, $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!) { result: searchShops(text: $text, filter: $filter, orderBy: $orderBy, first: $first) ${PAGE} }`,
  Facet: 'query Facet { result: shops { facets { types { type { id } count } } } }',
  Voucher: 'query Voucher($id: ID!) { result: voucher(id: $id) { mark: title } }',
  Vouchers: 'query Vouchers($id: ID!) { result: shop(id: $id) { vouchers { mark: title } } }',
  Type: 'query Type($id: ID!) { result: shopType(id: $id) { mark: name } }',
  voucher: `mutation voucher($id: ID!, $mark: String!) { result: updateVoucher(id: $id, input: { title: $mark }) { ${DONE} } }`,
  type: `mutation type($id: ID!, $mark: String!) { result: updateShopType(id: $id, input: { name: $mark }) { ${DONE} } }`,
  Create: `mutation Create($input: CreateShopInput!) { result: createShop(input: $input) { shop { id } ${DONE} } }`,
  Update: `mutation Update($id: ID!, $input: UpdateShopInput!) { result: updateShop(id: $id, input: $input) { ${DONE} } }`,
  Delete: `mutation Delete($id: ID!) { result: deleteShop(id: $id) { ${DONE} } }`,
  Sync: 'mutation Sync { result: syncCache }',
};

export type Operation = keyof typeof OPERATIONS;
export type LiveOperation = 'One' | 'List' | 'Search';
export type ShopOperation = 'One' | 'Many' | 'List' | 'Create' | 'Update' | 'Delete' | 'Sync';

/** Without `id` it creates a shop, and without `input` it deletes one. */
export interface Change {
  readonly id?: number;
  /** Set if it gives the `phone` to a voucher as its title, or to a type as its name. */
  readonly of?: Other;
  readonly input?: {
    readonly phone: string;
    readonly name?: string;
    readonly typeId?: number;
    readonly sold?: number;
  };
}

export type Outcome =
  | { readonly id: number; readonly failure?: undefined }
  | { readonly id?: undefined; readonly failure: string };

interface Payload {
  readonly shop?: { readonly id: string };
  readonly userErrors: readonly { readonly code: string }[];
}

interface Body<Result> {
  readonly data: { readonly result: Result };
  readonly errors?: readonly {
    readonly message: string;
    readonly extensions?: { code?: string };
  }[];
  readonly extensions?: { readonly stale?: boolean };
}

export type Reply<Result> =
  | { readonly result: Result; readonly stale: boolean; readonly tier: string }
  /** The code of a GraphQL error or of a socket's. */
  | { readonly failure: string };

/** Its methods never reject for a fault. */
export class Client {
  readonly #url: URL;
  readonly #agent = new Agent({ keepAlive: true, timeout: TIMEOUT_MS });

  constructor(origin: string) {
    this.#url = new URL('/graphql', origin);
  }

  async write(change: Change): Promise<Outcome> {
    const operation = change.id === undefined ? 'Create' : change.input ? 'Update' : 'Delete';
    const reply = await (change.of
      ? this.send<Payload>(change.of, { id: change.id, mark: change.input?.phone })
      : this.send<Payload>(operation, change));
    if ('failure' in reply) return reply;
    const { shop, userErrors } = reply.result;
    return userErrors[0] ? { failure: userErrors[0].code } : { id: change.id ?? Number(shop?.id) };
  }

  async sync(): Promise<boolean> {
    return 'result' in (await this.send('Sync', {}));
  }

  async send<Result>(operation: Operation, variables: object): Promise<Reply<Result>> {
    try {
      const response = await this.#post(OPERATIONS[operation], operation, variables);
      const tier = /detail=(\w+)/.exec(String(response.headers['cache-status']))?.[1] ?? 'none';
      return toReply((await json(response)) as Body<Result>, tier);
    } catch (error) {
      return toFailure(error);
    }
  }

  /** Each result of the operation as a live query, until a failure or the signal ends it. */
  async *subscribe<Result>(
    operation: LiveOperation,
    variables: object,
    signal: AbortSignal,
  ): AsyncGenerator<Reply<Result>> {
    const query = OPERATIONS[operation].replace('query', 'subscription');
    try {
      const response = await this.#post(query, operation, variables, signal);
      for await (const line of createInterface({ input: response })) {
        if (line.startsWith('data: {')) yield toReply(JSON.parse(line.slice(6)), 'live');
      }
    } catch (error) {
      if (!signal.aborted) yield toFailure(error);
    }
  }

  async #post(
    query: string,
    operationName: string,
    variables: object,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    const headers = {
      'content-type': 'application/json',
      ...(query.startsWith('mutation') && { authorization: `Bearer ${TOKEN}` }),
      ...(query.startsWith('subscription') && { accept: 'text/event-stream' }),
    };
    const sent = request(this.#url, { method: 'POST', headers, agent: this.#agent, signal });
    sent.on('timeout', () => sent.destroy(new Error('ETIMEDOUT'))).on('error', () => {});
    sent.end(JSON.stringify({ query, operationName, variables }));
    return (await once(sent, 'response'))[0];
  }

  close(): void {
    this.#agent.destroy();
  }
}

function toReply<Result>({ data, errors, extensions }: Body<Result>, tier: string): Reply<Result> {
  if (errors?.[0]) return { failure: errors[0].extensions?.code ?? errors[0].message };
  return { result: data.result, stale: extensions?.stale === true, tier };
}

function toFailure(error: unknown): { failure: string } {
  return { failure: Object(error).code ?? Object(error).message };
}
