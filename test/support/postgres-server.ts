/** A private Postgres on loopback. Only the library's tests and its chaos run need one. */
import { chown, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pg from 'pg';
import {
  findOrInstall,
  freePort,
  type LocalServer,
  type Program,
  randomSecret,
} from '../../src/local-stack/index.ts';
import { startServer } from '../../src/local-stack/server.ts';

export interface PostgresOptions {
  /** With false there is no fsync. Default true. */
  durable?: boolean;
  /** Makes it a streaming standby of that server. */
  standbyOf?: LocalServer;
}

const isRoot = process.getuid?.() === 0;

const program: Program = {
  title: 'Postgres',
  // The PATH may have clients alone, and this is only ever beside the server.
  executables: ['initdb'],
  directories: [20, 19, 18, 17, 16, 15, 14].flatMap((version) => [
    `/usr/lib/postgresql/${version}/bin`,
    `/opt/homebrew/opt/postgresql@${version}/bin`,
    `/usr/local/opt/postgresql@${version}/bin`,
  ]),
  // It would go into root's home, which the account that runs the server cannot read.
  conda: isRoot ? undefined : 'postgresql',
  packages: {
    'apt-get': ['postgresql'],
    dnf: ['postgresql-server'],
    pacman: ['postgresql'],
    apk: ['postgresql'],
    brew: ['postgresql@17'],
  },
};

/** Postgres refuses to run as root. */
async function unprivilegedAccount(): Promise<{ uid: number; gid: number }> {
  const id = async (flag: string) => Number((await execa('id', [flag, 'nobody'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}

/** Installs it first if need be. Its URL names the superuser and the database `postgres`. */
export async function startPostgres(options: PostgresOptions = {}): Promise<LocalServer> {
  const { durable = true, standbyOf } = options;
  const bin = dirname(await realpath(await findOrInstall(program)));
  const account = isRoot ? await unprivilegedAccount() : undefined;
  const password = standbyOf ? new URL(standbyOf.url).password : randomSecret();
  const port = await freePort();
  const url = `postgres://postgres:${password}@127.0.0.1:${port}/postgres`;

  async function prepare(cwd: string): Promise<string[]> {
    const passwordFile = join(cwd, 'password');
    await writeFile(passwordFile, password, { mode: 0o600 });
    if (account)
      for (const path of [cwd, passwordFile]) await chown(path, account.uid, account.gid);
    const create = (name: string, args: string[]) =>
      execa(join(bin, name), ['--pgdata=data', '--username=postgres', '--no-sync', ...args], {
        ...account,
        cwd,
        env: { PGPASSWORD: password },
      });
    if (standbyOf) {
      const from = ['--host=127.0.0.1', `--port=${standbyOf.port}`];
      await create('pg_basebackup', [...from, '--write-recovery-conf', '--checkpoint=fast']);
    } else {
      const signIn = ['--auth=scram-sha-256', '--pwfile=password'];
      await create('initdb', [...signIn, '--encoding=UTF8', '--locale=C']);
    }
    const settings = {
      port,
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      max_connections: 300,
      shared_buffers: '32MB',
      // In its own directory, so that a server that is killed leaves nothing behind.
      dynamic_shared_memory_type: 'mmap',
      fsync: durable,
    };
    return ['-D', 'data', ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)];
  }

  async function ping(): Promise<void> {
    const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 5_000 });
    await client.connect();
    await client.end();
  }

  // SIGQUIT is a crash too, but takes the sessions' processes with it.
  const executable = join(bin, 'postgres');
  return startServer({ url, port, executable, account, killSignal: 'SIGQUIT', prepare, ping });
}
