import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Vite would pick graphql's ES modules, and Node gives Apollo its CommonJS: two copies that clash.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // Most tests spend their time waiting for servers and leases, so two cores carry three workers.
    maxWorkers: Math.max(3, Math.min(availableParallelism() - 1, 6)),
    reporters: process.env.CI ? 'dot' : 'default',
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 10_000 } },
  },
});
