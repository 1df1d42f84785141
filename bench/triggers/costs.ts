/** The same writes without and with the triggers, taking turns. */
import { join } from 'node:path';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { triggers } from '../../src/catalog/index.ts';
import { migrate, openDatabase } from '../../src/db/index.ts';
import { ROOMY_BUFFER_POOL_MIB } from '../../src/local-stack/index.ts';
import { built } from '../support/build.ts';
import { percent, progress, rounded, table } from '../support/report.ts';
import type { Rig } from '../support/rig.ts';
import { scratchDirectory } from '../support/scratch.ts';
import { interleave, median } from '../support/statistics.ts';
import { writeRecords } from '../transfer-data.ts';
import { Operations, SHOPS } from '../writes/operations.ts';
import { oneAtATime } from '../writes/timing.ts';

const WRITE_ROUNDS = 10;
const ROUND_MS = 400;
const BULK_ROUNDS = 3;
const BULK_SHOPS = 10_000;

function row(name: string, [without = [], installed = []]: number[][]): string[] {
  const [before, after] = [median(without), median(installed)];
  return [name, rounded(before), rounded(after), percent(after / before - 1)];
}

export async function writeCosts(rig: Rig): Promise<string> {
  const stores = await rig.stores(SHOPS);
  const servers = await rig.shopgraph(stores, 1, { LOG_LEVEL: 'error' });
  const run = new Operations(stores.mysql.url, { asAnotherWriter: true });
  const compare = async (operation: () => Promise<unknown>): Promise<number[][]> => {
    await oneAtATime(5 * ROUND_MS, { operation });
    return interleave(['remove', 'install'] as const, WRITE_ROUNDS, async (method) => {
      await triggers[method](run.pool);
      return median((await oneAtATime(ROUND_MS, { operation })).operation);
    });
  };
  try {
    return table(
      ['median ms', 'without', 'with triggers', 'slower by'],
      [
        row('`updateShop`', await compare(() => run.updateShop(servers))),
        row("another writer's UPDATE of one row", await compare(() => run.bareUpdate())),
      ],
    );
  } finally {
    await run.pool.end();
  }
}

export async function bulkCosts(rig: Rig): Promise<string> {
  const { mysql, env } = await rig.stores(0, { bufferPoolMib: ROOMY_BUFFER_POOL_MIB });
  const file = join(await scratchDirectory(), 'shops.csv');
  await writeRecords(file, 'csv', BULK_SHOPS);

  async function emptyCatalog(withTriggers: boolean): Promise<void> {
    const admin = await createConnection({ uri: mysql.url, multipleStatements: true });
    await admin.query('DROP DATABASE shopgraph; CREATE DATABASE shopgraph; USE shopgraph');
    const database = openDatabase({ url: mysql.url });
    await migrate(database).finally(() => database.close());
    if (withTriggers) await triggers.install(admin);
    await admin.end();
  }

  const compare = (...args: string[]): Promise<number[][]> =>
    interleave([false, true], BULK_ROUNDS, async (withTriggers) => {
      await emptyCatalog(withTriggers);
      const { durationMs } = await execa(process.execPath, [await built('cli'), ...args], { env });
      progress(`${args[0]} ${withTriggers ? 'with' : 'without'}: ${rounded(durationMs)} ms`);
      return durationMs / 1_000;
    });
  return table(
    [`seconds for ${rounded(BULK_SHOPS)} shops`, 'without', 'with triggers', 'slower by'],
    [
      row('`seed`', await compare('seed', `--shops=${BULK_SHOPS}`)),
      row('`import`', await compare('import', file)),
    ],
  );
}
