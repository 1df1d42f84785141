import { execa } from 'execa';
import { expect, it } from 'vitest';
import { thirdPartyLicenses } from '../../scripts/licenses.ts';
import { packagePath } from '../../src/package-root.ts';

it.each([
  ['18.20.8', 1],
  ['20.18.3', 1],
  ['20.19.0', 0],
  ['21.7.3', 1],
  ['22.11.0', 1],
  ['22.12.0', 0],
  ['24.0.0', 0],
])('on Node %s, the check before a build exits with %i', async (version, expected) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  const args = ['--import', `data:text/javascript,${pretend}`, 'scripts/check-node.js'];
  const { exitCode, stderr } = await execa('node', args, { cwd: packagePath(), reject: false });
  expect([exitCode, stderr.includes(`This is ${version}.`)]).toEqual([expected, expected === 1]);
});

it('ships the text of a licence for each package and font in the pages', async () => {
  const sections = (await thirdPartyLicenses()).split(/^# (?=[@\w/ -]+\n\n)/m).slice(1);
  const terms = /Permission (?:is hereby granted|to use)|Redistribution and use|Apache License/;
  expect(sections.filter((section) => !terms.test(section))).toEqual([]);
  expect(sections.map((section) => section.split('\n')[0])).toEqual(
    expect.arrayContaining(['graphiql', 'codemirror', 'aria-hidden', 'Roboto', 'Fira Code']),
  );
});
