/** The operations of a run, over `node:http`: `fetch` costs more than the server's answer does. */
import { Agent, request } from 'node:http';

export const TOKEN = 'chaos';

const TIMEOUT_MS = 15_000;
const SHOP = '{ id version name }';
const DONE = 'userErrors { code }';

/** Each has one field, `result`. The library's instances answer them by name. */
const OPERATIONS = {
  One: `query One($id: ID!) { result: shop(id: $id) ${SHOP} }`,
  Many: `query Many($ids: [ID!]!) { result: shopsByIds(ids: $ids) ${SHOP} }`,
  List: `query List($typeId: ID!) { result: shops(filter: { typeId: $typeId }, orderBy: SOLD_DESC, first: 100) { totalCount nodes ${SHOP} } }`,
  Create: `mutation Create($input: CreateShopInput!) { result: createShop(input: $input) { shop { id } ${DONE} } }`,
  Update: `mutation Update($id: ID!, $input: UpdateShopInput!) { result: updateShop(id: $id, input: $input) { ${DONE} } }`,
  Delete: `mutation Delete($id: ID!) { result: deleteShop(id: $id) { ${DONE} } }`,
};

export type Operation = keyof typeof OPERATIONS;

export type Reply<Result> =
  | { readonly result: Result; readonly stale: boolean; readonly tier: string }
  /** The code of a GraphQL error or of a socket's. */
  | { readonly failure: string };

export class Client {
  readonly #agent = new Agent({ keepAlive: true, timeout: TIMEOUT_MS });
  readonly #url: URL;

  constructor(origin: string) {
    this.#url = new URL(origin);
  }

  /** It never rejects. */
  send<Result>(operationName: Operation, variables: object): Promise<Reply<Result>> {
    const query = OPERATIONS[operationName];
    const { hostname, port } = this.#url;
    const headers = {
      'content-type': 'application/json',
      ...(query.startsWith('mutation') && { authorization: `Bearer ${TOKEN}` }),
    };
    return new Promise((resolve) => {
      const fail = ({ code }: NodeJS.ErrnoException): void => resolve({ failure: String(code) });
      const sending = request(
        { agent: this.#agent, method: 'POST', hostname, port, path: '/graphql', headers },
        (response) => {
          let body = '';
          response.setEncoding('utf8').on('error', fail);
          response.on('data', (chunk) => {
            body += chunk;
          });
          response.on('end', () => resolve(toReply(body, response.headers['cache-status'])));
        },
      );
      sending.on('error', fail).on('timeout', () => {
        resolve({ failure: 'ETIMEDOUT' });
        sending.destroy();
      });
      sending.end(JSON.stringify({ query, operationName, variables }));
    });
  }

  close(): void {
    this.#agent.destroy();
  }
}

function toReply<Result>(body: string, cacheStatus: unknown): Reply<Result> {
  const { data, errors, extensions } = JSON.parse(body);
  if (errors) return { failure: errors[0].extensions?.code ?? errors[0].message };
  const tier = /detail=(\w+)/.exec(String(cacheStatus))?.[1] ?? 'none';
  return { result: data.result, stale: extensions?.stale === true, tier };
}
