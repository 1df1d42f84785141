/** The licences of the code that the build copies into dist/. */
import { readdir, readFile } from 'node:fs/promises';
import { packagePath } from '../src/package-root.ts';

/**
 * MIT packages that have no licence file, or that GraphiQL was bundled with and its dependencies
 * have since dropped.
 */
const MIT_HOLDERS: Readonly<Record<string, string>> = {
  '@headlessui/react': '2020 Tailwind Labs',
  '@radix-ui/primitive': '2022 WorkOS',
  '@radix-ui/react-use-escape-keydown': '2022 WorkOS',
  'aria-hidden': '2017 Anton Korzunov',
  'react-compiler-runtime': 'Meta Platforms, Inc. and affiliates.',
  'toggle-selection': 'sudodoki',
};

const read = (...path: string[]): Promise<string> =>
  readFile(packagePath('node_modules', ...path), 'utf8');

export async function licensesOf(packages: readonly string[]): Promise<string> {
  const sections = packages.map(async (name) => section(name, await licenseOf(name)));
  return (await Promise.all(sections)).join('\n\n');
}

const section = (name: string, text: string): string => `# ${name}\n\n${text}`;

/** Of all that the pages carry: the packages, what GraphiQL has inside, and its fonts. */
export async function thirdPartyLicenses(): Promise<string> {
  // GraphiQL's style sheet embeds two fonts. Roboto is under the same licence as TypeScript.
  const apache = await licenseOf('typescript');
  return [
    await licensesOf(await shippedPackages()),
    section('Roboto', `Copyright 2011 Google Inc. All Rights Reserved.\n\n${apache}`),
    section('Fira Code', await licenseOf('@fontsource/fira-code')),
  ].join('\n\n');
}

/** The packages whose files are copied, and all that GraphiQL's source map says it has inside. */
async function shippedPackages(): Promise<string[]> {
  const { sources }: { sources: string[] } = JSON.parse(
    await read('graphiql', 'graphiql.min.js.map'),
  );
  const inside = sources.flatMap(
    (path) => path.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
  );
  const own = ['graphiql', '@graphiql/react', '@graphiql/toolkit', 'react', 'react-dom', 'uplot'];
  return [...new Set([...own, ...inside])];
}

async function licenseOf(name: string): Promise<string> {
  const holder = MIT_HOLDERS[name];
  if (holder) {
    return (await licenseOf('react')).replace(/^Copyright.*/m, `Copyright (c) ${holder}`);
  }
  const files = await readdir(packagePath('node_modules', name));
  const file = files.find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is shipped in dist/, but has no licence file.`);
  return read(name, file);
}
