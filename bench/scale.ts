/**
 * How cold reads grow with the catalog: the same requests at two sizes, with both cache tiers empty
 * and MySQL's buffer pool warm. Beside each time it counts the InnoDB pages that were read, which
 * shows the query plan and does not depend on how busy the machine is.
 *
 *     npm run bench:scale -- [--small 100000] [--large 1000000] [--searches 101] [--only REGEX]
 *                            [--server URL]
 *
 * `--server` names a MySQL to use in place of a private one. The seeded databases, `scale_<size>`,
 * stay there for the next run.
 */
import { parseArgs } from 'node:util';
import { ApolloServer } from '@apollo/server';
import { eq } from 'drizzle-orm';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { ADMIN, type CatalogContext, resolvers, typeDefs } from '../src/catalog/index.ts';
import { migrate, openDatabase, shops } from '../src/db/index.ts';
import { startMysql, startRedis } from '../src/local-stack/index.ts';
import { openServices, readSettings, type Services } from '../src/server/index.ts';
import { SEARCHES } from './scale-searches.ts';
import { FACETS, type ShopRow, WORKLOADS, type Workload } from './scale-workloads.ts';
import { realisticName } from './support/names.ts';

const SAMPLES = 21;
const SCAN_SAMPLES = 3;
const BUFFER_POOL_MIB = 4_096;

const { values: flags } = parseArgs({
  options: {
    small: { type: 'string', default: '100000' },
    large: { type: 'string', default: '1000000' },
    searches: { type: 'string', default: '101' },
    only: { type: 'string', default: '' },
    server: { type: 'string' },
  },
});
const SEARCH_SAMPLES = Number(flags.searches);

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
    SOLE_WRITER: 'true',
    CACHE_STRATEGY: 'mutex',
  });
  const database = openDatabase(settings.database);
  await migrate(database).finally(() => database.close());
  const services = await openServices(settings, { member: true });
  if ((await services.catalog.countShops()) === 0) {
    const startedAt = performance.now();
    await services.catalog.seed(size, { nameOf: realisticName });
    console.log(
      `Seeded ${size} shops in ${((performance.now() - startedAt) / 1000).toFixed(0)} s.`,
    );
    await admin.query('ANALYZE TABLE ??.shops, ??.search_terms', [name, name]);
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

/** Asks once, about the first suitable shop from `fraction` of the way through the ids. */
async function sample(subject: Subject, workload: Workload, fraction: number): Promise<Sample> {
  const { cache, catalog, database, size } = subject;
  let field: string | undefined;
  for (let id = Math.ceil(fraction * size); field === undefined; id = (id % size) + 1) {
    const [shop] = await database.read((db) => db.select().from(shops).where(eq(shops.id, id)));
    field = workload.field(shop as ShopRow);
  }
  const query = `{ ${field} }`;
  const scope = cache.scope();

  const pagesBefore = await pagesRead();
  const startedAt = performance.now();
  const { body } = await apollo.executeOperation(
    { query },
    { contextValue: catalog.context(scope, () => ADMIN) },
  );
  const ms = performance.now() - startedAt;
  const pages = (await pagesRead()) - pagesBefore;

  const error = body.kind === 'single' ? body.singleResult.errors?.[0] : undefined;
  const timedOut = error?.extensions?.code === 'UNAVAILABLE';
  if (error && !timedOut) throw new Error(`${workload.name}: ${error.message}`);
  if (!error && scope.tier !== 'source') throw new Error(`${workload.name} was not cold.`);
  // Shops go one by one, since their Bloom filter would be rebuilt if the whole cache did.
  const read = scope.names.filter((name) => name.startsWith('shop:'));
  await catalog.invalidateShops(read.map((name) => Number(name.slice('shop:'.length))));
  const others = Object.keys(cache.stats().caches).filter((name) => name !== 'shop');
  await cache.invalidate({ caches: others });
  return { ms, pages, timedOut };
}

function percentile(samples: readonly Sample[], by: 'ms' | 'pages', share: number): Sample {
  return samples.toSorted((a, b) => a[by] - b[by])[Math.floor(share * samples.length)] as Sample;
}

/** The samples at the small size, and at the large one. */
type Samples = readonly [Sample[], Sample[]];

async function measure(workload: Workload, count: number): Promise<Samples> {
  const samples: Samples = [[], []];
  for (let index = 0; index < count; index++) {
    samples[0].push(await sample(small, workload, (index + 0.5) / count));
    samples[1].push(await sample(large, workload, (index + 0.5) / count));
  }
  return samples;
}

function printRow(name: string, samples: Samples): void {
  const time = ({ ms, timedOut }: Sample): string => (timedOut ? 'time limit' : ms.toFixed(1));
  const medians = [percentile(samples[0], 'ms', 0.5), percentile(samples[1], 'ms', 0.5)] as const;
  const cells = [
    name,
    ...medians.map(time),
    medians[1].timedOut ? '' : (medians[1].ms / medians[0].ms).toFixed(2),
    time(percentile(samples[1], 'ms', 0.99)),
    ...samples.map((ofSize) => percentile(ofSize, 'pages', 0.5).pages),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

/** Prints a row for each workload. Resolves to the samples of those that do not scan. */
async function run(workloads: readonly Workload[], count: number): Promise<Samples> {
  const all: Samples = [[], []];
  for (const workload of workloads.filter(({ name }) => new RegExp(flags.only).test(name))) {
    const samples = await measure(workload, workload.scans ? SCAN_SAMPLES : count);
    printRow(workload.scans ? `${workload.name} (scans)` : workload.name, samples);
    if (workload.scans) continue;
    all[0].push(...samples[0]);
    all[1].push(...samples[1]);
  }
  return all;
}

/** Times cold lookups while far more scans are asked for than may run at once. */
async function lookUpBesideScans({ cache, catalog, size }: Subject): Promise<void> {
  const ask = async (field: string): Promise<boolean> => {
    const contextValue = catalog.context(cache.scope(), () => ADMIN);
    const { body } = await apollo.executeOperation({ query: `{ ${field} }` }, { contextValue });
    return body.kind === 'single' && !body.singleResult.errors;
  };
  let isScanning = true;
  const scans = Promise.all(
    Array.from({ length: 20 }, (_, n) =>
      ask(`shops(filter: { maxAvgPrice: ${100 + n} }) ${FACETS}`),
    ),
  ).finally(() => {
    isScanning = false;
  });
  const times: number[] = [];
  for (let id = 1; isScanning && id <= size; id += 97) {
    const startedAt = performance.now();
    if (!(await ask(`shop(id: ${id}) { name }`))) throw new Error('A lookup failed beside scans.');
    times.push(performance.now() - startedAt);
  }
  await scans;
  times.sort((a, b) => a - b);
  const at = (share: number): string | undefined =>
    times[Math.floor(share * times.length)]?.toFixed(1);
  console.log(
    `\nLookups beside 80 scans: ${times.length}, median ${at(0.5)} ms, p99 ${at(0.99)} ms.`,
  );
}

const mysql = flags.server
  ? undefined
  : await startMysql({ durable: false, bufferPoolMib: BUFFER_POOL_MIB });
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
  `\nServer ${about?.version}, buffer pool ${about?.poolMib} MiB. Medians of ${SAMPLES} requests (${SEARCH_SAMPLES} for searches, ${SCAN_SAMPLES} for scans).\n`,
);
console.log(
  `| cold request | ms at ${small.size} | ms at ${large.size} | ratio | p99 at ${large.size} | pages at ${small.size} | pages at ${large.size} |`,
);
console.log('| --- | ---: | ---: | ---: | ---: | ---: | ---: |');
await run(WORKLOADS, SAMPLES);
const searches = await run(SEARCHES, SEARCH_SAMPLES);
if (searches[0].length > 0) printRow('all searches that do not scan', searches);
if (new RegExp(flags.only).test('beside scans')) await lookUpBesideScans(large);
console.log(
  `\nPeak memory of this process: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MiB.`,
);

await Promise.all([small.close(), large.close(), apollo.stop(), admin.end()]);
await Promise.all([mysql?.stop(), redis.stop()]);
