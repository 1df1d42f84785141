import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';

export const TOKEN = 'chaos';

const TIMEOUT_MS = 15_000;
const SHOP = '{ id version mark: phone }';
const DONE = 'userErrors { code }';

/** Each has one field, `result`. The library's instances answer them by name. */
const OPERATIONS = {
  One: `query One($id: ID!) { result: shop(id: $id) ${SHOP} }`,
  Many: `query Many($ids: [ID!]!) { result: shopsByIds(ids: $ids) ${SHOP} }`,
  List: `query List($filter: ShopFilter, $first: Int!) { result: shops(filter: $filter, orderBy: SOLD_DESC, first: $first) { totalCount pageInfo { hasNextPage } nodes ${SHOP} } }`,
  Create: `mutation Create($input: CreateShopInput!) { result: createShop(input: $input) { shop { id } ${DONE} } }`,
  Update: `mutation Update($id: ID!, $input: UpdateShopInput!) { result: updateShop(id: $id, input: $input) { ${DONE} } }`,
  Delete: `mutation Delete($id: ID!) { result: deleteShop(id: $id) { ${DONE} } }`,
  Sync: 'mutation Sync { result: syncCache }',
};

export type Operation = keyof typeof OPERATIONS;

/** Without `id` it creates a shop, and without `input` it deletes one. */
export interface Change {
  readonly id?: number;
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

type Reply<Result> =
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
    const reply = await this.send<Payload>(operation, change);
    if ('failure' in reply) return reply;
    const { shop, userErrors } = reply.result;
    return userErrors[0] ? { failure: userErrors[0].code } : { id: change.id ?? Number(shop?.id) };
  }

  async sync(): Promise<boolean> {
    return 'result' in (await this.send('Sync', {}));
  }

  async send<Result>(operationName: Operation, variables: object): Promise<Reply<Result>> {
    const query = OPERATIONS[operationName];
    const headers = {
      'content-type': 'application/json',
      ...(query.startsWith('mutation') && { authorization: `Bearer ${TOKEN}` }),
    };
    const sent = request(this.#url, { method: 'POST', headers, agent: this.#agent });
    sent.on('timeout', () => sent.destroy(new Error('ETIMEDOUT'))).on('error', () => {});
    sent.end(JSON.stringify({ query, operationName, variables }));
    try {
      const [response] = (await once(sent, 'response')) as [IncomingMessage];
      const { data, errors: [error] = [], extensions } = (await json(response)) as Body<Result>;
      if (error) return { failure: error.extensions?.code ?? error.message };
      const tier = /detail=(\w+)/.exec(String(response.headers['cache-status']))?.[1] ?? 'none';
      return { result: data.result, stale: extensions?.stale === true, tier };
    } catch (error) {
      return { failure: Object(error).code ?? Object(error).message };
    }
  }

  close(): void {
    this.#agent.destroy();
  }
}
