import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** A fresh clone has no timings to sort by, and a long file that starts last would run alone. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      /\/test\/(package|simulation|faults|web|cli)\//.test(moduleId) ? 0 : 1;
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  // Vite would pick graphql's ES modules, and Node gives Apollo its CommonJS: two copies that clash.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // Most tests spend their time waiting for servers and leases, so two cores carry three workers.
    maxWorkers: Math.max(3, Math.min(availableParallelism() - 1, 6)),
    sequence: { sequencer: LongestFirst },
    // Loading the modules anew for each file would take a fifth of the run. So a test puts back
    // whatever it changes in its process.
    isolate: false,
    unstubEnvs: true,
    reporters: process.env.CI ? 'dot' : 'default',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 10_000 } },
  },
});
