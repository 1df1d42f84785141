import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../src/local-stack/index.ts';
import { aWhile, CUT_REPLICA, type Fault, FLEET_FAULTS } from '../faults.ts';
import { moveInTurn } from '../moves.ts';
import type { Random } from '../random.ts';
import { type Deployment, type Server, startServer } from './deployment.ts';

export const POSTGRES_FAULTS: readonly Fault<Deployment>[] = [
  ...FLEET_FAULTS,
  CUT_REPLICA,
  {
    name: 'kill and restart Postgres',
    async strike({ primary }, random): Promise<void> {
      await primary.kill();
      await sleep(random.between(0, 1_500));
      await primary.restart();
    },
  },
  {
    name: 'hold the replica back',
    async strike({ replica }, random): Promise<void> {
      await replica.pool.query('SELECT pg_wal_replay_pause()');
      await aWhile(random);
      await replica.pool.query('SELECT pg_wal_replay_resume()');
    },
  },
  {
    name: 'flood the inbox, then TRUNCATE',
    async strike({ primary }, random): Promise<void> {
      await primary.pool.query('INSERT INTO notes SELECT generate_series(1, 30000)');
      await aWhile(random);
      await primary.pool.query('TRUNCATE notes');
    },
  },
  { name: 'switch over to the replica', strike: switchOver },
];

/** The old primary stays up, read-only, with its idle connections open, until all have moved. */
async function switchOver(deployment: Deployment, random: Random): Promise<void> {
  const { primary: old, replica: heir, members } = deployment;
  await old.pool.query('ALTER SYSTEM SET default_transaction_read_only = on');
  await old.pool.query('SELECT pg_reload_conf()');
  await until(old, "current_setting('default_transaction_read_only')::boolean");
  // The setting does not stop a transaction that has begun.
  await old.pool.query(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND xact_start IS NOT NULL AND pid <> pg_backend_pid()`);
  const { rows } = await old.pool.query('SELECT pg_current_wal_flush_lsn() AS lsn');
  await until(heir, `pg_last_wal_replay_lsn() >= '${rows[0].lsn}'`);
  await heir.pool.query('SELECT pg_promote()');

  deployment.primary = heir;
  deployment.replica = await startServer(heir);
  await moveInTurn(deployment, random.shuffled(members), random);
  await old.stop();
}

function until({ pool }: Server, condition: string): Promise<void> {
  const holds = async (): Promise<boolean> =>
    (await pool.query(`SELECT ${condition} AS holds`)).rows[0].holds;
  return waitUntil(condition, holds);
}
