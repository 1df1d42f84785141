import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, open, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { whenOrphaned } from './tether.ts';
import { waitUntil } from './wait-until.ts';

/** PEM files. A server that is given them accepts TLS connections only. */
export interface TlsFiles {
  readonly caFile: string;
  readonly certFile: string;
  readonly keyFile: string;
}

export interface ServerOptions {
  /** Where its files are kept. Default: a temporary directory, removed when it stops. */
  directory?: string | undefined;
  /** Default: a free one. */
  port?: number | undefined;
  /** Default: a random one. */
  password?: string | undefined;
  tls?: TlsFiles | undefined;
}

/** A server on loopback. It never outlives the process that started it. */
export interface LocalServer {
  /** With the password. */
  readonly url: string;
  readonly port: number;
  /** Undefined while it is down. */
  pid(): number | undefined;
  /** Ends it at once, as a crash would. */
  kill(): Promise<void>;
  /** Starts it again with the same port and files, after killing it if it still runs. */
  restart(): Promise<void>;
  /** Stops it for good. */
  stop(): Promise<void>;
}

export interface ServerSpec {
  readonly url: string;
  readonly port: number;
  readonly executable: string;
  /** Whom it runs as. Default: us. */
  readonly account?: { uid: number; gid: number } | undefined;
  /** What ends it at once. Default SIGKILL. */
  readonly killSignal?: NodeJS.Signals;
  /** Writes the files that the server needs into `directory`, and gives its arguments. */
  prepare(directory: string): Promise<string[]>;
  /** Rejects until the server is ready. */
  ping(): Promise<unknown>;
}

export function randomSecret(): string {
  return randomBytes(18).toString('hex');
}

export async function startServer(spec: ServerSpec, keepIn?: string): Promise<LocalServer> {
  const { killSignal = 'SIGKILL' } = spec;
  const temporary = keepIn === undefined;
  const directory = temporary ? await mkdtemp(join(tmpdir(), 'shopgraph-')) : resolve(keepIn);
  await mkdir(directory, { recursive: true, mode: 0o700 });
  // The pause lets the server be killed first, or it could write new files meanwhile.
  const cancelCleanup = temporary ? whenOrphaned('sleep 1; rm -rf "$1"', directory) : undefined;
  const logFile = join(directory, 'server.log');
  let args: string[];
  let child: ChildProcess | undefined;

  async function launch(): Promise<void> {
    child = await spawnSupervised(spec, args, directory, logFile);
    const name = basename(spec.executable);
    await waitUntil(`${name} to start`, async () => {
      if (!child || !isRunning(child)) {
        throw new Error(`${name} did not start: ${errorLineIn(await readFile(logFile, 'utf8'))}`);
      }
      return spec.ping().then(
        () => true,
        () => false,
      );
    });
  }

  async function end(signal: NodeJS.Signals): Promise<void> {
    if (!child || !isRunning(child)) return;
    child.kill(signal);
    await once(child, 'exit');
  }

  async function stop(): Promise<void> {
    // Files that are about to be removed need no orderly shutdown.
    await end(temporary ? killSignal : 'SIGTERM');
    if (temporary) await rm(directory, { recursive: true, force: true });
    cancelCleanup?.();
  }

  try {
    args = await spec.prepare(directory);
    await launch();
  } catch (error) {
    await end(killSignal);
    await stop();
    throw error;
  }
  return {
    url: spec.url,
    port: spec.port,
    pid: () => (child && isRunning(child) ? child.pid : undefined),
    kill: () => end(killSignal),
    restart: () => end(killSignal).then(launch),
    stop,
  };
}

/** Waits for servers that are starting side by side. If one fails, stops the others. */
export async function allStarted<T extends readonly { stop(): Promise<void> }[]>(
  starting: { [I in keyof T]: Promise<T[I]> },
): Promise<T> {
  try {
    return (await Promise.all(starting)) as unknown as T;
  } catch (error) {
    await Promise.allSettled(starting.map(async (server) => (await server).stop()));
    throw error;
  }
}

/** The line of a server's output that most likely says why it failed. */
export function errorLineIn(output: string): string {
  const lines = output.trim().split('\n');
  return lines.find((line) => /error|fatal|failed/i.test(line)) ?? lines.at(-1) ?? '';
}

async function spawnSupervised(
  { executable, account, killSignal = 'SIGKILL' }: ServerSpec,
  args: string[],
  cwd: string,
  logFile: string,
): Promise<ChildProcess> {
  const log = await open(logFile, 'w');
  try {
    // In a process group of its own, it does not get Ctrl-C, and can be stopped after its clients.
    const child = spawn(executable, args, {
      ...account,
      cwd,
      detached: true,
      stdio: ['ignore', log.fd, log.fd],
    });
    await once(child, 'spawn');
    child.once('exit', whenOrphaned(`kill -s ${killSignal.slice(3)} "$1"`, String(child.pid)));
    return child;
  } finally {
    await log.close();
  }
}

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}
