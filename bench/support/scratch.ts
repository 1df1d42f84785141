import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { whenOrphaned } from '../../src/local-stack/tether.ts';

/** An empty directory that is removed when this process ends, however it does. */
export async function scratchDirectory(): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), 'shopgraph-bench-'));
  whenOrphaned('rm -rf "$1"', directory);
  return directory;
}
