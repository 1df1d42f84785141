/** Refreshes the snapshot of the public surface, so that what was added is guarded too. */
import { parseArgs } from 'node:util';
import { breakingChanges, currentSurface, readSnapshot, writeSnapshot } from './surface.ts';

const { values } = parseArgs({ options: { breaking: { type: 'boolean' } } });
const surface = await currentSurface();
const broken = values.breaking ? [] : breakingChanges(await readSnapshot(), surface);

if (broken.length === 0) {
  await writeSnapshot(surface);
  console.log('Wrote test/surface/snapshot.');
} else {
  console.error(`${broken.join('\n')}\n\nTo accept these: npm run surface:update -- --breaking`);
  process.exitCode = 1;
}
