import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';

const pages = readdirSync(packagePath('docs'))
  .filter((file) => file.endsWith('.md'))
  .map((file) => `docs/${file}`);

const proseOf = (page: string) =>
  readFileSync(packagePath(page), 'utf8').replace(/```.*?```/gs, '');

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('has no link to a file or a heading that is not there', () => {
  const others = [
    'README.md',
    'CHANGELOG.md',
    'examples/web/README.md',
    'examples/dianping/README.md',
  ];
  const broken = [...others, ...pages].flatMap((page) =>
    Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g))
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it("lists every page in the README's table", () => {
  const table = proseOf('README.md').split('## The manual')[1];
  expect(pages.filter((page) => !table.includes(`](${page})`))).toEqual([]);
});
