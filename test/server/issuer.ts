/** An identity provider for tests: a key server, and JWTs that it vouches for. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from 'jose';

const ours = await generateKeyPair('ES256');
export const keys = JSON.stringify({
  keys: [{ ...(await exportJWK(ours.publicKey)), kid: 'one' }],
});
export const keyServer = createServer((request, response) => {
  if (request.url === '/jwks') response.end(keys);
  else if (request.url === '/silent') keyServer.emit('held', () => response.end(keys));
  else response.writeHead(502).end();
});
await once(keyServer.listen(0, '127.0.0.1'), 'listening');
// Test files share their modules, so it stays open until the process ends.
keyServer.unref();
export const keyOrigin = `http://127.0.0.1:${(keyServer.address() as AddressInfo).port}`;

export const JWT_ENV = {
  JWKS_URL: `${keyOrigin}/jwks`,
  JWT_ISSUER: 'https://issuer.example',
  JWT_AUDIENCE: 'shopgraph',
};

export const claims = {
  iss: 'https://issuer.example',
  aud: 'shopgraph',
  exp: Math.floor(Date.now() / 1000) + 3_600,
  scope: 'openid shops:write',
};

export function jwt(
  changes: JWTPayload = {},
  key: CryptoKey | Uint8Array = ours.privateKey,
  alg = 'ES256',
) {
  return new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg, kid: 'one' }).sign(key);
}

export function ownerOf(...shopIds: (number | string)[]) {
  return jwt({ sub: 'ana', scope: 'shops:own', shop_ids: shopIds });
}
