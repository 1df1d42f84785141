/** Starts what a benchmark needs, each on its cores, and stops it all afterwards. */
import { execa, type Subprocess } from 'execa';
import { createPool, type Pool, type RowDataPacket } from 'mysql2/promise';
import {
  freePort,
  type LocalMysql,
  type LocalRedis,
  type MysqlOptions,
  startMysql,
  startRedis,
  waitUntil,
} from '../../src/local-stack/index.ts';
import { NO_PRETENURING } from '../../src/server/process/heap.ts';
import type { Baseline } from './baseline.ts';
import { built, type Program } from './build.ts';
import { type Cores, pin, planCores } from './processes.ts';
import { progress, rounded } from './report.ts';

/** The servers listen on loopback only, and their data is made up. */
export const ADMIN_TOKEN = 'benchmark-token-that-guards-nothing';

export const cores: Cores = planCores();

type Child = Subprocess<{ ipc: true; stdout: 'ignore'; stderr: 'inherit' }>;
type Env = Readonly<Record<string, string>>;

/** A MySQL and a Redis of their own, so that only one contender's statements are counted. */
export interface Stores {
  readonly mysql: LocalMysql;
  readonly redis: LocalRedis;
  readonly env: Env;
  readonly pool: Pool;
  /** The SELECTs that MySQL has run so far, those on the cache's own tables included. */
  sqlReads(): Promise<number>;
}

export interface Server {
  /** The origin, without a path. */
  readonly url: string;
  readonly pid: number;
}

export interface LaunchOptions {
  readonly args?: readonly string[];
  readonly env?: Env;
  /** Counted from 0. It chooses the core. */
  readonly instance?: number;
  /** Another build of the program to run. It is not profiled. */
  readonly file?: string;
}

export interface StoreOptions extends MysqlOptions {
  /** The command of the build that will serve them, if it is not this one. */
  readonly cli?: string;
}

export class Rig {
  readonly baseline: Baseline | undefined;
  readonly #stops: (() => Promise<unknown>)[] = [];
  readonly #profileDirectory: string | undefined;

  constructor(profileDirectory?: string, baseline?: Baseline) {
    this.baseline = baseline;
    this.#profileDirectory = profileDirectory;
  }

  /** Migrated, and seeded unless `shops` is 0. Commits are synced unless `options` say not. */
  async stores(shops: number, { cli, ...options }: StoreOptions = {}): Promise<Stores> {
    const mysql = await startMysql(options);
    this.#stops.push(mysql.stop);
    const redis = await startRedis();
    this.#stops.push(redis.stop);
    const admin = createPool(mysql.url);
    this.#stops.push(() => admin.end());

    const env = { DATABASE_URL: mysql.url, REDIS_URL: redis.url, ADMIN_TOKEN };
    const server = cli ?? (await built('cli'));
    // A baseline seeds for every contender, so that all have the same rows. This build upgrades them.
    const seeder = this.baseline?.cli ?? server;
    // MySQL is on this process's core.
    const run = (...args: string[]): Promise<unknown> =>
      execa('taskset', ['--cpu-list', `${cores.servers}`, process.execPath, ...args], only(env));
    await run(seeder, 'migrate');
    if (shops > 0) await run(seeder, 'seed', `--shops=${shops}`);
    if (server !== seeder) await run(server, 'migrate');
    progress(`started MySQL and Redis, with ${rounded(shops)} shops`);
    await admin.query('ANALYZE TABLE shops, vouchers');
    for (const store of [mysql, redis]) await pin(store.pid() as number, cores.stores);

    async function sqlReads(): Promise<number> {
      const [[row]] = await admin.query<RowDataPacket[]>("SHOW GLOBAL STATUS LIKE 'Com_select'");
      return Number(row?.Value);
    }
    return { mysql, redis, env, pool: admin, sqlReads };
  }

  /** Instances of the built `shopgraph serve`, with default settings but for `env`. */
  shopgraph(stores: Pick<Stores, 'env'>, instances = 1, env: Env = {}): Promise<Server[]> {
    return this.servers('cli', stores, instances, { args: ['serve'], env });
  }

  /** The program must listen on PORT, and answer a GET of /readyz with any status. */
  async servers(
    program: Program,
    stores: Pick<Stores, 'env'>,
    instances = 1,
    options: LaunchOptions = {},
  ): Promise<Server[]> {
    const servers: Server[] = [];
    for (let instance = 0; instance < instances; instance++) {
      const port = await freePort();
      const url = `http://127.0.0.1:${port}`;
      const env = { ...options.env, PORT: String(port) };
      const { child, pid } = await this.launch(program, stores, { ...options, env, instance });
      await waitUntil(`${program} to listen`, async () => {
        if (child.exitCode !== null) throw new Error(`${program} did not start.`);
        return fetch(`${url}/readyz`).then(Boolean, () => false);
      });
      servers.push({ url, pid });
    }
    return servers;
  }

  async launch(
    program: Program,
    stores: Pick<Stores, 'env'>,
    { args = [], env, instance = 0, file }: LaunchOptions,
  ): Promise<{ child: Child; pid: number }> {
    const core = cores.servers[instance % cores.servers.length];
    const name = [program, ...args, instance].join('-');
    const profiling =
      this.#profileDirectory && !file
        ? [
            '--cpu-prof',
            `--cpu-prof-dir=${this.#profileDirectory}`,
            `--cpu-prof-name=${name}.cpuprofile`,
          ]
        : [];
    // shopgraph's server sets this flag itself, so the servers that it is compared with get it too.
    const tuning = program === 'cli' || program === 'library' ? [] : [NO_PRETENURING];
    const command = [
      process.execPath,
      ...tuning,
      ...profiling,
      file ?? (await built(program)),
      ...args,
    ];
    const child = execa('taskset', ['--cpu-list', String(core), ...command], {
      ...only({ ...stores.env, ...env }),
      stdout: 'ignore',
      stderr: 'inherit',
      ipc: true,
      reject: false,
    });
    this.#stops.push(async () => {
      child.kill();
      await child;
    });
    return { child, pid: child.pid as number };
  }

  async run<T>(work: (rig: Rig) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } finally {
      for (const stop of this.#stops.splice(0).reverse()) await stop();
    }
  }
}

/** None of the developer's own settings may reach what is measured. */
function only(env: Env): { env: NodeJS.ProcessEnv; extendEnv: false } {
  return { env: { PATH: process.env.PATH, NODE_ENV: 'production', ...env }, extendEnv: false };
}
