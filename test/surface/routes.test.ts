import { beforeAll, expect, it } from 'vitest';
import { migrate, openDatabase } from '../../src/db/index.ts';
import { printed, spawnCli } from '../support/cli.ts';
import { createDatabase, redisUrl, uniquePrefix } from '../support/servers.ts';

const QUERY = '/graphql?query={__typename}';
const TOKEN = { authorization: 'Bearer the-admin-token' };
const BROWSER = { accept: 'text/html' };
const PREFLIGHT = { origin: 'https://a.example', 'access-control-request-method': 'POST' };

/** Add a line for each route that is released, and never change one. */
const RELEASED: [method: string, path: string, headers: object, status: number, type?: string][] = [
  ['GET', QUERY, {}, 200, 'application/json'],
  ['POST', '/graphql', { 'content-type': 'application/json' }, 200, 'application/json'],
  ['OPTIONS', '/graphql', PREFLIGHT, 204],
  ['GET', '/graphql', BROWSER, 200, 'text/html'],
  ['GET', '/', BROWSER, 200, 'text/html'],
  ['GET', '/graphiql', BROWSER, 200, 'text/html'],
  ['GET', '/dashboard', BROWSER, 200, 'text/html'],
  ['GET', '/dashboard/data', TOKEN, 200, 'application/json'],
  ['GET', '/dashboard/data', {}, 401, 'application/json'],
  ['GET', '/metrics', TOKEN, 200, 'text/plain'],
  ['GET', '/metrics', {}, 401, 'application/json'],
  ['GET', '/healthz', {}, 200, 'application/json'],
  ['GET', '/readyz', {}, 200, 'application/json'],
];

let origin: string;

beforeAll(async () => {
  const DATABASE_URL = await createDatabase();
  const database = openDatabase({ url: DATABASE_URL });
  await migrate(database).finally(() => database.close());
  const env = { DATABASE_URL, REDIS_URL: redisUrl(), CACHE_PREFIX: uniquePrefix() };
  const { child } = await spawnCli(['serve'], {
    env: { ...env, SOLE_WRITER: 'true', PORT: '0', ADMIN_TOKEN: 'the-admin-token' },
  });
  [origin] = await printed(child, /http:\/\/127\.0\.0\.1:\d+/);
  return () => void child.kill('SIGKILL');
}, 120_000);

it.each(RELEASED)('%s %s with %j still gives %i', async (method, path, headers, status, type) => {
  const body = method === 'POST' ? '{"query":"{__typename}"}' : undefined;
  const response = await fetch(origin + path, { method, headers: { ...headers }, body });
  const given = response.headers.get('content-type')?.split(';')[0];
  expect([response.status, given]).toEqual([status, type]);
});
