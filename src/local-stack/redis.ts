import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { findOrInstall } from './install.ts';
import { freePort, loopback } from './ports.ts';
import type { Program } from './programs.ts';
import {
  type LocalServer,
  randomSecret,
  type ServerOptions,
  startServer,
  type TlsFiles,
} from './server.ts';

/** One line of redis.conf, as its words. */
export type Directive = readonly (string | number)[];

export interface RedisOptions extends ServerOptions {
  /** More lines for redis.conf. They override ours. */
  config?: readonly Directive[] | undefined;
}

export interface LocalRedis extends LocalServer {
  /** Sends one command, on a connection of its own. */
  command(name: string, ...args: (string | number)[]): Promise<unknown>;
  /** Saves what it holds now. `restart` comes back with the last snapshot, or else empty. */
  snapshot(): Promise<void>;
}

const redisProgram: Program = {
  title: 'Redis',
  executables: ['redis-server', 'valkey-server'],
  directories: ['/usr/sbin'],
  conda: 'redis-server',
  packages: {
    'apt-get': ['redis-server'],
    dnf: ['redis'],
    pacman: ['valkey'],
    apk: ['redis'],
    brew: ['redis'],
  },
};

/** Starts Redis, after installing it if need be. An empty `password` means none. */
export function startRedis(options: RedisOptions = {}): Promise<LocalRedis> {
  // A diskless sync would wait five seconds for more replicas.
  const defaults = [
    ['save', ''],
    ['repl-diskless-sync', 'no'],
  ];
  return startRedisProcess({ ...options, config: [...defaults, ...(options.config ?? [])] }, []);
}

/** What a data server and a sentinel have in common. */
export async function startRedisProcess(
  options: RedisOptions,
  args: string[],
): Promise<LocalRedis> {
  const { password = randomSecret(), tls, config = [] } = options;
  const executable = await findOrInstall(redisProgram);
  const port = options.port ?? (await freePort());
  const url = `${tls ? 'rediss' : 'redis'}://${credentials(password)}${loopback}:${port}`;

  async function prepare(directory: string): Promise<string[]> {
    const directives = [
      ['bind', loopback],
      ['requirepass', password],
      ...(tls ? tlsDirectives(tls, port) : [['port', port]]),
      ...config,
    ];
    // A file keeps the password out of the process list.
    const file = join(directory, 'redis.conf');
    await writeFile(file, directives.map(configLine).join(''), { mode: 0o600 });
    return [file, ...args];
  }

  async function command(name: string, ...args: (string | number)[]): Promise<unknown> {
    const client = new Redis(url, {
      lazyConnect: true,
      enableReadyCheck: false,
      retryStrategy: null,
      commandTimeout: 10_000,
      ...(tls ? { tls: { rejectUnauthorized: false } } : {}),
    });
    client.on('error', () => {}); // The calls below reject too.
    await client.connect();
    try {
      return await client.call(name, ...args);
    } finally {
      client.disconnect();
    }
  }

  const ping = (): Promise<unknown> => command('PING');
  const server = await startServer({ url, port, executable, prepare, ping }, options.directory);
  return { ...server, command, snapshot: async () => void (await command('SAVE')) };
}

/** The part of a Redis URL that comes before the hosts. */
export function credentials(password: string): string {
  return password === '' ? '' : `:${encodeURIComponent(password)}@`;
}

function tlsDirectives({ caFile, certFile, keyFile }: TlsFiles, port: number): Directive[] {
  return [
    ['port', 0],
    ['tls-port', port],
    ['tls-ca-cert-file', caFile],
    ['tls-cert-file', certFile],
    ['tls-key-file', keyFile],
    ['tls-auth-clients', 'no'],
    ['tls-replication', 'yes'],
    ['tls-cluster', 'yes'],
  ];
}

function configLine([name, ...values]: Directive): string {
  return `${name} ${values.map((value) => JSON.stringify(value)).join(' ')}\n`;
}
