import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';
import { allStarted, findOrInstall, startMysql, startRedis } from '../../src/local-stack/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { startPostgres } from './postgres-server.ts';
import { chromium, openssl, promtool } from './programs.ts';

declare module 'vitest' {
  interface ProvidedContext {
    mysqlUrl: string;
    postgresUrl: string | undefined;
    redisUrl: string;
    runDirectory: string;
  }
}

const USES_POSTGRES = /(postgres[\w-]*|change-log|examples|orms|(tables|pool)\/\w+)\.test\.ts$/;

/** One MySQL, one Postgres, one Redis and one scratch directory, all private to this run. */
export default async function setup(project: TestProject) {
  // Installed here, where there is a terminal to ask at. Only the tests that need one fail without it.
  for (const program of [chromium, openssl, promtool]) {
    await findOrInstall(program).catch((error) => console.error(error.message));
  }

  // Servers that run from src/ read their pages from dist/pages.
  if (project.vitest.state.getPaths().some((path) => /test\/(web|server)\//.test(path))) {
    await execa('tsx', ['scripts/build-pages.ts'], { cwd: packagePath(), preferLocal: true });
  }

  const startingPostgres = project.vitest.state.getPaths().some((path) => USES_POSTGRES.test(path))
    ? startPostgres({ durable: false }).catch((error) => void console.error(error.message))
    : undefined;
  const [mysql, redis] = await allStarted([startMysql({ durable: false }), startRedis()]);
  const postgres = await startingPostgres;
  const runDirectory = await mkdtemp(join(tmpdir(), 'shopgraph-test-'));
  project.provide('mysqlUrl', mysql.url);
  project.provide('postgresUrl', postgres?.url);
  project.provide('redisUrl', redis.url);
  project.provide('runDirectory', runDirectory);

  return async () => {
    await Promise.all([mysql.stop(), postgres?.stop(), redis.stop()]);
    await rm(runDirectory, { recursive: true, force: true });
  };
}
