/** examples/dianping, on two instances. */
import { ApolloGateway, IntrospectAndCompose } from '@apollo/gateway';
import { ApolloServer } from '@apollo/server';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { loadExtensions } from '../../src/extensions/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { connect } from '../live/clients.ts';
import { forTest, repeat } from '../server/helpers.ts';
import { JWT_ENV, jwt } from '../server/issuer.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, sql } from '../support/servers.ts';
import { countStatements, type StatementCounter } from '../support/statements.ts';

let a: TestServer;
let b: TestServer;
let mysql: StatementCounter;
let databaseUrl: string;
beforeAll(async () => {
  databaseUrl = await createDatabase();
  mysql = await countStatements(databaseUrl);
  const extensions = await loadExtensions(packagePath('examples/dianping/shopgraph.config.ts'));
  // A busy machine may take long over a crowd.
  const env = { ...JWT_ENV, REQUEST_TIMEOUT_MS: '100000' };
  a = await startTestServer({ shops: 20, databaseUrl: mysql.url, env, extensions });
  b = await a.another();
});
afterAll(async () => {
  await Promise.all([a?.close(), b?.close()]);
  await mysql.close();
});

const customer = (sub: string) => jwt({ sub, scope: '' });

async function ask(server: TestServer, query: string, sub?: string) {
  const token = sub && (await (sub === 'boss' ? jwt({ sub }) : customer(sub)));
  const { data, errors } = await server.graphql(query, undefined, { token });
  expect(errors).toBeUndefined();
  return data;
}

async function review(sub: string, shopId: number, stars: number, server = a) {
  const call = `reviewShop(shopId: ${shopId}, stars: ${stars}, text: "By ${sub}")`;
  return (await ask(server, `mutation { ${call} { review { id } userErrors { code } } }`, sub))
    .reviewShop;
}

const ofExtension = (reads: string[]) =>
  reads.filter((read) => /`(reviews|favourites|flash_sales|orders)`/.test(read));

describe('reviews', () => {
  it("are one for each customer, and set the shop's score and count on every instance", async () => {
    const read = () => ask(b, '{ shop(id: 1) { score commentCount reviews { nodes { stars } } } }');
    await repeat(read);
    await Promise.all([review('ana', 1, 1), review('bo', 1, 4, b)]);
    await review('ana', 1, 5);
    expect((await read()).shop).toMatchObject({
      score: 4.5,
      commentCount: 2,
      reviews: { nodes: { length: 2 } },
    });
    expect((await review('ana', 1, 6)).userErrors).toEqual([{ code: 'INVALID' }]);
    expect((await review('ana', 999, 5)).userErrors).toEqual([{ code: 'NOT_FOUND' }]);
  });

  it('move the shop in lists and searches before they are answered', async () => {
    await sql(
      databaseUrl,
      "UPDATE shops SET score = 1, name = CONCAT('Quokka ', id), sold = 0, comment_count = 0",
    );
    await a.graphql('mutation { syncCache }', {}, { token: true });
    const read = () =>
      ask(
        b,
        `{ shops(orderBy: SCORE_DESC, first: 1) { nodes { id } }
        searchShops(text: "quokka", filter: { minScore: 4 }) { nodes { id } } }`,
      );
    expect((await repeat(read)).searchShops.nodes).toEqual([]);
    await review('ana', 2, 5);
    expect(await read()).toEqual({
      shops: { nodes: [{ id: '2' }] },
      searchShops: { nodes: [{ id: '2' }] },
    });
  });

  it('are paged, cached in both tiers, and not loaded again for the review of another shop', async () => {
    for (const sub of ['ana', 'bo', 'cy']) await review(sub, 3, 3);
    const page = (after: string) =>
      `{ shop(id: 3) { reviews(first: 2, after: "${after}") { nodes { text } pageInfo { hasNextPage endCursor } } } }`;
    const first = (await ask(a, page(''))).shop.reviews;
    expect(first).toMatchObject({
      nodes: [{ text: 'By cy' }, { text: 'By bo' }],
      pageInfo: { hasNextPage: true },
    });
    expect((await ask(a, page(first.pageInfo.endCursor))).shop.reviews).toMatchObject({
      nodes: [{ text: 'By ana' }],
      pageInfo: { hasNextPage: false },
    });

    await review('ana', 4, 3);
    const reads = await mysql.readsDuring(async () => {
      for (const server of [a, b])
        expect((await ask(server, page(''))).shop.reviews).toEqual(first);
    });
    expect(ofExtension(reads)).toEqual([]);
    expect((await repeat(() => a.graphql(page('')))).tier).toBe('memo');
  });

  it('give each subscriber their own as myReview', async () => {
    const query = 'subscription { shop(id: 5) { commentCount myReview { text } } }';
    const tokens = [await customer('ana'), await customer('bo'), undefined];
    const lives = tokens.map((token) => connect('websocket', b, token)(query));
    for (const live of lives) expect((await live.next()).data.shop.myReview).toBeNull();
    await review('ana', 5, 2);
    const seen = await Promise.all(
      lives.map((live) => live.until(({ data }) => data.shop.commentCount === 1)),
    );
    expect(seen.map((results) => results.at(-1)?.data.shop.myReview)).toEqual([
      { text: 'By ana' },
      null,
      null,
    ]);
  });

  it('follow SQL, and the cascade from a shop that is deleted', async () => {
    await review('di', 6, 2);
    await ask(a, 'mutation { setFavourite(shopId: 6, isFavourite: true) { id } }', 'di');
    const read = () =>
      ask(b, '{ shop(id: 6) { myReview { stars } } viewer { favourites { id } } }', 'di');
    expect(await read()).toEqual({
      shop: { myReview: { stars: 2 } },
      viewer: { favourites: [{ id: '6' }] },
    });

    await sql(databaseUrl, "UPDATE reviews SET stars = 3 WHERE customer_id = 'di'");
    await expect.poll(async () => (await read()).shop.myReview.stars).toBe(3);
    await ask(a, 'mutation { deleteShop(id: 6) { deletedId } }', 'boss');
    expect(await read()).toEqual({ shop: null, viewer: { favourites: [] } });
  });

  it('are served to a router as a subgraph', async () => {
    await review('ana', 7, 4);
    const subgraph = await forTest(a.another({ FEDERATION: 'on' }));
    const subgraphs = [{ name: 'shops', url: `${subgraph.url}/graphql` }];
    const gateway = new ApolloGateway({ supergraphSdl: new IntrospectAndCompose({ subgraphs }) });
    const router = new ApolloServer({ gateway });
    await router.start();
    onTestFinished(() => router.stop());
    const shop = { reviews: { nodes: [{ stars: 4 }] } };
    const { body } = await router.executeOperation({
      query: '{ shop(id: 7) { reviews { nodes { stars } } } }',
    });
    expect(body).toMatchObject({ singleResult: { data: { shop } } });
    const entities = '_entities(representations: [{ __typename: "Shop", id: 7 }])';
    expect(
      await ask(subgraph, `{ ${entities} { ... on Shop { reviews { nodes { stars } } } } }`),
    ).toEqual({ _entities: [shop] });
  });
});

it('favourites take one statement for a page of shops, and show in traces and cacheEntry', async () => {
  const set = (on: boolean) =>
    ask(a, `mutation { setFavourite(shopId: 2, isFavourite: ${on}) { isFavourite } }`, 'eve');
  const query = '{ shopsByIds(ids: [1, 2, 3]) { isFavourite } }';
  const read = async (sub?: string) =>
    (await ask(b, query, sub)).shopsByIds.map(({ isFavourite }) => isFavourite);
  expect(ofExtension(await mysql.readsDuring(() => read('eve')))).toHaveLength(1);
  expect((await set(true)).setFavourite.isFavourite).toBe(true);
  expect([await read('eve'), await read('Eve'), await read()]).toEqual([
    [false, true, false],
    [false, false, false],
    [false, false, false],
  ]);
  await set(false);
  expect(await read('eve')).toEqual([false, false, false]);

  const { extensions } = await b.graphql(
    '{ shop(id: 1) { isFavourite reviews { nodes { id } } } }',
    undefined,
    {
      token: await jwt({ sub: 'boss' }),
      headers: { 'x-cache-trace': '1' },
    },
  );
  const keys = extensions.cache.map(({ key }) => key);
  expect(keys).toContain('favourites.customer_id:boss');
  expect(keys).toHaveLength(3);
  for (const key of keys) {
    const { cacheEntry } = await ask(
      b,
      `{ cacheEntry(key: ${JSON.stringify(key)}) { local { valid } } }`,
      'boss',
    );
    expect(cacheEntry.local, key).toEqual({ valid: true });
  }
});

describe('a flash sale', () => {
  async function startSale(
    stock: number,
    startsAt = '2020-01-01T00:00Z',
    endsAt = '2099-01-01T00:00Z',
  ) {
    const input = '{ shopId: 10, title: "Flash", price: 1, value: 9 }';
    const { id } = (
      await ask(a, `mutation { createVoucher(input: ${input}) { voucher { id } } }`, 'boss')
    ).createVoucher.voucher;
    const call = `setFlashSale(voucherId: ${id}, stock: ${stock}, startsAt: "${startsAt}", endsAt: "${endsAt}")`;
    await ask(a, `mutation { ${call} { userErrors { code } } }`, 'boss');
    return id;
  }

  /** A buyer whom a busy machine turns away tries again, as the error says that they may. */
  async function order(id: string, sub: string, server = a): Promise<string> {
    const mutation = `mutation { orderVoucher(voucherId: ${id}) { userErrors { code } } }`;
    const { data, errors } = await server.graphql(mutation, undefined, {
      token: await customer(sub),
    });
    const { code, commitUnknown } = errors?.[0]?.extensions ?? {};
    if (['BUSY', 'UNAVAILABLE'].includes(code) && !commitUnknown) return order(id, sub, server);
    expect(errors).toBeUndefined();
    return data.orderVoucher.userErrors[0]?.code ?? 'ordered';
  }

  it('sells exactly its 100 to 500 buyers at once, and then costs no SQL', async () => {
    const id = await startSale(100);
    const sold = async () => (await ask(b, '{ shop(id: 10) { sold } }')).shop.sold;
    const before = await sold();
    const live = connect('sse', b)(`subscription { voucher(id: ${id}) { flashSale { stock } } }`);
    expect((await live.next()).data.voucher.flashSale.stock).toBe(100);
    const crowd = (count: number, name: string) =>
      Promise.all(
        Array.from({ length: count }, (_, n) => order(id, `${name} ${n}`, n % 2 ? a : b)),
      );

    const outcomes = await crowd(500, 'buyer');
    expect(outcomes.toSorted()).toEqual([
      ...Array(400).fill('SOLD_OUT'),
      ...Array(100).fill('ordered'),
    ]);
    expect(await sql(databaseUrl, `SELECT id FROM orders WHERE voucher_id = ${id}`)).toHaveLength(
      100,
    );
    expect(await sold()).toBe(before + 100);
    await live.until(({ data }) => data.voucher.flashSale.stock === 0);

    await crowd(2, 'first after');
    mysql.reset();
    expect(new Set(await crowd(50, 'late'))).toEqual(new Set(['SOLD_OUT']));
    expect(
      mysql.all.filter((statement) => /^begin|`(flash_sales|orders|vouchers)`/i.test(statement)),
    ).toEqual([]);
  }, 180_000);

  it('takes one order from each customer, and only within its window', async () => {
    const id = await startSale(5);
    const twice = await Promise.all([order(id, 'fay'), order(id, 'fay', b)]);
    expect(twice.toSorted()).toEqual(['TAKEN', 'ordered']);
    expect(await order(await startSale(5, '2098-01-01T00:00Z'), 'fay')).toBe('NOT_ON_SALE');
    expect(await order(await startSale(5, undefined, '2021-01-01T00:00Z'), 'fay')).toBe(
      'NOT_ON_SALE',
    );
  });

  it("stays among a customer's orders when its voucher is withdrawn, and cannot be deleted", async () => {
    const id = await startSale(5);
    await order(id, 'gus');
    await ask(
      a,
      `mutation { updateVoucher(id: ${id}, input: { active: false }) { __typename } }`,
      'boss',
    );
    expect(
      (await ask(b, '{ viewer { orders { voucher { title active price } } } }', 'gus')).viewer
        .orders,
    ).toEqual([{ voucher: { title: 'Flash', active: false, price: '1.00' } }]);
    expect(await order(id, 'hal')).toBe('NOT_ON_SALE');
    for (const call of [`deleteVoucher(id: ${id})`, 'deleteShop(id: 10)']) {
      const { done } = await ask(a, `mutation { done: ${call} { userErrors { code } } }`, 'boss');
      expect(done.userErrors).toEqual([{ code: 'IN_USE' }]);
    }
  });
});
