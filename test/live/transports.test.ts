import { request } from 'node:http';
import { buildSchema, type GraphQLField } from 'graphql';
import { describe, expect, it } from 'vitest';
import { typeDefs } from '../../src/catalog/index.ts';
import { forTest, post, RENAME, repeat, sharedServer } from '../server/helpers.ts';
import {
  codeOf,
  connect,
  LIVE_SHOP,
  metric,
  named,
  rawSocket,
  TRANSPORTS,
  update,
} from './clients.ts';

const server = sharedServer({ shops: 30, env: { CORS_ORIGINS: 'https://shop.example' } });

it('gives each subscription the type and arguments of its query', () => {
  const schema = buildSchema(typeDefs);
  const shape = ({ type, args }: GraphQLField<unknown, unknown>) => [
    String(type),
    args.map((arg) => [arg.name, String(arg.type), arg.defaultValue, arg.description]),
  ];
  const fields = Object.values(schema.getSubscriptionType()?.getFields() ?? {});
  const queries = fields.map(({ name }) => schema.getQueryType()?.getFields()[name]);
  expect(fields).toHaveLength(8);
  expect(fields.map(shape)).toEqual(queries.map((query) => query && shape(query)));
});

describe.each(TRANSPORTS)('over %s', (transport) => {
  it('each field answers as its query does', async () => {
    const subscribe = connect(transport, server);
    for (const selection of [
      'shop(id: 1) { name vouchers { title } }',
      'shop(id: 999) { name }',
      'shopsByIds(ids: [2, 999]) { id type { name } }',
      'voucher(id: 1) { title }',
      'shops(first: 3) { totalCount nodes { id } }',
      'shops(first: 101) { nodes { id } }',
      'nearbyShops(center: { latitude: 30.3, longitude: 120.1 }) { nodes { id } }',
      'searchShops(text: "a") { nodes { id } }',
    ]) {
      const { data, errors } = await server.graphql(`       query { ${selection} }`);
      const live = subscribe(`subscription { ${selection} }`);
      expect(await live.next(), selection).toEqual({ data, errors });
    }
  });

  it('sends what differs, and stops when the client does', async () => {
    const query = `subscription { ...Root } fragment Root on Subscription { shop(id: 3) { name } }`;
    const live = connect(transport, server)(query);
    await live.next();
    for (const n of [1, 2, 3, 4, 5, 6]) {
      const name = `${transport} 茶 "${n}"`;
      await update(server, 3, { sold: n });
      await update(server, 3, { name });
      expect(await live.next()).toEqual(named(name));
    }
    expect(await metric(server, `live_connections{transport="${transport}"}`)).toBe(1);
    await live.stop();
    await expect.poll(() => metric(server, 'live_subscriptions')).toBe(0);
    await expect.poll(() => metric(server, `live_connections{transport="${transport}"}`)).toBe(0);
  });

  it('answers a query or a mutation once', async () => {
    const variables = { id: 4, name: transport };
    const failedBefore = await metric(server, 'requests_failed_total');
    expect(codeOf(await connect(transport, server)(RENAME, variables).next())).toBe(
      'UNAUTHENTICATED',
    );
    const send = connect(transport, server, server.token);
    expect((await send(RENAME, variables).next()).data.updateShop.shop.name).toBe(transport);
    const query = send('{ shop(id: 4) { name } }');
    expect(await query.next()).toEqual(named(transport));
    expect(await query.next()).toEqual({ extensions: 'complete' });
    expect(await metric(server, 'requests_failed_total')).toBe(failedBefore + 1);
  });

  it.each([
    ['subscription {', 'GRAPHQL_PARSE_FAILED', 'Syntax Error'],
    ['subscription { shop(id: 1) { nme } }', 'GRAPHQL_VALIDATION_FAILED', '"nme"'],
    [
      'subscription { a: shop(id: 1) { id } shop(id: 2) { id } }',
      'GRAPHQL_VALIDATION_FAILED',
      'one',
    ],
    [LIVE_SHOP, 'BAD_USER_INPUT', '"$id"'],
    [
      'subscription A { shop(id: 1) { id } } query B { __typename }',
      'OPERATION_RESOLUTION_FAILURE',
      'name',
    ],
    [
      'subscription ($on: Boolean!) { shop(id: 1) @skip(if: $on) { id } }',
      'GRAPHQL_VALIDATION_FAILED',
      '@skip',
    ],
  ])('refuses %s', async (query, code, message) => {
    expect(await connect(transport, server)(query).next()).toMatchObject({
      errors: [{ message: expect.stringContaining(message), extensions: { code } }],
    });
  });

  it('says what is wrong with the value of a variable', async () => {
    const { errors } = await connect(transport, server)(LIVE_SHOP, { id: true }).next();
    expect(errors).toMatchObject([{ message: expect.stringContaining('ID cannot represent') }]);
  });

  it('tells its client to reconnect at shutdown', async () => {
    const leaving = await forTest(server.another());
    const address = { url: leaving.url };
    const live = connect(transport, address)(LIVE_SHOP, { id: 5 });
    await live.next();
    address.url = server.url;
    await leaving.close();
    await update(server, 5, { name: transport });
    await live.until(({ data }) => data.shop.name === transport);
    expect(await metric(server, 'live_subscriptions')).toBe(1);
  });
});

describe('a WebSocket', () => {
  it('is open to CORS_ORIGINS and to our own pages', async () => {
    for (const origin of ['https://shop.example', server.url]) await rawSocket(server, { origin });
    for (const origin of ['https://other.example', 'null']) {
      await expect(rawSocket(server, { origin })).rejects.toThrow('403');
    }
  });

  const subscribe = {
    id: '1',
    type: 'subscribe',
    payload: { query: 'subscription { shop(id: 1) { id } }' },
  };
  const init = { type: 'connection_init' };
  it.each([
    ['a subscribe before the init', [subscribe], 4401],
    ['two inits', [init, init], 4429],
    ['an id in use', [init, subscribe, subscribe], 4409],
    ['a long id', [init, { ...subscribe, id: 'x'.repeat(257) }], 4400],
    ['nonsense', [init, 'hello'], 4400],
    ['a message past MAX_BODY_BYTES', [init, 'x'.repeat(102_400)], 1009],
  ])('is closed for %s', async (_, messages, code) => {
    const socket = await rawSocket(server, {}, false);
    for (const message of messages) socket.send(message);
    expect(await socket.closed).toBe(code);
  });

  it('answers pings, and lets an id be used again', async () => {
    const socket = await rawSocket(server);
    socket.send({ type: 'ping' });
    expect(await socket.next()).toEqual({ type: 'pong' });
    socket.subscribe('é"', 'subscription { shop(id: 1) { id } }');
    socket.send({ id: 'é"', type: 'complete' });
    socket.subscribe('é"', 'subscription { shop(id: 2) { id } }');
    expect(await socket.next()).toEqual({
      id: 'é"',
      type: 'next',
      payload: { data: { shop: { id: '2' } } },
    });
  });
});

describe('HTTP', () => {
  const query = 'subscription { shop(id: 1) { id } }';
  const firstChunk = async ({ body }: Response) => {
    for await (const chunk of body ?? []) return Buffer.from(chunk).toString();
    return undefined;
  };
  const get = (search: Record<string, string>) =>
    fetch(`${server.url}/graphql?${new URLSearchParams(search)}`, {
      headers: { accept: 'text/event-stream', origin: 'https://shop.example' },
    });

  it('streams to a GET, as an EventSource sends it, but does not write', async () => {
    const response = await get({ query });
    expect(response.headers.get('access-control-allow-origin')).toBe('https://shop.example');
    expect(await firstChunk(response)).toBe('event: next\ndata: {"data":{"shop":{"id":"1"}}}\n\n');
    expect(
      await (await get({ query: 'mutation { deleteShop(id: 1) { __typename } }' })).text(),
    ).toContain('POST');
    expect(await (await get({ query, variables: '7' })).text()).toContain(
      'variables search parameter should contain a JSON-encoded object',
    );
  });

  it('streams only a subscription to a client that accepts JSON too', async () => {
    const accept = 'application/json, text/event-stream';
    const ask = (query: string) => post(server, JSON.stringify({ query }), { accept });
    expect(await firstChunk(await ask(query))).toContain('event: next');
    expect(await (await ask('{ __typename }')).json()).toEqual({ data: { __typename: 'Query' } });
  });

  it('streams a query whose response is in the memo', async () => {
    const body = JSON.stringify({ query: '{ shop(id: 2) { id } }' });
    await repeat(async () => (await post(server, body)).text());
    const response = await post(server, body, { accept: 'text/event-stream' });
    expect(await response.text()).toBe(
      'event: next\ndata: {"data":{"shop":{"id":"2"}}}\n\nevent: complete\ndata:\n\n',
    );
  });

  it('says what a subscription needs, each time', async () => {
    for (let i = 0; i < 3; i++) {
      expect((await server.graphql(query)).errors?.[0].message).toContain('needs a WebSocket');
    }
  });

  it('still answers a client that offers an upgrade to HTTP/2', async () => {
    const headers = { connection: 'Upgrade', upgrade: 'h2c', 'content-type': 'application/json' };
    const status = await new Promise((resolve) =>
      request(`${server.url}/graphql`, { method: 'POST', headers, agent: false }, (response) =>
        resolve(response.resume().statusCode),
      ).end('{"query":"{ __typename }"}'),
    );
    expect(status).toBe(200);
  });
});
