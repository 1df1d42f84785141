import { defineConfig } from 'tsdown';

const common = {
  platform: 'node',
  target: 'node20',
  fixedExtension: false,
  // Every package stays an import, so a development dependency that slips in fails the build.
  deps: { onlyBundle: [] },
  checks: { pluginTimings: false },
} satisfies Parameters<typeof defineConfig>[0];

// Two builds, so that the library shares no chunk with the server.
export default defineConfig([
  { ...common, name: 'cli', entry: { cli: 'src/cli/main.ts' }, dts: false },
  { ...common, name: 'cache', entry: { cache: 'src/cache/index.ts' }, dts: true },
]);
