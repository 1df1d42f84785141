import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, it } from 'vitest';
import { firstNameOf } from '../../chaos/history.ts';
import type { Instance } from '../../chaos/instance.ts';
import { redisKeyOfShop } from '../support/redis-keys.ts';
import { sql } from '../support/servers.ts';
import {
  type Cleanup,
  type Env,
  eventually,
  expectWriteToShow,
  LONG,
  lockShops,
  newDeployment,
  readShop,
  rename,
  serve,
} from './fleet.ts';

/** The process ids in the members' table, of expired rows too. */
async function memberPids({ DATABASE_URL }: Env) {
  const rows = await sql<{ label: string }>(DATABASE_URL, 'SELECT label FROM cache_members');
  return rows.map(({ label }) => Number(label.split(':').at(-1)));
}

/** Has `instance` take the lock of a shop, and holds its load up until `unlock`. */
async function holdLock(context: Cleanup, env: Env, instance: Instance) {
  const redis = new Redis(env.REDIS_URL);
  context.onTestFinished(() => redis.disconnect());
  const lock = () => redis.get(`${env.CACHE_PREFIX}lock:{${redisKeyOfShop(env.CACHE_PREFIX, 1)}}`);
  const unlock = await lockShops(context, env);
  let read = readShop(instance, 1);
  await eventually(async () => {
    // An instance that gave up on Redis for a moment, as on a busy machine, took no lock.
    if (await Promise.race([read, sleep(0)])) read = readShop(instance, 1);
    expect(await lock()).not.toBeNull();
  });
  read.catch(() => {});
  return { lock, unlock, read };
}

describe.concurrent('instances', LONG, () => {
  it('restart one by one, and no request fails and no write waits for one that has left', async (context) => {
    const env = { ...(await newDeployment()), SHUTDOWN_DELAY_MS: '300' };
    const instances = await Promise.all([serve(context, env), serve(context, env)]);

    // A balancer sends to whoever is ready, and the restart waits until it has noticed.
    const ready = new Set(instances);
    const underWay = new Map<Promise<unknown>, Instance>();
    const failures: unknown[] = [];
    let sent = 0;
    let stopped = false;
    async function keepSending(
      send: (instance: Instance, id: number) => ReturnType<typeof readShop>,
    ) {
      while (!stopped) {
        const instance = [...ready][sent++ % ready.size];
        const request = send(instance, 1 + (sent % 96)).then(
          ({ status, errors }) => (status !== 200 || errors) && failures.push({ status, errors }),
          (error) => failures.push(error),
        );
        underWay.set(request, instance);
        await request;
        underWay.delete(request);
        await sleep(5);
      }
    }
    const write = (instance: Instance, id: number) => rename(instance, id, `write ${sent}`);
    const clients = [readShop, readShop, write, write].map(keepSending);

    for (const instance of instances) {
      await eventually(() => expect([...underWay.values()]).toContain(instance));
      const { pid } = instance;
      const exited = instance.stop('SIGTERM');
      ready.delete(instance);
      expect(await exited).toBe(0);
      // Writers wait only for those who have a row.
      expect(await memberPids(env)).not.toContain(pid);
      await instance.restart();
      ready.add(instance);
    }
    stopped = true;
    await Promise.all(clients);

    expect(failures).toEqual([]);
    await expectWriteToShow(instances[0], instances, 1);
  });

  it('on SIGTERM, finish the load that holds a lock, and free it', async (context) => {
    const env = await newDeployment();
    const instance = await serve(context, env);
    const { lock, unlock, read } = await holdLock(context, env, instance);

    const exited = instance.stop('SIGTERM');
    await eventually(() => expect(instance.output).toContain('Draining'));
    await unlock();

    expect((await read).data.shop).toEqual({ name: firstNameOf(1) });
    expect(await exited).toBe(0);
    expect(await lock()).toBeNull();
    expect(await memberPids(env)).toEqual([]);
  });

  it('take over the lock of one that was killed, sweep its row, and prune the log', async (context) => {
    const env = await newDeployment();
    const [holder, survivor] = await Promise.all([serve(context, env), serve(context, env)]);
    for (const id of [2, 3, 4]) await expectWriteToShow(survivor, [holder], id);
    await sql(env.DATABASE_URL, 'UPDATE cache_log SET created_at = created_at - INTERVAL 2 HOUR');
    const { lock, unlock } = await holdLock(context, env, holder);

    await holder.stop('SIGKILL');
    await unlock();
    expect(await lock()).not.toBeNull();
    // The lock lasts 10 s, and a reader that had to wait 5 s of that would get BUSY.
    expect((await readShop(survivor, 1)).data.shop).toEqual({ name: firstNameOf(1) });

    await sql(
      env.DATABASE_URL,
      'UPDATE cache_members SET expires_at = expires_at - INTERVAL 10 MINUTE WHERE expires_at < UTC_TIMESTAMP(6)',
    );
    await eventually(async () => expect(await memberPids(env)).toEqual([survivor.pid]));
    await eventually(async () =>
      expect(await sql(env.DATABASE_URL, 'SELECT seq FROM cache_log')).toHaveLength(1),
    );
    await expectWriteToShow(survivor, [survivor], 1);
  });
});
