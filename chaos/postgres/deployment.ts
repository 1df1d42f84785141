/** Three instances, a private primary, standby and Redis, and a fault proxy on each link. */
import type { Pool } from 'pg';
import { type LocalServer, startRedis } from '../../src/local-stack/index.ts';
import { startFaultProxy } from '../../test/support/fault-proxy.ts';
import { startPostgres } from '../../test/support/postgres-server.ts';
import type { Build, Fleet, Member } from '../deployment.ts';
import { Instance } from '../instance.ts';
import { connectTo, prepareShops } from './shops.ts';

export interface Server extends LocalServer {
  readonly pool: Pool;
}

export interface Deployment extends Fleet {
  primary: Server;
  replica: Server;
}

const SETTINGS: readonly NodeJS.ProcessEnv[] = [
  {},
  { DATABASE_REPLICA_URL: undefined },
  { COMMIT_IN_STEPS: 'yes' },
];

/** A message of Postgres's protocol ends its SQL with a zero byte. */
const WRITE_COMMITS = ['COMMIT\0', 'COMMIT;\0'];

/** It does not sync to disk, which only a power cut would show. */
export async function startServer(standbyOf?: Server): Promise<Server> {
  const server = await startPostgres({ durable: false, standbyOf });
  const pool = connectTo(server.url, { max: 20 });
  return { ...server, pool, stop: () => server.stop().then(() => pool.end()) };
}

/** If it fails, what it has started ends with the process. */
export async function deploy({
  without,
  pool,
}: Pick<Build, 'without' | 'pool'>): Promise<Deployment> {
  const [primary, redis] = await Promise.all([startServer(), startRedis()]);
  await prepareShops(primary.pool);
  const replica = await startServer(primary);
  const node = ['--import', 'tsx', ...(without ? ['--import', './chaos/sabotage.ts'] : [])];

  async function startMember(settings: NodeJS.ProcessEnv): Promise<Member> {
    let member: Member | undefined;
    const toPrimary = await startFaultProxy(primary.url, () => ({
      fromClient(chunk): void {
        if (WRITE_COMMITS.some((end) => chunk.includes(end))) member?.onCommit?.();
      },
    }));
    const toReplica = await startFaultProxy(replica.url);
    const toRedis = await startFaultProxy(redis.url);
    const program = pool ? 'chaos/pool-instance.ts' : 'chaos/postgres/instance.ts';
    const instance = await Instance.start([...node, program], {
      DATABASE_URL: toPrimary.url,
      DATABASE_REPLICA_URL: toReplica.url,
      REDIS_URL: toRedis.url,
      CHAOS_WITHOUT: without,
      ...settings,
    });
    member = { instance, toPrimary, toReplica, toRedis };
    return member;
  }

  const members = await Promise.all(SETTINGS.map(startMember));
  return {
    primary,
    replica,
    redis,
    members,
    async stop(this: Deployment): Promise<void> {
      for (const { instance, toPrimary, toReplica, toRedis } of members) {
        await Promise.all([instance.stop(), toPrimary.close(), toReplica.close(), toRedis.close()]);
      }
      await Promise.all([this.primary.stop(), this.replica.stop(), redis.stop()]);
    },
  };
}
