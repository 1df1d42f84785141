import { once } from 'node:events';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { forTest, RENAME, repeat, SHOP, sharedServer } from './helpers.ts';
import { claims, JWT_ENV, jwt, keyOrigin, keyServer, keys } from './issuer.ts';

const theirs = await generateKeyPair('ES256');

const server = sharedServer({
  shops: 5,
  env: {
    ADMIN_TOKEN: 'old-token,new-token',
    ...JWT_ENV,
  },
});

async function outcome(token: string | undefined, asked = server) {
  const { errors } = await asked.graphql(RENAME, { id: 1, name: 'Renamed' }, { token });
  return errors?.[0].extensions.code ?? 'allowed';
}

describe('static tokens', () => {
  it('accepts each of several, and nothing like them', async () => {
    expect([await outcome('old-token'), await outcome('new-token')]).toEqual([
      'allowed',
      'allowed',
    ]);
    for (const token of [undefined, 'old-toke', 'OLD-TOKEN', 'old-token,new-token']) {
      expect(await outcome(token)).toBe('UNAUTHENTICATED');
    }
  });

  it('accepts none when none is set', async () => {
    const locked = await forTest(server.another({ ADMIN_TOKEN: '' }));
    for (const token of [undefined, ' ', 'undefined', 'old-token']) {
      expect(await outcome(token, locked)).toBe('UNAUTHENTICATED');
    }
  });
});

describe('JWTs', () => {
  it.each([
    ['the scope', () => jwt(), 'allowed'],
    ['the scope in scp', () => jwt({ scope: undefined, scp: ['shops:write'] }), 'allowed'],
    ['the scope in roles', () => jwt({ scope: undefined, roles: ['shops:write'] }), 'allowed'],
    ['a start 3 s from now', () => jwt({ nbf: Date.now() / 1000 + 3 }), 'allowed'],
    ['a start a minute from now', () => jwt({ nbf: Date.now() / 1000 + 60 }), 'UNAUTHENTICATED'],
    ['an expiry just now', () => jwt({ exp: Date.now() / 1000 - 1 }), 'allowed'],
    ['another scope', () => jwt({ scope: 'shops:write-not' }), 'FORBIDDEN'],
    ['no scope', () => jwt({ scope: undefined }), 'FORBIDDEN'],
    ['another issuer', () => jwt({ iss: 'https://other.example' }), 'UNAUTHENTICATED'],
    ['another audience', () => jwt({ aud: 'other' }), 'UNAUTHENTICATED'],
    ['an expiry in the past', () => jwt({ exp: 1 }), 'UNAUTHENTICATED'],
    ['no expiry', () => jwt({ exp: undefined }), 'UNAUTHENTICATED'],
    ['another signer', () => jwt({}, theirs.privateKey), 'UNAUTHENTICATED'],
    ['the public keys as a secret', () => jwt({}, Buffer.from(keys), 'HS256'), 'UNAUTHENTICATED'],
    ['no signature', async () => new UnsecuredJWT(claims).encode(), 'UNAUTHENTICATED'],
    ['nothing but dots', async () => 'a.b.c', 'UNAUTHENTICATED'],
  ])('with %s', async (_name, make, expected) => {
    expect(await outcome(await make())).toBe(expected);
  });

  it('are not called bad when it is the key server that fails', async () => {
    const cutOff = await forTest(server.another({ JWKS_URL: `${keyOrigin}/down` }));
    expect(await outcome(await jwt(), cutOff)).toBe('UNAVAILABLE');
    expect(await outcome('new-token', cutOff)).toBe('allowed');
    expect((await cutOff.graphql(SHOP, { id: 2 }, { token: await jwt() })).errors).toBeUndefined();
  });

  it('make only what needs them wait for the key server', async () => {
    const waiting = await forTest(server.another({ JWKS_URL: `${keyOrigin}/silent` }));
    const token = await jwt();
    const held = once(keyServer, 'held');
    const write = outcome(token, waiting);
    const [sendKeys] = await held;
    const read = waiting.graphql(
      '{ shop(id: 2) { vouchers(includeInactive: true) { id } } }',
      undefined,
      { token },
    );

    const answer = await waiting.graphql(SHOP, { id: 2 }, { token });
    expect(answer.data.shop.id).toBe('2');
    sendKeys();
    expect(await write).toBe('allowed');
    expect((await read).errors).toBeUndefined();
  });

  it('open /metrics like a static token', async () => {
    const status = async (token: string) =>
      (await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } }))
        .status;
    const tokens = ['new-token', await jwt(), await jwt({ scope: '' }), 'wrong'];
    expect(await Promise.all(tokens.map(status))).toEqual([200, 200, 403, 401]);
  });
});

describe('what needed a token', () => {
  it.each(['GET', 'POST'] as const)('is never given to a %s without one', async (method) => {
    const created = await server.graphql(
      `mutation { createVoucher(input: { shopId: 3, title: "Secret", price: 1, value: 2, active: false }) {
        voucher { id } } }`,
      undefined,
      { token: 'new-token' },
    );
    const { id } = created.data.createVoucher.voucher;
    for (const query of [
      `{ voucher(id: ${id}) { title } }`,
      '{ shop(id: 3) { vouchers(includeInactive: true) { title } } }',
    ]) {
      const ask = (token?: string) => server.graphql(query, undefined, { method, token });
      expect(JSON.stringify((await repeat(() => ask('new-token'), 6)).data)).toContain('Secret');

      const refused = await repeat(() => ask());
      expect(JSON.stringify(refused.data)).not.toContain('Secret');
      expect(refused.errors?.[0].extensions.code).toBe('UNAUTHENTICATED');
      expect(refused.headers.get('cache-control')).toBe('private, no-store');
      expect(JSON.stringify((await ask('new-token')).data)).toContain('Secret');
    }
  });

  it('is all that a bad token spoils', async () => {
    const answer = await repeat(() => server.graphql(SHOP, { id: 4 }, { token: 'wrong' }));
    expect(answer).toMatchObject({ tier: 'memo', data: { shop: { id: '4' } } });
  });
});
