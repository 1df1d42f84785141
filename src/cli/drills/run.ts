import { createHash } from 'node:crypto';
import { createPool } from 'mysql2/promise';
import { mysqlChangeLogDdl } from '../../cache/index.ts';
import { allStarted, startMysql, startRedis } from '../../local-stack/index.ts';
import type { Drill, Step } from './drills.ts';
import {
  type Instance,
  type StartInstance,
  startDefendedInstance,
  startPlainInstance,
} from './instances.ts';
import { type Measurement, measure } from './measure.ts';
import { ShopTable } from './shop-table.ts';

export interface Outcome extends Measurement {
  readonly label: string;
}

export type Outcomes = readonly [without: Outcome, defended: Outcome];

const instanceCount = 3;
const connectionLimit = 10;

/** Runs a drill's load twice, on a temporary MySQL and Redis. */
export async function runDrill(drill: Drill): Promise<Outcomes> {
  const steps = drill.steps(seededPicker());
  const [mysql, redis] = await allStarted([startMysql({ durable: false }), startRedis()]);
  try {
    const urls = { mysql: mysql.url, redis: redis.url };
    const { optionsWithout: options } = drill;
    const without = options
      ? await run({ ...drill, options }, steps, startDefendedInstance, urls)
      : await run(drill, steps, startPlainInstance, urls);
    return [
      { label: 'Without the defence', ...without },
      { label: `With ${drill.defence}`, ...(await run(drill, steps, startDefendedInstance, urls)) },
    ];
  } finally {
    await Promise.all([mysql.stop(), redis.stop()]);
  }
}

async function run(
  drill: Drill,
  steps: readonly Step[],
  startInstance: StartInstance,
  urls: { mysql: string; redis: string },
): Promise<Measurement> {
  const pool = createPool({ uri: urls.mysql, connectionLimit, multipleStatements: true });
  const instances: Instance[] = [];
  try {
    await pool.query('DROP DATABASE shopgraph; CREATE DATABASE shopgraph; USE shopgraph');
    for (const statement of mysqlChangeLogDdl) await pool.query(statement);
    const table = new ShopTable(pool, drill.queryMs);
    await table.create();

    while (instances.length < instanceCount) {
      instances.push(await startInstance(drill, table, urls.redis));
    }
    const cached = Array.from({ length: drill.cachedAtStart }, (_, i) => i + 1);
    if (cached.length > 0) await instances[0]?.fill(cached);
    return await measure(steps, instances, table);
  } finally {
    await Promise.all(instances.map((instance) => instance.close()));
    await pool.end();
  }
}

/** Gives the same numbers, from 1 to n, on every run. */
function seededPicker(): (n: number) => number {
  let draws = 0;
  return (n) => (createHash('sha256').update(String(draws++)).digest().readUInt32BE() % n) + 1;
}
