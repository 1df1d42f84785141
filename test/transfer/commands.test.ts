import { once } from 'node:events';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli, spawnCli } from '../support/cli.ts';
import { redisUrl, scratchDirectory } from '../support/servers.ts';
import { openTestCatalog, rows } from './importing.ts';

async function setUp() {
  const catalog = await openTestCatalog();
  const { url, prefix } = catalog.fleet;
  const env = { DATABASE_URL: url, REDIS_URL: redisUrl(), CACHE_PREFIX: prefix };
  return { catalog, options: { env, cwd: await scratchDirectory() } };
}

it('imports a file with options, and exports to standard output', { timeout: 90_000 }, async () => {
  const { catalog, options } = await setUp();
  const file = 'Titulo;Prix;Fax;lat;lon\nCafé;1.200;1;0;0\n;5;2;1;1\n';
  await writeFile(join(options.cwd, 'shops.CSV'), file, 'latin1');
  const flags = [
    '--encoding',
    'latin1',
    '--map',
    'name=Titulo',
    '--decimal',
    ',',
    '--skip-invalid',
    '--keep',
    'lat',
    '--skip-closed',
  ];
  const imported = await runCli(['import', 'shops.CSV', ...flags], options);
  expect(imported).toMatchObject({ exitCode: 0, stderr: '' });
  expect(imported.stdout).toMatch(/avgPrice +<- +"Prix"/);
  expect(imported.stdout).toContain('Left out: "Fax"');
  expect(imported.stdout).toContain('1 record (first: line 2): a location of 0, 0');
  expect(imported.stdout).toContain('1 added, 0 changed, 0 unchanged, 1 skipped.');
  expect(await readdir(options.cwd)).toEqual(['shops.CSV', 'shops.rejects.csv']);
  expect(await catalog.instance.data('{ shop(id: 1) { name } }')).toEqual({
    shop: { name: 'Café' },
  });

  await catalog.fleet.sql("INSERT INTO shop_types (name) VALUES ('Bar'), ('Pub')");
  await catalog.fleet.sql(
    "INSERT INTO vouchers (shop_id, title, price, value) VALUES (1, 'V', 1, 2)",
  );
  const exported = await runCli(['export', '-', '--format', 'jsonl'], options);
  expect(JSON.parse(exported.stdout as string)).toMatchObject({
    id: 1,
    avgPrice: '1200.00',
    attributes: [{ key: 'lat', value: '0' }],
  });
  expect(exported.stderr).toBe(
    'Exported 1 shop.\nNot exported: 1 voucher and 2 types without shops. For a backup, dump the database.',
  );
});

it.each(['export - --format csv', '--help'])(
  '%s ends quietly when its reader leaves',
  { timeout: 90_000 },
  async (args) => {
    const { child } = await spawnCli(args.split(' '), (await setUp()).options);
    child.stdout.destroy();
    expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
  },
);

it('leaves the catalog unchanged after Ctrl-C', { timeout: 90_000 }, async () => {
  const { catalog, options } = await setUp();
  const { child } = await spawnCli(['import', '-'], options);
  child.stdin?.write(`name\n${rows(30_000, (n) => `Shop ${n}`)}`);
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await child).toMatchObject({
    exitCode: 1,
    stderr: 'error: Stopped by SIGINT. The catalog is unchanged.',
  });
  expect(await catalog.count()).toBe(0);
});

it.each([
  [['import'], /either a file .* or .* --hmdp/],
  [['import', 'a.csv', '--map', 'title=Name'], /The fields are externalId, name/],
  [['import', 'missing.csv'], /^error: Cannot read missing.csv: no such file or directory.$/],
  [['export', 'shops.xlsx'], /is a workbook, which export does not write/],
])('refuses %j', { timeout: 90_000 }, async (args, message) => {
  const { exitCode, stderr } = await runCli(args, (await setUp()).options);
  expect(stderr).toMatch(message);
  expect(exitCode).toBe(1);
});
