import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { runCli } from '../support/cli.ts';
import { scratchDirectory } from '../support/servers.ts';

const openPage = useBrowser();
const pages = new Map<string, string>();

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
  pages.set(drill.name, page);
  expect(page).toContain('<svg');
  expect(page).toContain(`<td>${[drill.figure, ...row(drill.figure)].join('</td><td>')}</td>`);
});

it('says what the defence does, leads with stale reads, and shows none as none', async () => {
  const { page, errors } = await openPage();
  await page.setContent(pages.get('stale-set'));

  expect(await page.locator('p').last().innerText()).toMatch(
    /^The defence\. Each entry is stamped/,
  );
  expect(await page.locator('h2').first().innerText()).toContain('Stale reads');
  const [without, defended] = await page.locator('figure').all();
  expect(await without.getByText('None in the whole run').isVisible()).toBe(false);
  expect(await defended.getByText('None in the whole run').isVisible()).toBe(true);
  expect(errors).toEqual([]);
});

it.each([
  ['missing/drill.html', 'no such file or directory'],
  ['.', 'illegal operation on a directory'],
])('refuses --html %s before it runs', async (path, reason) => {
  expect(await runCli(['drill', 'breakdown', '--html', path])).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining(`--html cannot write "${path}": ${reason}.`),
  });
});
