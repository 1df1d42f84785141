/** Where processes run and what they use. All of it needs Linux. */
import { readFileSync } from 'node:fs';
import { execa } from 'execa';

/** Linux counts CPU time for programs in hundredths of a second, whatever its own tick. */
const MICROS_PER_TICK = 10_000;

export interface Cores {
  readonly load: readonly number[];
  /** MySQL and Redis. With two cores they share the load's. */
  readonly stores: readonly number[];
  /** The nth instance runs on the nth of these. With fewer than four cores, two share one. */
  readonly servers: readonly number[];
}

export function planCores(): Cores {
  if (process.platform !== 'linux') {
    throw new Error('The benchmarks need Linux, to pin processes and read their CPU time.');
  }
  const all = statusField(process.pid, 'Cpus_allowed_list')
    .split(',')
    .flatMap((range) => {
      const [first = 0, last = first] = range.split('-').map(Number);
      return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
    });
  if (all.length < 2) throw new Error('The benchmarks need two cores, but have one.');
  const servers = all.splice(all.length < 4 ? -1 : -2);
  return { load: all.slice(0, 1), stores: all.length > 1 ? all.slice(1) : all, servers };
}

/** Pins every thread, and so also the threads and processes that they start later. */
export async function pin(pid: number, cores: readonly number[]): Promise<void> {
  await execa('taskset', ['--all-tasks', '--pid', '--cpu-list', cores.join(','), String(pid)]);
}

/** User and system time so far, of all threads, and if asked of the children that have ended. */
export function cpuMicros(pid: number, { withChildren = false } = {}): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The program's name comes first, in parentheses, and may hold spaces.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const ticks = fields.slice(11, withChildren ? 15 : 13);
  return ticks.reduce((sum, each) => sum + Number(each), 0) * MICROS_PER_TICK;
}

/** The resident set, in millions of bytes. */
export function memoryMb(pid: number): { now: number; peak: number } {
  const read = (name: string): number => (Number.parseInt(statusField(pid, name), 10) * 1024) / 1e6;
  return { now: read('VmRSS'), peak: read('VmHWM') };
}

function statusField(pid: number, name: string): string {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return new RegExp(`^${name}:\\s*(.*)$`, 'm').exec(status)?.[1] ?? '';
}
