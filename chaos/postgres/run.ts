import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import type { Change, Outcome } from '../client.ts';
import type { Build } from '../deployment.ts';
import { type Report, type RunOptions, runOn } from '../run.ts';
import { deploy } from './deployment.ts';
import { POSTGRES_FAULTS } from './faults.ts';
import { changeShop, readCommits, readLatestMarks } from './shops.ts';

export async function runOnPostgres(
  options: RunOptions & Pick<Build, 'without' | 'pool'>,
): Promise<Report> {
  const deployment = await deploy(options);
  return runOn(
    {
      deployment,
      faults: POSTGRES_FAULTS,
      writeInSql: (change, openMs) => writeInSql(deployment.primary.pool, change, openMs),
      latestMarks: () => readLatestMarks(deployment.primary.pool),
      commits: () => readCommits(deployment.primary.pool),
    },
    options,
  );
}

function writeInSql(pool: Pool, change: Change, openMs: number): Promise<Outcome> {
  return changeShop(pool, change, (client) =>
    sleep(openMs).then(() => client.query('COMMIT')),
  ).then(
    (id) => (id === undefined ? { failure: 'NOT_FOUND' } : { id }),
    (error: unknown) => ({ failure: Object(error).code ?? 'connection lost' }),
  );
}
