import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { type MysqlOptions, startMysql } from '../../src/local-stack/index.ts';
import { makeCertificates } from '../support/certificates.ts';
import { scratchDirectory, sql } from '../support/servers.ts';

async function start(options?: MysqlOptions) {
  const mysql = await startMysql(options);
  onTestFinished(() => mysql.stop());
  return mysql;
}

it('syncs its binary log, wants its password, and keeps a commit through a crash', async () => {
  const directory = join(await scratchDirectory(), 'My Projects', 'é'.repeat(60));
  const mysql = await start({ directory, password: "it's secret" });
  expect(await sql(mysql.url, 'SELECT @@log_bin AS logged, @@sync_binlog AS synced')).toEqual([
    { logged: 1, synced: 1 },
  ]);
  await expect(sql(`mysql://root@127.0.0.1:${mysql.port}`, 'SELECT 1')).rejects.toThrow(/denied/);
  await sql(mysql.url, 'CREATE TABLE t AS SELECT 7 AS id');

  await mysql.kill();
  await expect(sql(mysql.url, 'SELECT 1')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  await mysql.restart();

  expect(await sql(mysql.url, 'SELECT id FROM t')).toEqual([{ id: 7 }]);

  await mysql.stop();
  await expect(start({ directory, args: ['--no-such-option'] })).rejects.toThrow(
    /did not start: .*no-such-option/,
  );
}, 120_000);

it('given certificates, accepts TLS and nothing else', async () => {
  const tls = await makeCertificates();
  const { url } = await start({ tls, durable: false });

  const connection = await createConnection({ uri: url, ssl: { ca: await readFile(tls.caFile) } });
  await connection.end();
  await expect(sql(url, 'SELECT 1')).rejects.toThrow(/insecure transport|denied/);
}, 120_000);
