/** Three instances, a private primary, replica and Redis, and a fault proxy on each link. */
import { triggers } from '../src/catalog/store/triggers.ts';
import { allStarted, type LocalRedis, startRedis } from '../src/local-stack/index.ts';
import { type FaultProxy, startFaultProxy } from '../test/support/fault-proxy.ts';
import { TOKEN } from './client.ts';
import { Databases } from './databases.ts';
import { History, prepareShops } from './history.ts';
import { Instance } from './instance.ts';

export const LOGS = ['mysql', 'redis'] as const;
export type Log = (typeof LOGS)[number];

export const DEFENCES = [
  'barrier',
  'lease',
  'stamp',
  'inbox',
  'sync',
  'late-rows',
  'proof',
  'read-only',
  'server-id',
  'former-members',
] as const;
export type Defence = (typeof DEFENCES)[number];

/** One instance for each, so that every way of filling the cache meets the others' entries. */
const SETTINGS: readonly NodeJS.ProcessEnv[] = [
  { CACHE_STRATEGY: 'auto' },
  { CACHE_STRATEGY: 'mutex', DATABASE_REPLICA_URL: undefined },
  // Its LRU holds only some of the shops, so it keeps asking Redis.
  { CACHE_STRATEGY: 'pass-through', CACHE_LRU_MAX_BYTES: '262144' },
];

const WRITE_COMMIT = /^(?!.*cache_inbox).*COMMIT;?$/s;

export interface Member {
  readonly instance: Instance;
  readonly toPrimary: FaultProxy;
  readonly toReplica: FaultProxy;
  readonly toRedis: FaultProxy;
  /** Called when it sends a write's COMMIT, before the database has got that. */
  onCommit?: (() => void) | undefined;
}

/** What a deployment has on any database. */
export interface Fleet {
  readonly redis: LocalRedis;
  readonly members: readonly Member[];
  stop(): Promise<void>;
}

export interface Deployment extends Fleet {
  readonly mysql: Databases;
  readonly history: History;
}

/** Each member has an account in MySQL, by which its sessions can be told from the others'. */
export const userOf = (index: number): string => `instance${index}`;

export interface Build {
  /** With `mysql` the instances are servers, and with `redis` small services on the library. */
  readonly log: Log;
  /** The instances are small services on `cachePool`. It takes a SQL log. */
  readonly pool?: boolean | undefined;
  readonly without?: Defence | undefined;
  /** A built `cli.js`, which starts sooner than the source does, but has all its defences. */
  readonly cli?: string | undefined;
}

/** Node's arguments for an instance. */
export function instanceArgs({ log, pool, without, cli }: Build): string[] {
  const node = ['--import', 'tsx', ...(without ? ['--import', './chaos/sabotage.ts'] : [])];
  if (log === 'redis') return [...node, 'chaos/library-instance.ts'];
  if (pool) return [...node, 'chaos/pool-instance.ts'];
  return cli && !without ? [cli, 'serve'] : [...node, 'src/cli/main.ts', 'serve'];
}

export async function deploy(build: Build): Promise<Deployment> {
  const [mysql, redis] = await allStarted<[Databases, LocalRedis]>([
    Databases.start(),
    startRedis(),
  ]);
  const { primary, replica } = mysql;
  const instances: Instance[] = [];
  const proxies: FaultProxy[] = [];

  async function stop(): Promise<void> {
    await Promise.all(instances.map((instance) => instance.stop()));
    await Promise.allSettled(proxies.map((proxy) => proxy.close()));
    await Promise.all([mysql.stop(), redis.stop()]);
  }

  async function startMember(settings: NodeJS.ProcessEnv, index: number): Promise<Member> {
    let member: Member | undefined;
    const url = new URL(primary.url);
    url.username = userOf(index);
    const account = `${url.username}@'${url.hostname}'`;
    await primary.asRoot.query(`CREATE USER ${account} IDENTIFIED BY ?`, [url.password]);
    await primary.asRoot.query(`GRANT ALL ON shopgraph.* TO ${account}`);
    const toPrimary = await startFaultProxy(url.href, () => ({
      fromClient(chunk): void {
        if (member?.onCommit && WRITE_COMMIT.test(chunk.toString('latin1'))) member.onCommit();
      },
    }));
    const toReplica = await startFaultProxy(url.href);
    toReplica.redirect(replica.url);
    const toRedis = await startFaultProxy(redis.url);
    proxies.push(toPrimary, toReplica, toRedis);

    const instance = await Instance.start(instanceArgs(build), {
      DATABASE_URL: toPrimary.url,
      DATABASE_REPLICA_URL: toReplica.url,
      REDIS_URL: toRedis.url,
      ADMIN_TOKEN: TOKEN,
      RESPONSE_MEMO: 'on',
      // Short, so that entries also expire and are rebuilt while the faults strike.
      CACHE_TTL_MS: '5000',
      CHAOS_WITHOUT: build.without,
      ...settings,
    });
    instances.push(instance);
    member = { instance, toPrimary, toReplica, toRedis };
    return member;
  }

  let starting: Promise<Member>[] = [];
  try {
    await prepareShops(primary.url);
    if (build.log === 'mysql') await triggers.install(primary.asRoot);
    starting = SETTINGS.map(startMember);
    return { mysql, redis, history: new History(), members: await Promise.all(starting), stop };
  } catch (error) {
    await Promise.allSettled(starting);
    await stop();
    throw error;
  }
}
