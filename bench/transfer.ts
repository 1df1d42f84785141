/**
 * The time and memory of `import` and `export`, beside plain multi-row INSERTs of the same records
 * into the same table. The commands run as users run them, so their times include starting Node.
 * The INSERTs run in one transaction, and only their time at the server counts.
 *
 *     npm run bench:transfer -- [--sizes 100000,1000000] [--formats csv,jsonl,geojson]
 *                               [--buffer-pool MIB] [--cli FILE]
 */
import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { migrate, openDatabase } from '../src/db/index.ts';
import { ROOMY_BUFFER_POOL_MIB, startMysql, startRedis } from '../src/local-stack/index.ts';
import { packagePath } from '../src/package-root.ts';
import { batchesOf, TYPES, writeRecords } from './transfer-data.ts';

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '100000,1000000' },
    formats: { type: 'string', default: 'csv,jsonl,geojson' },
    'buffer-pool': { type: 'string', default: String(ROOMY_BUFFER_POOL_MIB) },
    cli: { type: 'string', default: packagePath('dist', 'cli.js') },
  },
});

interface Cost {
  readonly seconds: number;
  /** Of the command's own process, not of MySQL. */
  readonly usage?: NodeJS.ResourceUsage;
  readonly mysqlCpuSeconds: number | undefined;
}

/** Starts a stopwatch of MySQL's CPU time, which a busy machine hardly changes. Linux only. */
function watchMysqlCpu(): () => number | undefined {
  const stat = `/proc/${mysql.pid()}/stat`;
  if (!existsSync(stat)) return () => undefined;
  const seconds = (): number => {
    const [user, system] = readFileSync(stat, 'utf8').split(' ').slice(13);
    return (Number(user) + Number(system)) / 100;
  };
  const start = seconds();
  return () => seconds() - start;
}

async function emptyCatalog(): Promise<void> {
  const admin = await createConnection({ uri: mysql.url, multipleStatements: true });
  await admin.query('DROP DATABASE shopgraph; CREATE DATABASE shopgraph');
  await admin.end();
  const database = openDatabase({ url: mysql.url });
  await migrate(database).finally(() => database.close());
}

async function plainInserts(size: number): Promise<Cost> {
  const connection = await createConnection({ uri: mysql.url, charset: 'utf8mb4' });
  const mysqlCpu = watchMysqlCpu();
  let ms = 0;
  const timed = async (statement: string): Promise<void> => {
    const startedAt = performance.now();
    await connection.query(statement);
    ms += performance.now() - startedAt;
  };
  await connection.query('INSERT INTO shop_types (name) VALUES ?', [TYPES.map((name) => [name])]);
  await timed('START TRANSACTION');
  for (const batch of batchesOf(size)) {
    const rows = batch.map((shop) =>
      Object.values({ ...shop, type: TYPES.indexOf(shop.type) + 1 }),
    );
    await timed(
      connection.format(
        `INSERT INTO shops (external_id, name, type_id, area, address, latitude, longitude, avg_price,
          sold, comment_count, score, open_hours) VALUES ?`,
        [rows],
      ),
    );
  }
  await timed('COMMIT');
  await connection.end();
  return { seconds: ms / 1000, mysqlCpuSeconds: mysqlCpu() };
}

/** Fails unless the command prints `expected`. */
async function command(args: string[], expected: string): Promise<Cost> {
  const usageFile = join(directory, 'usage.json');
  const hook = `import { writeFileSync } from 'node:fs';
    process.on('exit', () =>
      writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`;
  const mysqlCpu = watchMysqlCpu();
  const { all, durationMs } = await execa(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(hook)}`, flags.cli, ...args],
    { env: { DATABASE_URL: mysql.url, REDIS_URL: redis.url }, all: true, reject: false },
  );
  if (!all.includes(expected)) throw new Error(`Expected "${expected}", but got:\n${all}`);
  return {
    seconds: durationMs / 1000,
    mysqlCpuSeconds: mysqlCpu(),
    usage: JSON.parse(await readFile(usageFile, 'utf8')),
  };
}

const atFirstSize = new Map<string, number>();

function printRow(job: string, size: number, cost: Cost, inserts?: Cost): void {
  const { seconds, usage, mysqlCpuSeconds } = cost;
  const first = atFirstSize.get(job);
  if (first === undefined) atFirstSize.set(job, seconds);
  const cells = [
    job,
    size.toLocaleString('en'),
    seconds.toFixed(1),
    inserts && (seconds / inserts.seconds).toFixed(2),
    first && (seconds / first).toFixed(1),
    mysqlCpuSeconds?.toFixed(1),
    usage && ((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(1),
    usage && ((usage.maxRSS * 1024) / 1e6).toFixed(0),
  ];
  console.log(`| ${cells.map((cell) => cell ?? '').join(' | ')} |`);
}

async function measure(size: number): Promise<void> {
  const count = size.toLocaleString('en');
  await emptyCatalog();
  const inserts = await plainInserts(size);
  printRow('plain INSERTs', size, inserts);
  for (const format of flags.formats.split(',')) {
    const file = join(directory, `shops.${format}`);
    await writeRecords(file, format, size);
    await emptyCatalog();
    printRow(`import ${format}`, size, await command(['import', file], `${count} added`), inserts);
    if (format === 'csv') {
      const again = await command(['import', file], `${count} unchanged`);
      printRow('import csv again', size, again, inserts);
    }
    printRow(`export ${format}`, size, await command(['export', file], `${count} shops`), inserts);
    await rm(file);
  }
}

async function measureRefusal(): Promise<void> {
  const file = join(directory, 'endless.csv');
  await writeFile(file, `name,address\nShop,"${'x'.repeat(50e6)}`);
  printRow('refuse a 50 MB record', 1, await command(['import', file], 'longer than the limit'));
}

const directory = await mkdtemp(join(tmpdir(), 'shopgraph-bench-'));
const bufferPoolMib = Number(flags['buffer-pool']);
const [mysql, redis] = await Promise.all([startMysql({ bufferPoolMib }), startRedis()]);
try {
  console.log(`Server: ${mysql.flavor}, with a buffer pool of ${bufferPoolMib} MiB\n`);
  console.log(
    '| job | records | s | × INSERTs | × first size | MySQL CPU s | own CPU s | peak MB |',
  );
  console.log('| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |');
  for (const size of flags.sizes.split(',')) await measure(Number(size));
  await measureRefusal();
} finally {
  await Promise.all([mysql.stop(), redis.stop(), rm(directory, { recursive: true })]);
}
