import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { scratchDirectory } from '../support/servers.ts';

// Counts only: times depend on the machine. Side by side, since a drill mostly waits for its clock.
it.concurrent.for([
  { name: 'penetration', figure: 'MySQL queries', factor: 20 },
  { name: 'breakdown', figure: 'MySQL queries', factor: 3 },
  { name: 'avalanche', figure: 'MySQL queries', factor: 1.2 },
  { name: 'stale-set', figure: 'Stale reads', factor: 1 },
  { name: 'outside-writer', figure: 'Stale reads', factor: 1 },
])('the defence against $name cuts $figure', { timeout: 180_000 }, async (drill, { expect }) => {
  const cwd = await scratchDirectory();
  // It would fail if it so much as read these.
  const env = { DATABASE_URL: 'not for drills', REDIS_URL: 'not for drills' };

  const run = await runCli(['drill', drill.name, '--html', 'drill.html'], { cwd, env });

  expect(run).toMatchObject({ exitCode: 0, stderr: '' });
  const row = (name: string) =>
    new RegExp(`^${name} +([\\d,]+) +([\\d,]+)$`, 'm').exec(String(run.stdout))?.slice(1) ?? [];
  const [without, defended] = row(drill.figure).map((cell) => Number(cell.replaceAll(',', '')));
  expect(without).toBeGreaterThan(defended * drill.factor);
  expect(row('Stale reads')[1]).toBe('0');
  expect(run.stdout).toContain('█');

  expect(await readdir(cwd)).toEqual(['drill.html']);
  const page = await readFile(join(cwd, 'drill.html'), 'utf8');
  expect(page).toContain('<svg');
  expect(page).toContain(`<td>${[drill.figure, ...row(drill.figure)].join('</td><td>')}</td>`);
});
