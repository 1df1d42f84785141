/**
 * What the triggers cost, and how soon a change in SQL shows.
 *
 *     npm run bench:triggers -- [--only writes|bulk|update] [--set "sold = sold + 1"]
 */
import { parseArgs } from 'node:util';
import { print } from './support/report.ts';
import { Rig } from './support/rig.ts';
import { describeSetup, takeLoadCore } from './support/setup.ts';
import { bulkCosts, writeCosts } from './triggers/costs.ts';
import { largeUpdate } from './triggers/large-update.ts';

const { values: flags } = parseArgs({
  options: { only: { type: 'string' }, set: { type: 'string', default: 'sold = sold + 1' } },
});

const parts: Record<string, (rig: Rig) => Promise<string>> = {
  writes: writeCosts,
  bulk: bulkCosts,
  update: (rig) => largeUpdate(rig, flags.set),
};
const chosen = Object.entries(parts).filter(([name]) => name === (flags.only ?? name));
if (chosen.length === 0) throw new Error(`--only takes one of ${Object.keys(parts).join(', ')}.`);

print(await describeSetup());
await takeLoadCore();
for (const [, measure] of chosen) print(await new Rig().run(measure));
