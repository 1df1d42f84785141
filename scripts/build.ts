/** Builds dist/. It calls tsdown's API, because its command warns every user of Node 20. */
import { build } from 'tsdown';

await build({ logLevel: 'warn' });
await import('./build-library.ts');
await import('./build-pages.ts');
