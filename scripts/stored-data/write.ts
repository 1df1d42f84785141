/**
 * Records what this release leaves in MySQL and in Redis, what it answers from that, and its
 * schema, under test/surface/fixtures/<version>. Tests hold every later release to them.
 */
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installCatalogTriggers } from '../../src/catalog/index.ts';
import { migrate, openDatabase } from '../../src/db/index.ts';
import {
  allStarted,
  type LocalRedis,
  startMysql,
  startRedis,
} from '../../src/local-stack/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { readSettings, startServer } from '../../src/server/index.ts';
import { dumpDatabase } from './dump.ts';

/** The shape of cache.json. */
export interface StoredCache {
  readonly writtenAt: string;
  readonly entries: Record<string, string>;
  /** Each was asked once before the entries were recorded, so they can answer it. */
  readonly reads: { query: string; data: unknown }[];
  /** An entry for shop 1 from before its last update, as a restored Redis would hold it. */
  readonly replaced: { key: string; entry: string };
}

const fields = `id externalId name images area address location { latitude longitude } avgPrice sold
  commentCount score openHours featured version createdAt updatedAt type { id name icon sort }
  phone website city tags attributes { key value } timeZone
  vouchers { id externalId version title subtitle rules price value active }`;

const queries = [
  `{ shopsByIds(ids: [1, 2, 3, 4, 5, 6]) { ${fields} } }`,
  '{ shopByExternalId(externalId: "A-1") { id } unknown: shopByExternalId(externalId: "B") { id } }',
  '{ shops(orderBy: SCORE_DESC, first: 3) { totalCount edges { cursor node { id } } } }',
  '{ searchShops(text: "cornr") { totalCount edges { cursor node { id } } } }',
  '{ shops(filter: { tag: "tea", openAt: "2026-03-02T09:30Z" }) { nodes { id } } }',
].map((query) => query.replaceAll(/\s+/g, ' '));

const writes = [
  'updateShop(id: 1, input: { name: "Café 茶 🍜", score: null })',
  `createShop(input: { name: "Corner", externalId: "A-1", avgPrice: "0.10", featured: true,
    phone: "+44 20 7946 0000", website: "https://corner.example", city: "London", tags: ["Tea"],
    attributes: [{ key: "wifi", value: "free" }], timeZone: "Europe/London", openHours: "Mo-Fr 09:00-17:00" })`,
];

const token = 'a-token-for-this-script-alone';

async function ask(origin: string, query: string): Promise<unknown> {
  const response = await fetch(`${origin}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${token}` },
    body: JSON.stringify({ query }),
  });
  const { data, errors } = (await response.json()) as { data: unknown; errors?: unknown };
  if (errors) throw new Error(`${query} failed: ${JSON.stringify(errors)}`);
  return data;
}

async function readEntries(redis: LocalRedis): Promise<Record<string, string>> {
  const keys = (await redis.command('KEYS', 'cache:*')) as string[];
  const entries = keys.sort().map(async (key) => [key, await redis.command('GET', key)]);
  return Object.fromEntries(await Promise.all(entries));
}

async function exercise(databaseUrl: string, redis: LocalRedis): Promise<StoredCache> {
  const env = { DATABASE_URL: databaseUrl, REDIS_URL: redis.url, ADMIN_TOKEN: token };
  const settings = readSettings({ ...env, PORT: '0', LOG_LEVEL: 'error' });
  const database = openDatabase(settings.database);
  await migrate(database);
  await installCatalogTriggers(database);
  await database.close();

  const { url, services, close } = await startServer(settings);
  let replaced: StoredCache['replaced'];
  const reads: StoredCache['reads'] = [];
  try {
    await services.catalog.seed(5);
    await services.catalog.warmShops([1, 2]);
    const { redisKey } = await services.catalog.inspect('shop:1');
    replaced = { key: redisKey, entry: String(await redis.command('GET', redisKey)) };
    for (const write of writes) await ask(url, `mutation { ${write} { shop { id } } }`);
    for (const query of queries) reads.push({ query, data: await ask(url, query) });
  } finally {
    await close();
  }
  return {
    writtenAt: new Date().toISOString(),
    entries: await readEntries(redis),
    reads,
    replaced,
  };
}

const { version } = JSON.parse(await readFile(packagePath('package.json'), 'utf8'));
const directory = packagePath('test', 'surface', 'fixtures', version);
const [mysql, redis] = await allStarted([startMysql({ durable: false }), startRedis()]);
try {
  const stored = await exercise(mysql.url, redis);
  await mkdir(directory, { recursive: true });
  await writeFile(join(directory, 'cache.json'), `${JSON.stringify(stored, null, 2)}\n`);
  await writeFile(join(directory, 'database.sql'), await dumpDatabase(mysql.url));
  await copyFile(packagePath('schema.graphql'), join(directory, 'schema.graphql'));
  console.log(`Wrote test/surface/fixtures/${version}.`);
} finally {
  await Promise.all([mysql.stop(), redis.stop()]);
}
