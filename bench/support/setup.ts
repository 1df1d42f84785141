import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { allStarted, startMysql, startRedis } from '../../src/local-stack/index.ts';
import { built } from './build.ts';
import { pin } from './processes.ts';
import { hardware } from './report.ts';
import { cores } from './rig.ts';

/** The hardware, the versions of the servers that this machine has, and who gets which core. */
export async function describeSetup(): Promise<string> {
  const [mysql, redis] = await allStarted([startMysql(), startRedis()]);
  try {
    const admin = await createConnection(mysql.url);
    const [[row]] = await admin.query<RowDataPacket[]>('SELECT VERSION() AS version');
    await admin.end();
    const redisVersion = /redis_version:(\S+)/.exec(String(await redis.command('INFO')))?.[1];
    return (
      `${hardware()}, MySQL ${row?.version}, Redis ${redisVersion}. ` +
      `Cores: servers ${cores.servers}; load ${cores.load}; MySQL and Redis ${cores.stores}.`
    );
  } finally {
    await Promise.all([mysql.stop(), redis.stop()]);
  }
}

/** From here on this process, and the wrk that it starts, stay off the servers' cores. */
export async function takeLoadCore(): Promise<void> {
  // The build is quicker on all cores.
  await built('cli');
  await pin(process.pid, cores.load);
}
