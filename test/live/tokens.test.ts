import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { forTest, RENAME, sharedServer } from '../server/helpers.ts';
import { JWT_ENV, jwt, keyOrigin, keyServer, ownerOf } from '../server/issuer.ts';
import { codeOf, connect, LIVE_SHOP, named, rawSocket, TRANSPORTS, update } from './clients.ts';

const server = sharedServer({ shops: 10, env: JWT_ENV });

const PRIVATE = `subscription ($id: ID!) {
  shop(id: $id) { name vouchers(includeInactive: true) { id } }
}`;

describe.each(TRANSPORTS)('over %s', (transport) => {
  it('callers of one subscription each get what their rights allow', async () => {
    const callers: [string | undefined, string | undefined][] = [
      [server.token, undefined],
      [undefined, 'UNAUTHENTICATED'],
      [await ownerOf(1), undefined],
      [await ownerOf(2), 'FORBIDDEN'],
      [await jwt({ scope: 'metrics:read' }), 'FORBIDDEN'],
      ['wrong', 'UNAUTHENTICATED'],
    ];
    const lives = callers.map(([token]) => connect(transport, server, token)(PRIVATE, { id: 1 }));
    for (const [index, [token, code]] of callers.entries()) {
      const result = await lives[index].next();
      const overHttp = await server.graphql(
        PRIVATE.replace('subscription', '       query'),
        { id: 1 },
        { token },
      );
      expect(codeOf(result)).toBe(code);
      expect(result).toEqual({ data: overHttp.data, errors: overHttp.errors });
    }

    await update(server, 1, { name: transport });
    expect((await lives[2].next()).data.shop.name).toBe(transport);
    const other = connect(transport, server, await ownerOf(2));
    expect(codeOf(await other(RENAME, { id: 1, name: 'Taken' }).next())).toBe('FORBIDDEN');
    expect((await other(RENAME, { id: 2, name: 'Own' }).next()).errors).toBeUndefined();
  });

  it('a token that expires ends what needed it, and nothing else', async () => {
    const issuedAt = Date.now();
    const token = await jwt({ exp: (issuedAt + 50) / 1000 });
    const now = vi.spyOn(Date, 'now').mockReturnValue(issuedAt);
    onTestFinished(() => now.mockRestore());
    const subscribe = connect(transport, server, token);
    const [needsIt, isPublic] = [subscribe(PRIVATE, { id: 3 }), subscribe(LIVE_SHOP, { id: 3 })];
    expect((await needsIt.next()).errors).toBeUndefined();
    await isPublic.next();

    now.mockRestore();
    expect((await needsIt.next()).errors).toEqual([
      { message: 'The token has expired.', extensions: { code: 'UNAUTHENTICATED' } },
    ]);
    expect(await needsIt.next()).toEqual({ extensions: 'complete' });
    // As over HTTP, a new operation allows for 5 s of difference between clocks.
    vi.useFakeTimers({ toFake: ['Date'], now: issuedAt + 7_000 });
    const late = await subscribe(RENAME, { id: 3, name: 'Late' }).next().finally(vi.useRealTimers);
    expect(codeOf(late)).toBe('UNAUTHENTICATED');
    await update(server, 3, { name: transport });
    expect(await isPublic.next()).toEqual(named(transport));
  });
});

it("takes a WebSocket's token from its handshake too", async () => {
  const socket = await rawSocket(server, { headers: { authorization: `Bearer ${server.token}` } });
  socket.subscribe('1', PRIVATE, { id: 4 });
  expect((await socket.next()).payload).toEqual({ data: { shop: expect.any(Object) } });
});

it('lets only what needs the token wait for the key server', async () => {
  const waiting = await forTest(server.another({ JWKS_URL: `${keyOrigin}/silent` }));
  const held = once(keyServer, 'held');
  const subscribe = connect('websocket', waiting, await jwt());
  const needsIt = subscribe(PRIVATE, { id: 5 });
  expect((await subscribe(LIVE_SHOP, { id: 5 }).next()).errors).toBeUndefined();

  const [answer] = await held;
  answer();
  expect(await needsIt.next()).toEqual({ data: { shop: expect.any(Object) } });
});
