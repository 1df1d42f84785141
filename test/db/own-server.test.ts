/** Against a server that takes TLS only, and whose defaults are all the wrong ones for us. */
import { readFileSync } from 'node:fs';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  type DatabaseSettings,
  migrate,
  openDatabase,
  setupWarnings,
  shops,
} from '../../src/db/index.ts';
import { startMysql } from '../../src/local-stack/index.ts';
import { makeCertificates } from '../support/certificates.ts';
import { startTestServer } from '../support/server.ts';

let server: Awaited<ReturnType<typeof startMysql>>;
let ca: string;

beforeAll(async () => {
  const tls = await makeCertificates('IP:127.0.0.1');
  ca = readFileSync(tls.caFile, 'utf8');
  server = await startMysql({ tls, args: ['--sync-binlog=0'] });
  const database = openDatabase({ url: server.url, ca });
  await database.session(({ connection }) =>
    connection.query(`ALTER DATABASE CHARACTER SET latin1;
      SET GLOBAL autocommit = 0, GLOBAL time_zone = '+08:00', GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES';
      SET GLOBAL TRANSACTION ISOLATION LEVEL REPEATABLE READ`),
  );
  await migrate(database);
  await database.close();
});
afterAll(() => server.stop());

function open(settings: Partial<DatabaseSettings>) {
  const database = openDatabase({ url: server.url, ...settings });
  onTestFinished(() => database.close());
  return database;
}

const ping = (settings: Partial<DatabaseSettings>) => open(settings).read((db) => db.$count(shops));

describe('TLS', () => {
  it('connects when it is required, by the setting or by the URL', async () => {
    await expect(ping({ ssl: 'required' })).resolves.toBeTypeOf('number');
    await expect(ping({ url: `${server.url}?ssl-mode=REQUIRED` })).resolves.toBeTypeOf('number');
    await expect(ping({ ssl: 'off' })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  });

  it("verifies the certificate's issuer, and its name or address", async () => {
    await expect(ping({ ssl: 'verify', ca })).resolves.toBeTypeOf('number');
    await expect(ping({ ssl: 'verify' })).rejects.toThrow(/certificate/);
    const url = server.url.replace('127.0.0.1', 'localhost');
    await expect(ping({ url, ssl: 'verify', ca })).rejects.toThrow(/does not match/);
  });

  it('names a wrong password as the cause, without showing it', async () => {
    const url = Object.assign(new URL(server.url), { password: 'not-this-one' }).href;
    const error = await ping({ url, ca }).catch((thrown) => thrown);
    expect(error.message).toMatch(/^Cannot connect to MySQL: Access denied/);
    expect(error.message).not.toContain('not-this-one');
  });
});

describe("whatever the server's defaults", () => {
  it('loads run in autocommit, and so see what was committed since the last', async () => {
    const database = open({ ca });
    const count = () => database.read((db) => db.$count(shops));
    const before = await count();

    await database.session(({ db }) => db.insert(shops).values({ name: 'Between two loads' }));

    expect(await count()).toBe(before + 1);
    const [rows] = await database.read((db) => db.execute(sql`select @@autocommit as autocommit`));
    expect(rows).toEqual([{ autocommit: 1 }]);
  });

  it('text and times are kept, and what does not fit is refused', async () => {
    const database = open({ ca });
    const name = `咖啡 🍜 \\' "`;
    await database.session(({ db }) => db.insert(shops).values({ id: 77, name, images: [name] }));

    const [shop] = await database.read((db) => db.select().from(shops).where(sql`id = 77`));

    expect(shop).toMatchObject({ name, images: [name] });
    expect(Math.abs(Number(shop?.createdAt) - Date.now())).toBeLessThan(600_000);
    await expect(
      database.session(({ db }) => db.insert(shops).values({ name: 'x'.repeat(256) })),
    ).rejects.toThrow('Data too long');
  });
});

describe('a server on which writes cannot work', () => {
  async function setGlobal(variable: string, value: string, usual: string) {
    const admin = openDatabase({ url: server.url, ca });
    const set = (to: string) =>
      admin.session(({ connection }) => connection.query(`SET GLOBAL ${variable} = ${to}`));
    onTestFinished(() => set(usual).then(() => admin.close()));
    await set(value);
  }
  const insert = () =>
    open({ ca }).transaction(({ db }) => db.insert(shops).values({ name: 'Refused' }));

  it('gets a warning if it logs statements', async () => {
    expect(await setupWarnings(open({ ca }))).toEqual([]);

    await setGlobal('binlog_format', 'STATEMENT', 'ROW');

    expect(await setupWarnings(open({ ca }))).toEqual([
      expect.stringContaining('binlog_format=STATEMENT'),
    ]);
    await expect(insert()).rejects.toThrow(/BINLOG_FORMAT = STATEMENT/);
  });

  it('takes none while it is read-only, even from an account with SUPER', async () => {
    await setGlobal('read_only', 'ON', 'OFF');

    await expect(insert()).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: 'MySQL is read-only.',
    });
  });

  it('shows in the metrics that it is read-only', async () => {
    const env = { DATABASE_URL: server.url, DATABASE_SSL: 'required' };
    const { url, token, close } = await startTestServer({ env });
    onTestFinished(close);
    const headers = { authorization: `Bearer ${token}` };
    const scrape = async () => (await fetch(`${url}/metrics`, { headers })).text();
    expect(await scrape()).toContain('\nshopgraph_log_read_only 0');

    await setGlobal('read_only', 'ON', 'OFF');
    await expect.poll(scrape).toContain('\nshopgraph_log_read_only 1');
  });
});
