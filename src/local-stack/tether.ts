import { spawn } from 'node:child_process';

/**
 * Runs a shell command when this process ends, even by `kill -9`, which no handler of ours would
 * see. A shell waits on a pipe, and the kernel closes our end of it however we die.
 * Returns a function that cancels it.
 */
export function whenOrphaned(script: string, argument: string): () => void {
  const shell = spawn('/bin/sh', ['-c', `read _; ${script}`, 'sh', argument], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.unref();
  return () => shell.kill('SIGKILL');
}
