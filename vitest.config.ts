import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Vite would pick graphql's ES modules, and Node gives Apollo its CommonJS: two copies that clash.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    testTimeout: 30_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 10_000 } },
  },
});
