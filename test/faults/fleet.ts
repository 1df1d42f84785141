/** Real server processes for the fault tests, and ways to look at them from outside. */
import { createConnection } from 'mysql2/promise';
import { expect, type TestContext, vi } from 'vitest';
import { check } from '../../chaos/checker.ts';
import { TOKEN } from '../../chaos/client.ts';
import { instanceArgs, type Log } from '../../chaos/deployment.ts';
import { connectTo, prepareShops, readCommits } from '../../chaos/history.ts';
import { Instance } from '../../chaos/instance.ts';
import { Load } from '../../chaos/load.ts';
import { catalogTriggers } from '../../src/catalog/store/triggers.ts';
import type { LocalRedis } from '../../src/local-stack/index.ts';
import { cliPath } from '../support/cli.ts';
import { ask } from '../support/server.ts';
import { createDatabase, redisUrl, uniquePrefix } from '../support/servers.ts';

export type Env = Record<string, string>;
export type Cleanup = Pick<TestContext, 'onTestFinished' | 'onTestFailed'>;

/** For tests that wait out several timeouts and start several processes, on a busy machine too. */
export const LONG = { timeout: 180_000 };

/** `expect.poll` loses track of its test among concurrent ones. */
export function eventually(assertion: () => unknown) {
  return vi.waitFor(assertion, { timeout: 60_000, interval: 50 });
}

/** The settings of a new deployment, whose database has the chaos run's 96 shops. */
export async function newDeployment() {
  const DATABASE_URL = await createDatabase();
  await prepareShops(DATABASE_URL);
  const connection = await createConnection(DATABASE_URL);
  await catalogTriggers()
    .install(connection)
    .finally(() => connection.end());
  return { DATABASE_URL, REDIS_URL: redisUrl(), CACHE_PREFIX: uniquePrefix(), ADMIN_TOKEN: TOKEN };
}

/** The built `shopgraph serve`, or with the `redis` log the chaos run's service on the library. */
export async function serve(
  { onTestFinished, onTestFailed }: Cleanup,
  env: Env,
  log: Log = 'mysql',
) {
  const instance = await Instance.start(instanceArgs({ log, cli: await cliPath() }), env);
  onTestFailed(() => console.error(`${instance.origin} printed:\n${instance.output}`));
  onTestFinished(async () => {
    await instance.stop();
    if (instance.crash) throw instance.crash;
  });
  return instance;
}

export function readShop({ origin }: Instance, id: number) {
  return ask(origin, 'query ($id: ID!) { shop(id: $id) { name } }', { id });
}

export function rename({ origin }: Instance, id: number, name: string) {
  return ask(
    origin,
    'mutation ($id: ID!, $name: String!) { updateShop(id: $id, input: { name: $name }) { shop { name } } }',
    { id, name },
    { token: TOKEN },
  );
}

/** Renames a shop on one instance, and expects each of the others to show it at once. */
export async function expectWriteToShow(writer: Instance, readers: Instance[], id: number) {
  const name = `renamed at ${performance.now()}`;
  expect((await rename(writer, id, name)).data).toEqual({ updateShop: { shop: { name } } });
  for (const reader of readers) expect((await readShop(reader, id)).data.shop).toEqual({ name });
}

/** One sample of `/metrics`, named as it is there but for `shopgraph_`. */
export async function metric(
  { origin, token = TOKEN }: { origin: string; token?: string },
  series: string,
) {
  const response = await fetch(`${origin}/metrics`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const line = (await response.text())
    .split('\n')
    .find((each) => each.startsWith(`shopgraph_${series} `));
  if (!line) throw new Error(`/metrics has no ${series}.`);
  return Number(line.split(' ').at(-1));
}

export async function subscribers(nodes: readonly LocalRedis[], channel: string) {
  const replies = await Promise.all(nodes.map((node) => node.command('PUBSUB', 'NUMSUB', channel)));
  return replies.reduce((sum: number, reply) => sum + (reply as [string, number])[1], 0);
}

/** Holds up every load of a shop, but not the log, until the function that it gives is called. */
export async function lockShops({ onTestFinished }: Cleanup, { DATABASE_URL }: Env) {
  const connection = await createConnection(DATABASE_URL);
  onTestFinished(() => connection.end());
  await connection.query('LOCK TABLES shops WRITE');
  return () => connection.query('UNLOCK TABLES');
}

/** The chaos run's readers and writers. `expectPromiseKept` stops them and runs its checker. */
export function startLoad({ onTestFinished }: Cleanup, env: Env, instances: Instance[]) {
  const load = new Load(
    instances.map(({ origin }) => origin),
    { seed: 1 },
  );
  onTestFinished(() => load.stop());
  return Object.assign(load, {
    async expectPromiseKept() {
      await load.served();
      await load.stop();
      const pool = connectTo(env.DATABASE_URL);
      const commits = await readCommits(pool).finally(() => pool.end());
      expect(check({ ...load.trace, commits })).toMatchObject({ wrongReads: [], lostWrites: [] });
    },
  });
}
