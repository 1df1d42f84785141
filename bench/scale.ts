/**
 * How cold reads grow with the catalog: the same requests at two sizes, with both cache tiers empty
 * and MySQL's buffer pool warm. Beside each time it counts the InnoDB pages that were read, which
 * shows the query plan and does not depend on how busy the machine is.
 *
 *     npm run bench:scale -- [--small 100000] [--large 1000000] [--only REGEX] [--server URL]
 *
 * `--server` names a MySQL to use in place of a private one. The seeded databases, `scale_<size>`,
 * stay there for the next run.
 */
import { parseArgs } from 'node:util';
import { ApolloServer } from '@apollo/server';
import { eq } from 'drizzle-orm';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { type CatalogContext, resolvers, typeDefs } from '../src/catalog/index.ts';
import { migrate, openDatabase, shops } from '../src/db/index.ts';
import { ROOMY_BUFFER_POOL_MIB, startMysql, startRedis } from '../src/local-stack/index.ts';
import { openServices, readSettings, type Services } from '../src/server/index.ts';
import { type ShopRow, WORKLOADS, type Workload } from './scale-workloads.ts';

const SAMPLES = 21;
const SCAN_SAMPLES = 3;

const { values: flags } = parseArgs({
  options: {
    small: { type: 'string', default: '100000' },
    large: { type: 'string', default: '1000000' },
    only: { type: 'string', default: '' },
    server: { type: 'string' },
  },
});

interface Subject extends Services {
  readonly size: number;
}

interface Sample {
  readonly ms: number;
  readonly pages: number;
  readonly timedOut: boolean;
}

async function openSubject(size: number): Promise<Subject> {
  const name = `scale_${size}`;
  await admin.query('CREATE DATABASE IF NOT EXISTS ??', [name]);
  const settings = readSettings({
    DATABASE_URL: new URL(`/${name}`, serverUrl).href,
    REDIS_URL: redis.url,
    CACHE_PREFIX: `${name}:`,
    CACHE_STRATEGY: 'mutex',
  });
  const database = openDatabase(settings.database);
  await migrate(database).finally(() => database.close());
  const services = await openServices(settings, { member: true });
  if ((await services.catalog.countShops()) === 0) {
    const startedAt = performance.now();
    await services.catalog.seed(size);
    console.log(
      `Seeded ${size} shops in ${((performance.now() - startedAt) / 1000).toFixed(0)} s.`,
    );
    await admin.query('ANALYZE TABLE ??.shops', [name]);
  }
  while (!services.cache.stats().caches.shop?.bloomReady) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return { ...services, size };
}

async function pagesRead(): Promise<number> {
  const [[row]] = await admin.query<RowDataPacket[]>(
    "SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_read_requests'",
  );
  return Number(row?.Value);
}

/** Asks once, about the shop that lies `fraction` of the way through the ids. */
async function sample(subject: Subject, workload: Workload, fraction: number): Promise<Sample> {
  const { cache, catalog, database, size } = subject;
  const [shop] = await database.read((db) =>
    db
      .select()
      .from(shops)
      .where(eq(shops.id, Math.ceil(fraction * size))),
  );
  const query = `{ ${workload.field(shop as ShopRow)} }`;
  const scope = cache.scope();

  const pagesBefore = await pagesRead();
  const startedAt = performance.now();
  const { body } = await apollo.executeOperation(
    { query },
    { contextValue: catalog.context(scope, () => {}) },
  );
  const ms = performance.now() - startedAt;
  const pages = (await pagesRead()) - pagesBefore;

  const error = body.kind === 'single' ? body.singleResult.errors?.[0] : undefined;
  const timedOut = error?.extensions?.code === 'UNAVAILABLE';
  if (error && !timedOut) throw new Error(`${workload.name}: ${error.message}`);
  if (!error && scope.tier !== 'source') throw new Error(`${workload.name} was not cold.`);
  // This leaves every list cold again, and the shops that were read.
  const read = scope.names.filter((name) => name.startsWith('shop:'));
  await catalog.invalidateShops(read.map((name) => Number(name.slice('shop:'.length))));
  return { ms, pages, timedOut };
}

function median(samples: readonly Sample[], by: 'ms' | 'pages'): Sample {
  return samples.toSorted((a, b) => a[by] - b[by])[samples.length >> 1] as Sample;
}

async function measure(workload: Workload, small: Subject, large: Subject): Promise<string> {
  const count = workload.scans ? SCAN_SAMPLES : SAMPLES;
  const samples: [Sample[], Sample[]] = [[], []];
  for (let index = 0; index < count; index++) {
    samples[0].push(await sample(small, workload, (index + 0.5) / count));
    samples[1].push(await sample(large, workload, (index + 0.5) / count));
  }
  const times = [median(samples[0], 'ms'), median(samples[1], 'ms')] as const;
  const cells = [
    workload.scans ? `${workload.name} (scans)` : workload.name,
    ...times.map(({ ms, timedOut }) => (timedOut ? 'time limit' : ms.toFixed(1))),
    times[1].timedOut ? '' : (times[1].ms / times[0].ms).toFixed(2),
    ...samples.map((ofSize) => median(ofSize, 'pages').pages),
  ];
  return `| ${cells.join(' | ')} |`;
}

const mysql = flags.server
  ? undefined
  : await startMysql({ durable: false, bufferPoolMib: ROOMY_BUFFER_POOL_MIB });
const serverUrl = flags.server ?? mysql?.url ?? '';
const redis = await startRedis();
const admin = await createConnection(serverUrl);
const apollo = new ApolloServer<CatalogContext>({ typeDefs, resolvers });
await apollo.start();

const small = await openSubject(Number(flags.small));
const large = await openSubject(Number(flags.large));
const [[about]] = await admin.query<RowDataPacket[]>(
  'SELECT VERSION() AS version, @@innodb_buffer_pool_size DIV 1048576 AS poolMib',
);
console.log(
  `\nServer ${about?.version}, buffer pool ${about?.poolMib} MiB. Medians of ${SAMPLES} requests (${SCAN_SAMPLES} for scans).\n`,
);
console.log(
  `| cold request | ms at ${small.size} | ms at ${large.size} | ratio | pages at ${small.size} | pages at ${large.size} |`,
);
console.log('| --- | ---: | ---: | ---: | ---: | ---: |');
for (const workload of WORKLOADS.filter(({ name }) => new RegExp(flags.only).test(name))) {
  console.log(await measure(workload, small, large));
}

await Promise.all([small.close(), large.close(), apollo.stop(), admin.end()]);
await Promise.all([mysql?.stop(), redis.stop()]);
