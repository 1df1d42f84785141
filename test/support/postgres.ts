/** The Postgres that the test files of a run share. global-setup.ts says which those are. */
import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { inject, onTestFinished } from 'vitest';

/** The URL of a new database, which is empty unless it has a template. */
export async function createPostgresDatabase(template = 'template1'): Promise<string> {
  const url = inject('postgresUrl');
  if (!url) throw new Error('Postgres is not running. See the start of this run for why.');
  const name = `test_${randomBytes(6).toString('hex')}`;
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`).finally(() => client.end());
  return new URL(`/${name}`, url).href;
}

/** A pool that ends with the test. */
export function openPool(url: string | undefined, options: pg.PoolConfig = {}): pg.Pool {
  const pool = new pg.Pool({ connectionString: url, ...options }).on('error', () => {});
  onTestFinished(() => (pool.ending ? undefined : pool.end()));
  return pool;
}

/** A connection that ends with the test. */
export async function openClient(url: string): Promise<pg.Client> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}
