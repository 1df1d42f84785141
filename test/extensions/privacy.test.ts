/** No viewer's result reaches another, whichever path answers. */
import { describe, expect, it } from 'vitest';
import { defineConfig } from '../../src/extensions/public.ts';
import { connect, metric, TRANSPORTS, update } from '../live/clients.ts';
import { forTest, repeat, sharedServer } from '../server/helpers.ts';
import { JWT_ENV, jwt, keyOrigin, ownerOf } from '../server/issuer.ts';

const { extensions } = defineConfig({
  extensions: [
    {
      pure: true,
      typeDefs: `extend type Shop { greeting: String!, length: Int! }
        extend type Mutation { who: String, anyone: String @public }`,
      resolvers: {
        Shop: {
          // It reads the viewer only once the shop's name asks for that.
          greeting: ({ name }, _, context) =>
            name.startsWith('Hello') ? `${name} ${context.viewer?.id ?? 'stranger'}` : name,
          length: ({ name }) => name.length,
        },
        Mutation: {
          who: (_, __, { viewer }) => viewer?.id,
          anyone: (_, __, { viewer }) => viewer?.id ?? null,
        },
      },
    },
    {
      typeDefs: 'extend type Query { random: Float! }',
      resolvers: { Query: { random: () => Math.random() } },
    },
  ],
});
const server = sharedServer({ shops: 10, env: JWT_ENV, extensions });

const tokens = {
  ana: await jwt({ sub: 'ana', scope: 'openid' }),
  bo: await jwt({ sub: 'bo', scope: 'openid' }),
  stranger: undefined,
};
const greeting = (id: number) => `{ shop(id: ${id}) { greeting } }`;

describe('the viewer', () => {
  it('is the subject of any valid JWT, with its scopes and own shops', async () => {
    const viewerOf = async (token?: string | boolean) =>
      (await server.graphql('{ viewer { id scopes shops { id } } }', {}, { token })).data.viewer;
    expect(await viewerOf(tokens.bo)).toEqual({ id: 'bo', scopes: ['openid'], shops: [] });
    expect((await viewerOf(await ownerOf(2, 999, '1'))).shops).toEqual([{ id: '2' }, { id: '1' }]);
    const expired = await jwt({ sub: 'ana', exp: 1 });
    for (const token of [undefined, 'wrong', true, expired, await jwt()]) {
      expect(await viewerOf(token)).toBeNull();
    }
  });

  it('is not taken for signed out while the key server is down', async () => {
    const cutOff = await forTest(server.another({ JWKS_URL: `${keyOrigin}/down` }));
    const { errors } = await cutOff.graphql('{ viewer { id } }', {}, { token: tokens.ana });
    expect(errors).toMatchObject([{ extensions: { code: 'UNAVAILABLE' } }]);
  });

  it("is needed by an extension's mutation, unless that is @public", async () => {
    const send = (field: string, token?: string | boolean) =>
      server.graphql(`mutation { ${field} }`, {}, { token });
    expect((await send('who', tokens.ana)).data).toEqual({ who: 'ana' });
    for (const token of [undefined, 'wrong', true]) {
      expect((await send('who', token)).errors?.[0].extensions.code).toBe('UNAUTHENTICATED');
      const { data, errors } = await send('anyone', token);
      expect([data, errors]).toEqual([{ anyone: null }, undefined]);
    }
  });
});

describe.each(['GET', 'POST'] as const)('by %s', (method) => {
  it('neither the memo nor a shared cache may keep what read the viewer', async () => {
    const id = method === 'GET' ? 1 : 2;
    const ask = (token?: string) => server.graphql(greeting(id), undefined, { method, token });
    expect((await repeat(() => ask(tokens.ana))).tier).toBe('memo');

    await update(server, id, { name: 'Hello' });
    // Often enough for the query to be compiled, and in each order.
    for (const name of ['stranger', 'ana', 'bo', 'stranger', 'bo', 'ana'] as const) {
      for (let sending = 0; sending < 3; sending++) {
        const { data, tier, headers } = await ask(tokens[name]);
        expect(data.shop.greeting).toBe(`Hello ${name}`);
        expect(tier).not.toBe('memo');
        expect([headers.get('cache-control'), headers.get('etag')]).toEqual([
          'private, no-store',
          null,
        ]);
      }
    }
  });
});

it('the memo keeps nothing that an extension which is not pure has resolved', async () => {
  expect((await repeat(() => server.graphql('{ shop(id: 3) { length } }'))).tier).toBe('memo');
  const seen = new Set();
  for (let i = 0; i < 6; i++) seen.add((await server.graphql('{ random }')).data.random);
  expect(seen.size).toBe(6);
});

describe.each(TRANSPORTS)('over %s', (transport) => {
  it('a shared live query is parted on the run that first reads the viewer', async () => {
    const id = transport === 'sse' ? 4 : 5;
    await update(server, id, { name: 'Plain' });
    const subscribe = (token?: string) =>
      connect(transport, server, token)(`subscription ${greeting(id)}`);
    const lives = Object.values(tokens).map(subscribe);
    const nextOfAll = async () =>
      (await Promise.all(lives.map((live) => live.next()))).map(({ data }) => data.shop.greeting);
    expect(await nextOfAll()).toEqual(['Plain', 'Plain', 'Plain']);

    const runs = await metric(server, 'live_runs_total');
    await update(server, id, { name: 'Shared' });
    expect(await nextOfAll()).toEqual(['Shared', 'Shared', 'Shared']);
    expect(await metric(server, 'live_runs_total')).toBeLessThan(runs + 3);

    for (const name of ['Hello', 'Hello again,']) {
      await update(server, id, { name });
      expect(await nextOfAll()).toEqual([`${name} ana`, `${name} bo`, `${name} stranger`]);
    }
    for (const [name, token] of Object.entries(tokens)) {
      expect((await subscribe(token).next()).data.shop.greeting).toBe(`Hello again, ${name}`);
      const once = await connect(transport, server, token)(greeting(id)).next();
      expect(once.data.shop.greeting).toBe(`Hello again, ${name}`);
    }
  });
});
