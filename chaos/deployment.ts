/** Three instances, a private MySQL and Redis, and a fault proxy on each link between them. */
import type { Pool } from 'mysql2/promise';
import {
  allStarted,
  type LocalMysql,
  type LocalRedis,
  startMysql,
  startRedis,
} from '../src/local-stack/index.ts';
import { type FaultProxy, startFaultProxy } from '../test/support/fault-proxy.ts';
import { TOKEN } from './client.ts';
import { connectTo, prepareShops } from './history.ts';
import { Instance } from './instance.ts';

export const LOGS = ['mysql', 'redis'] as const;
export type Log = (typeof LOGS)[number];

export const DEFENCES = ['barrier', 'lease', 'stamp'] as const;
export type Defence = (typeof DEFENCES)[number];

/** One instance for each, so that every way of filling the cache meets the others' entries. */
const STRATEGIES = ['auto', 'mutex', 'pass-through'];

export interface Member {
  readonly instance: Instance;
  /** Its account in MySQL, by which its sessions can be told from the others'. */
  readonly user: string;
  readonly toMysql: FaultProxy;
  readonly toRedis: FaultProxy;
  /** Called when it sends a COMMIT, before MySQL has got that. */
  onCommit?: (() => void) | undefined;
}

export interface Deployment {
  readonly mysql: LocalMysql;
  readonly redis: LocalRedis;
  /** Goes to MySQL directly. */
  readonly pool: Pool;
  readonly members: readonly Member[];
  stop(): Promise<void>;
}

export interface Build {
  /** With `mysql` the instances are servers, and with `redis` small services on the library. */
  readonly log: Log;
  readonly without?: Defence | undefined;
  /** A built `cli.js`, which starts sooner than the source does, but has all its defences. */
  readonly cli?: string | undefined;
}

/** Node's arguments for an instance. */
export function instanceArgs({ log, without, cli }: Build): string[] {
  const node = ['--import', 'tsx', ...(without ? ['--import', './chaos/sabotage.ts'] : [])];
  if (log === 'redis') return [...node, 'chaos/library-instance.ts'];
  return cli && !without ? [cli, 'serve'] : [...node, 'src/cli/main.ts', 'serve'];
}

export async function deploy(build: Build): Promise<Deployment> {
  const [mysql, redis] = await allStarted<[LocalMysql, LocalRedis]>([startMysql(), startRedis()]);
  const pool = connectTo(mysql.url);
  const instances: Instance[] = [];
  const proxies: FaultProxy[] = [];

  async function stop(): Promise<void> {
    await Promise.all(instances.map((instance) => instance.stop()));
    await Promise.allSettled([pool.end(), ...proxies.map((proxy) => proxy.close())]);
    await Promise.all([mysql.stop(), redis.stop()]);
  }

  async function startMember(strategy: string, index: number): Promise<Member> {
    let member: Member | undefined;
    const url = new URL(mysql.url);
    url.username = `instance${index}`;
    const account = `${url.username}@'${url.hostname}'`;
    await pool.query(`CREATE USER ${account} IDENTIFIED BY ?`, [url.password]);
    await pool.query(`GRANT ALL ON shopgraph.* TO ${account}`);
    const toMysql = await startFaultProxy(url.href, () => ({
      fromClient(chunk): void {
        if (member?.onCommit && /COMMIT$/.test(chunk.toString('latin1'))) member.onCommit();
      },
    }));
    const toRedis = await startFaultProxy(redis.url);
    proxies.push(toMysql, toRedis);

    const instance = await Instance.start(instanceArgs(build), {
      DATABASE_URL: toMysql.url,
      REDIS_URL: toRedis.url,
      ADMIN_TOKEN: TOKEN,
      RESPONSE_MEMO: 'on',
      CACHE_STRATEGY: strategy,
      // Short, so that entries also expire and are rebuilt while the faults strike.
      CACHE_TTL_MS: '5000',
      CHAOS_WITHOUT: build.without,
    });
    instances.push(instance);
    member = { instance, user: url.username, toMysql, toRedis };
    return member;
  }

  let starting: Promise<Member>[] = [];
  try {
    await prepareShops(mysql.url);
    starting = STRATEGIES.map(startMember);
    return { mysql, redis, pool, members: await Promise.all(starting), stop };
  } catch (error) {
    await Promise.allSettled(starting);
    await stop();
    throw error;
  }
}
