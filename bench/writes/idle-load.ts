import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool, RowDataPacket } from 'mysql2/promise';
import type { LocalMysql } from '../../src/local-stack/index.ts';
import { cpuMicros } from '../support/processes.ts';

/** Lets MySQL finish what the last writes left it to do. */
const SETTLE_MS = 2_000;

/** What instances that get no requests cost MySQL each second. */
export async function idleLoad(
  mysql: LocalMysql,
  pool: Pool,
  durationMs: number,
): Promise<[statements: number, binaryLogBytes: number, cpuPercent: number]> {
  async function read(): Promise<Record<'statements' | 'bytes' | 'cpuMs' | 'atMs', number>> {
    const [[status]] = await pool.query<RowDataPacket[]>("SHOW GLOBAL STATUS LIKE 'Questions'");
    const [logs] = await pool.query<RowDataPacket[]>('SHOW BINARY LOGS');
    return {
      statements: Number(status?.Value),
      bytes: logs.reduce((sum, log) => sum + log.File_size, 0),
      cpuMs: cpuMicros(mysql.pid() as number) / 1_000,
      atMs: performance.now(),
    };
  }

  await sleep(SETTLE_MS);
  const before = await read();
  await sleep(durationMs);
  const after = await read();
  const ms = after.atMs - before.atMs;
  const ownStatements = 2;
  return [
    (1_000 * (after.statements - before.statements - ownStatements)) / ms,
    (1_000 * (after.bytes - before.bytes)) / ms,
    (100 * (after.cpuMs - before.cpuMs)) / ms,
  ];
}
