import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file sits directly in src/, and the build puts every chunk directly in dist/.
const root = fileURLToPath(new URL('..', import.meta.url));

/** The path of a file of this package, whether the code runs from src/ or from dist/. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}
