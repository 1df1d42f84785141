import { execa } from 'execa';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { findOrInstall, promtool } from '../support/programs.ts';

it.each([
  ['check', 'alerts.yml'],
  ['test', 'alerts.test.yml'],
])('passes promtool %s rules', async (command, file) => {
  const args = [command, 'rules', packagePath('ops', file)];
  const { stdout } = await execa(await findOrInstall(promtool), args);

  expect(stdout).toContain('SUCCESS');
});
