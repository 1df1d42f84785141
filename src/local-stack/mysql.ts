import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { escape as quote } from 'mysql2';
import { createConnection } from 'mysql2/promise';
import { findMysql, type MysqlFlavor, prepareDataDirectory, runAsArgs } from './mysql-data.ts';
import { freePort, loopback } from './ports.ts';
import {
  type LocalServer,
  randomSecret,
  type ServerOptions,
  startServer,
  type TlsFiles,
} from './server.ts';

export interface MysqlOptions extends ServerOptions {
  /** With false there is no binary log and no fsync: a crash may lose commits. Default true. */
  durable?: boolean | undefined;
  /** InnoDB's buffer pool, whose memory is taken only as data fills it. Default 128. */
  bufferPoolMib?: number | undefined;
  /** More arguments for the server. They override ours. */
  args?: readonly string[] | undefined;
}

/** Its URL names the account `root` and the database `shopgraph`. */
export interface LocalMysql extends LocalServer {
  readonly flavor: MysqlFlavor;
}

/** Holds a million shops and their indexes. Writing gets several times slower once they do not fit. */
export const ROOMY_BUFFER_POOL_MIB = 2560;

const durableArgs = ['--log-bin=binlog', '--sync-binlog=1', '--binlog-expire-logs-seconds=86400'];
const fastArgs = ['--skip-log-bin', '--innodb-flush-log-at-trx-commit=0', '--innodb-doublewrite=0'];

const flavorArgs: Record<MysqlFlavor, string[]> = {
  mariadb: ['--innodb-log-file-size=64M'],
  mysql: ['--mysqlx=OFF'],
};

/** Starts MySQL or MariaDB, whichever the machine has, after installing one if need be. */
export async function startMysql(options: MysqlOptions = {}): Promise<LocalMysql> {
  const { password = randomSecret(), durable = true, bufferPoolMib = 128, tls } = options;
  const installation = await findMysql();
  const port = options.port ?? (await freePort());
  const url = `mysql://root:${encodeURIComponent(password)}@${loopback}:${port}/shopgraph`;

  async function prepare(directory: string): Promise<string[]> {
    const initFile = join(directory, 'init.sql');
    await writeFile(initFile, initSql(password), { mode: 0o600 });
    return [
      '--no-defaults',
      ...runAsArgs(),
      `--datadir=${await prepareDataDirectory(installation, directory)}`,
      // A server that starts removes every temporary table that it finds there, others' too.
      `--tmpdir=${directory}`,
      `--init-file=${initFile}`,
      `--bind-address=${loopback}`,
      `--port=${port}`,
      // Relative, since a socket's path has at most 107 characters however deep the directory is.
      '--socket=mysql.sock',
      '--pid-file=mysql.pid',
      '--skip-name-resolve',
      '--character-set-server=utf8mb4',
      '--max-connections=1000',
      `--innodb-buffer-pool-size=${bufferPoolMib}M`,
      ...flavorArgs[installation.flavor],
      ...(durable ? durableArgs : fastArgs),
      ...(tls ? tlsArgs(tls) : []),
      ...(options.args ?? []),
    ];
  }

  const { executable, flavor } = installation;
  const ping = (): Promise<void> => pingMysql(url, tls !== undefined);
  const server = await startServer({ url, port, executable, prepare, ping }, options.directory);
  return { ...server, flavor };
}

/** Rejects unless we can log in to a server at `url`. */
export async function pingMysql(url: string, tls = false): Promise<void> {
  const connection = await createConnection({
    uri: url,
    connectTimeout: 5_000,
    // Without TLS, an account's first login to MySQL 8 sends the password under the server's key.
    allowPublicKeyRetrieval: true,
    ...(tls ? { ssl: { rejectUnauthorized: false } } : {}),
  });
  await connection.end();
}

/** Runs before the first client is let in, so no account is ever open without its password. */
function initSql(password: string): string {
  const identified = `IDENTIFIED BY ${quote(password)}`;
  return `SET sql_log_bin = 0;
CREATE USER IF NOT EXISTS root@'${loopback}';
GRANT ALL ON *.* TO root@'${loopback}' WITH GRANT OPTION;
ALTER USER root@'${loopback}' ${identified};
ALTER USER IF EXISTS root@'localhost' ${identified};
DROP USER IF EXISTS root@'::1';
CREATE DATABASE IF NOT EXISTS shopgraph CHARACTER SET utf8mb4;
`;
}

function tlsArgs({ caFile, certFile, keyFile }: TlsFiles): string[] {
  return [
    `--ssl-ca=${caFile}`,
    `--ssl-cert=${certFile}`,
    `--ssl-key=${keyFile}`,
    '--require-secure-transport=ON',
  ];
}
