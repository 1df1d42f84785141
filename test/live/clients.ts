import { on, once } from 'node:events';
import { createClient as createSseClient } from 'graphql-sse';
import { createClient } from 'graphql-ws';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { ADMIN_TOKEN, type Answer, type TestServer } from '../support/server.ts';

export const TRANSPORTS = ['websocket', 'sse'] as const;
export const LIVE_SHOP = 'subscription ($id: ID!) { shop(id: $id) { name } }';

export type Result = Pick<Answer, 'data' | 'errors' | 'extensions'>;
type Server = { url: string };

export const socketUrl = ({ url }: Server) => `${url.replace('http', 'ws')}/graphql`;

/** The transport's stock client, which reconnects at once. */
export function connect(transport: (typeof TRANSPORTS)[number], server: Server, token?: string) {
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const client =
    transport === 'sse'
      ? createSseClient({ url: () => `${server.url}/graphql`, headers, retry: async () => {} })
      : createClient({
          url: () => socketUrl(server),
          webSocketImpl: WebSocket,
          connectionParams: headers,
          retryWait: async () => {},
        });
  onTestFinished(() => client.dispose());

  return (query: string, variables?: Record<string, unknown>) => {
    const results = client.iterate({ query, variables });
    /** An operation that ends with errors gives them as a result, as it does over SSE. */
    const next = (): Promise<Result> =>
      results.next().then(
        ({ value }) => value ?? { extensions: 'complete' },
        (errors) => (Array.isArray(errors) ? { errors } : Promise.reject(errors)),
      );
    return {
      next,
      stop: () => results.return?.(undefined),
      /** Every result up to the first that passes. */
      async until(passes: (result: Result) => boolean) {
        const seen = [await next()];
        while (!passes(seen.at(-1) as Result)) {
          if (seen.at(-1)?.extensions === 'complete') throw new Error(JSON.stringify(seen));
          seen.push(await next());
        }
        return seen;
      },
    };
  };
}

/** A WebSocket that sends whatever the test says. */
export async function rawSocket(
  server: Server,
  options: WebSocket.ClientOptions = {},
  init = true,
) {
  const ws = new WebSocket(socketUrl(server), 'graphql-transport-ws', options);
  onTestFinished(() => ws.terminate());
  const messages = on(ws, 'message');
  const closed = new Promise<number>((resolve) => ws.on('close', resolve));
  await once(ws, 'open');
  const send = (message: unknown) => ws.send(JSON.stringify(message));
  const next = async () => JSON.parse(String((await messages.next()).value[0]));
  if (init) {
    send({ type: 'connection_init' });
    await next();
  }
  const subscribe = (id: string, query: string, variables?: object) =>
    send({ id, type: 'subscribe', payload: { query, variables } });
  return { ws, send, next, subscribe, closed };
}

/** The value of a series, such as `live_dropped_total{reason="silent"}`. */
export async function metric({ url }: TestServer, series: string) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const lines = (await (await fetch(`${url}/metrics`, { headers })).text()).split('\n');
  return Number(lines.find((line) => line.startsWith(`shopgraph_${series} `))?.split(' ')[1]);
}

export async function update(server: TestServer, id: number, input: object) {
  const { data, errors } = await server.graphql(
    `mutation ($id: ID!, $input: UpdateShopInput!) {
      updateShop(id: $id, input: $input) { userErrors { message } }
    }`,
    { id, input },
    { token: true },
  );
  const problems = errors ?? data.updateShop.userErrors;
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
}

export const named = (name: string) => ({ data: { shop: { name } } });
export const codeOf = ({ errors }: Result) => errors?.[0].extensions.code;
