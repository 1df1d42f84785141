import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort, waitUntil } from '../src/local-stack/index.ts';
import { whenOrphaned } from '../src/local-stack/tether.ts';
import { packagePath } from '../src/package-root.ts';

const KEPT_OUTPUT_CHARS = 20_000;

/** A Node process that serves HTTP on `PORT`. It never outlives ours, and keeps its port. */
export class Instance {
  readonly origin: string;
  /** The end of what it has printed. */
  output = '';
  /** Set if it has ever ended without being told to. */
  crash: Error | undefined;

  readonly #args: readonly string[];
  readonly #env: NodeJS.ProcessEnv;
  #child: ChildProcess | undefined;
  #toldToEnd = false;

  private constructor(args: readonly string[], env: NodeJS.ProcessEnv, port: number) {
    this.origin = `http://127.0.0.1:${port}`;
    this.#args = args;
    this.#env = { ...env, PORT: String(port) };
  }

  /** `args` are Node's. The process gets `env`, and none of our own settings. */
  static async start(args: readonly string[], env: NodeJS.ProcessEnv): Promise<Instance> {
    const instance = new Instance(args, env, await freePort());
    await instance.restart();
    return instance;
  }

  get pid(): number | undefined {
    const child = this.#child;
    return child?.exitCode === null && child.signalCode === null ? child.pid : undefined;
  }

  /** Kills it if it runs, and resolves once a new process is ready. */
  async restart(): Promise<void> {
    await this.stop();
    this.#toldToEnd = false;
    this.output = '';
    const child = spawn(process.execPath, this.#args, { cwd: packagePath(), env: this.#env });
    this.#child = child;
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        this.output = (this.output + chunk).slice(-KEPT_OUTPUT_CHARS);
      });
    }
    child.once('exit', whenOrphaned('kill -9 "$1"', String(child.pid)));
    child.once('close', (code, signal) => {
      if (this.#toldToEnd || this.#child !== child) return;
      this.crash = new Error(`An instance ended by itself (${code ?? signal}):\n${this.output}`);
    });
    await waitUntil('an instance to be ready', async () => {
      if (this.crash) throw this.crash;
      return this.isReady();
    });
  }

  isReady(): Promise<boolean> {
    return fetch(`${this.origin}/readyz`, { method: 'HEAD' }).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  pause(): void {
    this.#child?.kill('SIGSTOP');
  }

  resume(): void {
    this.#child?.kill('SIGCONT');
  }

  /** Resolves to its exit code, or to null if the signal ended it. */
  async stop(signal: 'SIGKILL' | 'SIGTERM' = 'SIGKILL'): Promise<number | null> {
    const child = this.#child;
    if (child && this.pid !== undefined) {
      this.#toldToEnd = true;
      child.kill(signal);
      await once(child, 'exit');
    }
    return child?.exitCode ?? null;
  }
}
