import { once } from 'node:events';
import { beforeAll, describe, expect, it } from 'vitest';
import { readSettings } from '../../src/server/index.ts';
import { MUTATIONS } from '../support/mutations.ts';
import { sql } from '../support/servers.ts';
import { capturedLog, forTest, RENAME, repeat, sharedServer } from './helpers.ts';
import { JWT_ENV, jwt, keyOrigin, keyServer, ownerOf } from './issuer.ts';

const { logger, lines } = capturedLog('info');
const server = sharedServer({
  logger,
  env: { ...JWT_ENV, METRICS_TOKEN: 'metrics-token', FEDERATION: 'on' },
});
const inSql = (statement: string) => sql(server.env.DATABASE_URL as string, statement);

beforeAll(async () => {
  await inSql("INSERT INTO shops (name) VALUES ('One'), ('Two'), ('Three')");
  await inSql(`INSERT INTO vouchers (shop_id, title, price, value, active)
    VALUES (1, 'On sale', 1, 2, TRUE), (2, 'Secret', 1, 2, FALSE)`);
  await server.services.catalog.invalidateAll();
  // Derives the shops now, and not while a test compares their rows.
  await server.graphql('mutation { syncCache }', {}, { token: true });
});

async function outcome(token: string | undefined, query: string, variables?: object) {
  const { errors } = await server.graphql(query, variables, { token });
  return errors?.[0].extensions.code ?? 'allowed';
}

/** Tries every mutation, and gives those that were not forbidden. */
async function mutationsOpenTo(token: string) {
  const open = [];
  for (const [name, rest] of Object.entries(MUTATIONS)) {
    if ((await outcome(token, `mutation { ${name}${rest} }`)) !== 'FORBIDDEN') open.push(name);
  }
  return open;
}

async function statusOf(path: string, token: string) {
  const headers = { authorization: `Bearer ${token}` };
  return (await fetch(server.url + path, { headers })).status;
}

const UPDATE = `mutation ($input: UpdateShopInput!) {
  updateShop(id: 1, input: $input) { userErrors { message } }
}`;

describe('an owner', () => {
  it.each([
    ['other shops', { shop_ids: [2, 11] }],
    ['no list', {}],
    ['text for a list', { shop_ids: '1' }],
    ['a list of other things', { shop_ids: [[1], null, true, '1x', 1.5] }],
    ['the list but not the scope', { shop_ids: [1], scope: 'openid' }],
  ])('with %s can change nothing of a shop', async (_name, claims) => {
    const everything = () =>
      Promise.all(['shops', 'vouchers'].map((t) => inSql(`SELECT * FROM ${t}`)));
    const before = await everything();
    expect(await mutationsOpenTo(await jwt({ scope: 'shops:own', ...claims }))).toEqual([]);
    expect(await everything()).toEqual(before);
  });

  it('may update their shop and manage its vouchers, and no more', async () => {
    expect(await mutationsOpenTo(await ownerOf('1'))).toEqual([
      'updateShop',
      'createVoucher',
      'updateVoucher',
      'deleteVoucher',
    ]);
    const { data } = await server.graphql('{ shop(id: 1) { name vouchers { id } } }');
    expect(data.shop).toEqual({ name: 'A', vouchers: [{ id: '3' }] });
  });

  it.each([
    { score: 5 },
    { score: null },
    { sold: 9 },
    { commentCount: 9 },
    { featured: true },
    { externalId: 'mine' },
  ])('may not set %o, nor anything beside it', async (field) => {
    const input = { name: 'Sneaked in', ...field };
    const { errors } = await server.graphql(UPDATE, { input }, { token: await ownerOf(1) });
    expect(errors).toMatchObject([
      {
        message: expect.stringContaining(Object.keys(field).join()),
        extensions: { code: 'FORBIDDEN' },
      },
    ]);
    expect(await inSql("SELECT id FROM shops WHERE name = 'Sneaked in'")).toEqual([]);
  });

  it('may set all of those with shops:write as well', async () => {
    const token = await jwt({ scope: 'shops:own shops:write', shop_ids: [] });
    expect(await outcome(token, UPDATE, { input: { score: 5 } })).toBe('allowed');
  });

  it("cannot empty other shops' cached vouchers by deleting one that is missing", async () => {
    const read = () => server.graphql('{ shop(id: 3) { vouchers { id } } }');
    await read();
    const { data } = await server.graphql(
      'mutation { deleteVoucher(id: 999) { userErrors { code } } }',
      undefined,
      { token: await ownerOf(1) },
    );
    expect(data.deleteVoucher.userErrors).toEqual([{ code: 'NOT_FOUND' }]);
    expect((await read()).tier).toBe('lru');
  });

  it.each([
    '{ voucher(id: 2) { title } }',
    '{ shop(id: 2) { vouchers(includeInactive: true) { title } } }',
    '{ shops { nodes { vouchers(includeInactive: true) { title } } } }',
    '{ _entities(representations: [{ __typename: "Voucher", id: 2 }]) { ... on Voucher { title } } }',
  ])('alone sees an inactive voucher in %s, however often it is asked', async (query) => {
    const [owner, other] = await Promise.all([ownerOf(1, 2, 3), ownerOf(1, 3)]);
    for (const method of ['GET', 'POST'] as const) {
      const ask = (token: string) => repeat(() => server.graphql(query, {}, { method, token }), 6);
      expect(JSON.stringify((await ask(owner)).data)).toContain('Secret');
      const refused = await ask(other);
      expect(JSON.stringify(refused.data)).not.toContain('Secret');
      expect(refused.errors).toMatchObject([{ extensions: { code: 'FORBIDDEN' } }]);
      expect((await ask(owner)).errors).toBeUndefined();
    }
  });

  it('sees nothing of the cache or the metrics', async () => {
    const token = await ownerOf(1);
    expect(await outcome(token, '{ cacheEntry(key: "shop:1") { key } }')).toBe('FORBIDDEN');
    const headers = { 'x-cache-trace': '1' };
    const traced = await server.graphql('{ shop(id: 1) { id } }', {}, { token, headers });
    expect(traced.extensions).toBeUndefined();
    expect(await statusOf('/metrics', token)).toBe(403);
    expect(await statusOf('/dashboard/data', token)).toBe(403);
  });
});

describe('a token for metrics', () => {
  it.each([
    ['METRICS_TOKEN', async () => 'metrics-token'],
    ['metrics:read', () => jwt({ scope: 'metrics:read' })],
  ])('%s opens the figures and nothing else', async (_name, make) => {
    const token = await make();
    expect(await statusOf('/metrics', token)).toBe(200);
    expect(await statusOf('/dashboard/data', token)).toBe(200);
    expect(await mutationsOpenTo(token)).toEqual([]);
    expect(await outcome(token, '{ voucher(id: 2) { id } }')).toBe('FORBIDDEN');
    expect(await outcome(token, '{ cacheEntry(key: "shop:1") { key } }')).toBe('FORBIDDEN');
  });

  it('is refused at the start if it is an admin token too', () => {
    expect(() => readSettings({ ...server.env, METRICS_TOKEN: `a,${server.token}` })).toThrow(
      'METRICS_TOKEN must differ from ADMIN_TOKEN',
    );
  });
});

describe('the log', () => {
  const logged = () => lines.splice(0).filter(({ msg }) => msg === 'Mutation');

  it('has a line for each mutation: who, what, which ids and the outcome', async () => {
    const owner = await ownerOf(1);
    logged();
    const { headers, data } = await server.graphql(
      `mutation {
        createVoucher(input: { shopId: 1, title: "A", price: 1, value: 1 }) { voucher { id } }
        blank: updateShop(id: 1, input: { name: " " }) { __typename }
        theirs: updateShop(id: 2, input: { name: "B" }) { __typename }
      }`,
      undefined,
      { token: owner },
    );
    await server.graphql('mutation { warmShops(ids: [1, "x", 3]) }', {}, { token: true });
    await server.graphql('mutation { invalidateAll }', {}, { token: 'a-wrong-token' });

    const all = JSON.stringify(lines);
    const ana = { caller: 'jwt:ana', reqId: headers.get('x-request-id') };
    expect(data).toBeNull();
    expect(logged()).toMatchObject([
      { ...ana, mutation: 'createVoucher', ids: [expect.any(Number)], shopId: 1, outcome: 'OK' },
      { ...ana, mutation: 'updateShop', ids: [1], outcome: 'INVALID' },
      { ...ana, mutation: 'updateShop', ids: [2], outcome: 'FORBIDDEN' },
      { caller: 'ADMIN_TOKEN#1', mutation: 'warmShops', ids: [1, 3], outcome: 'OK' },
      { caller: 'anonymous', mutation: 'invalidateAll', ids: [], outcome: 'UNAUTHENTICATED' },
    ]);
    for (const token of [owner, server.token, 'a-wrong-token']) expect(all).not.toContain(token);
  });

  it('has one line for a mutation that waited for the key server', async () => {
    const waiting = await forTest(server.another({ JWKS_URL: `${keyOrigin}/silent` }, logger));
    logged();
    const held = once(keyServer, 'held');
    const write = waiting.graphql(RENAME, { id: 1, name: 'B' }, { token: await ownerOf(1) });
    const [sendKeys] = await held;
    sendKeys();
    await write;
    expect(logged()).toMatchObject([{ caller: 'jwt:ana', outcome: 'OK' }]);
  });
});
