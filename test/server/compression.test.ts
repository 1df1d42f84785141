import { request } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { ResponseMemo } from '../../src/server/http/response-memo.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ shops: 50 });
});
afterAll(() => server?.close());

const DECODE = { br: zlib.brotliDecompressSync, gzip: zlib.gunzipSync };

/** `fetch` would choose the header itself, and hide the encoding. */
async function get(path: string, headers = {}, from = server) {
  const response = await new Promise<import('node:http').IncomingMessage>((resolve, reject) =>
    request(from.url + path, { headers }, resolve)
      .on('error', reject)
      .end(),
  );
  const sent = await buffer(response);
  const encoding = response.headers['content-encoding'];
  const text = String(encoding ? DECODE[encoding](sent) : sent);
  return { status: response.statusCode, headers: response.headers, encoding, sent, text };
}

const page = (first: number) =>
  `/graphql?query=${encodeURIComponent(`{ shops(first: ${first}) { nodes { id name address } } }`)}`;

it.each([
  ['gzip, deflate, br, zstd', 'br'],
  ['gzip', 'gzip'],
  ['br;q=0.5, gzip', 'gzip'],
  ['*', 'br'],
  ['br;q=0, gzip;q=0', undefined],
  ['identity, gzip;q=0.1', undefined],
  ['deflate', undefined],
  ['identity;q=0', undefined],
  [';;;', undefined],
])('answers Accept-Encoding: %s in %s, with one body and one ETag', async (accepted, encoding) => {
  const plain = await get(page(50));
  const answer = await get(page(50), { 'accept-encoding': accepted });
  expect(answer).toMatchObject({ status: 200, encoding, text: plain.text });
  expect(answer.sent.length < plain.sent.length / 2).toBe(encoding !== undefined);
  for (const { headers } of [plain, answer]) {
    expect(headers).toMatchObject({ etag: plain.headers.etag, vary: 'Accept, Accept-Encoding' });
  }
});

it('sends a 304 with the same Vary, and a small answer plain', async () => {
  const headers = { 'accept-encoding': 'gzip' };
  const { etag } = (await get(page(40), headers)).headers;
  expect(await get(page(40), { ...headers, 'if-none-match': etag })).toMatchObject({
    status: 304,
    encoding: undefined,
    headers: { vary: 'Accept, Accept-Encoding' },
  });
  expect(await get(page(1), headers)).toMatchObject({
    encoding: undefined,
    headers: { vary: 'Accept' },
  });
});

it('compresses nothing for a hit in the memo, and sends new bytes after a write', async () => {
  const spy = vi.spyOn(zlib, 'brotliCompressSync');
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  const ask = () => get(page(49), { 'accept-encoding': 'br' });
  await expect
    .poll(async () => {
      spy.mockClear();
      return (await ask()).headers['cache-status'];
    })
    .toContain('memo');
  expect(spy).not.toHaveBeenCalled();

  const { id } = JSON.parse((await ask()).text).data.shops.nodes[0];
  const rename = `mutation { updateShop(id: ${id}, input: { name: "茶 House" }) { shop { id } } }`;
  await server.graphql(rename, {}, { token: true });
  expect((await ask()).text).toContain('茶 House');
  expect(spy).toHaveBeenCalled();
});

it("counts compressed bytes towards the memo's size", () => {
  const bytes = Array.from({ length: 1_000 }, (_, i) => (i * 7919).toString(36)).join('');
  const memo = new ResponseMemo(16 * (bytes.length + 300));
  const receipt = { bytes: 0, holds: () => true };
  memo.set('key', { status: 200, bytes, isGet: true, receipt });
  expect(memo.get('key', true)).toBeDefined();
  expect(memo.get('key', true, 'gzip')?.gzip).toBeDefined();
  expect(memo.get('key', true)).toBeUndefined();
});

it('compresses the metrics too, and nothing with COMPRESSION=off', async () => {
  const off = await server.another({ COMPRESSION: 'off' });
  onTestFinished(() => off.close());
  const headers = { 'accept-encoding': 'gzip', authorization: `Bearer ${server.token}` };
  expect(await get('/metrics', headers)).toMatchObject({
    encoding: 'gzip',
    text: expect.stringContaining('shopgraph_workers 1'),
  });
  expect((await get('/metrics', headers, off)).encoding).toBeUndefined();
  expect(await get(page(50), headers, off)).toMatchObject({
    encoding: undefined,
    headers: { vary: 'Accept' },
  });
});
