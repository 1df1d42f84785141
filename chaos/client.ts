import { Connection, type Response } from './connection.ts';

export const TOKEN = 'chaos';

const READ_CONNECTIONS = 4;
const READ_HEADERS = 'content-type: application/json\r\n';
const WRITE_HEADERS = `${READ_HEADERS}authorization: Bearer ${TOKEN}\r\n`;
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
  readonly #url: URL;
  readonly #forReads: Connection[];
  /** A write can take a second, so each has a connection to itself. These are the free ones. */
  readonly #forWrites: Connection[] = [];
  #reads = 0;

  constructor(origin: string) {
    this.#url = new URL('/graphql', origin);
    this.#forReads = Array.from({ length: READ_CONNECTIONS }, () => new Connection(this.#url));
  }

  /** It never rejects for a fault. */
  async send<Result>(operationName: Operation, variables: object): Promise<Reply<Result>> {
    const query = OPERATIONS[operationName];
    const writes = query.startsWith('mutation');
    const connection = writes
      ? (this.#forWrites.pop() ?? new Connection(this.#url))
      : (this.#forReads[this.#reads++ % READ_CONNECTIONS] as Connection);
    const body = JSON.stringify({ query, operationName, variables });
    const reply = await connection
      .post(writes ? WRITE_HEADERS : READ_HEADERS, body)
      .then(toReply<Result>, ({ message }: Error) => ({ failure: message }));
    if (writes) this.#forWrites.push(connection);
    return reply;
  }

  /** Call it when no write is under way. */
  close(): void {
    for (const connection of [...this.#forReads, ...this.#forWrites]) connection.close();
  }
}

function toReply<Result>({ head, body }: Response): Reply<Result> {
  const { data, errors, extensions } = JSON.parse(body);
  if (errors) return { failure: errors[0].extensions?.code ?? errors[0].message };
  const tier = /detail=(\w+)/.exec(head)?.[1] ?? 'none';
  return { result: data.result, stale: extensions?.stale === true, tier };
}
