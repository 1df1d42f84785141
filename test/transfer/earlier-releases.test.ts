/** Shops as earlier releases stored them are found again by the files that they came from. */
import { readFileSync } from 'node:fs';
import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { deriveAfterMigration } from '../../src/catalog/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { importFile } from '../../src/transfer/index.ts';
import { startTestServer } from '../support/server.ts';
import { createDatabase } from '../support/servers.ts';
import { streamOf } from './reading.ts';

async function upgrade(version: string, rows: string) {
  const databaseUrl = await createDatabase();
  const connection = await createConnection({ uri: databaseUrl, multipleStatements: true });
  const dump = readFileSync(packagePath('test/surface/fixtures', version, 'database.sql'), 'utf8');
  await connection.query(dump);
  await connection.query(rows);
  await connection.end();
  const server = await startTestServer({ databaseUrl });
  onTestFinished(() => server.close());
  return server;
}

it('matches the ids and addresses that 0.1.0 stored', async () => {
  const { services, graphql } = await upgrade(
    '0.1.0',
    `INSERT INTO shops (external_id, name, area, address, latitude, longitude) VALUES
      ('71.0', 'Fig', NULL, NULL, NULL, NULL), ('72,00', 'Oak', NULL, NULL, NULL, NULL),
      ('73.0', 'Twin', NULL, NULL, NULL, NULL), ('73', 'Elm', NULL, NULL, NULL, NULL),
      ('74', 'Node', NULL, NULL, 1, 1),
      (NULL, 'Ash', NULL, 'West 42nd Street 14 B', 40.75, -73.98),
      (NULL, 'Yew', NULL, 'Ulmenweg 14.0', 52.5, 13.4),
      (NULL, 'Stop', 'Hull', NULL, NULL, NULL)`,
  );
  for (const [file, added] of [
    ['id,name\n71.0,Fig\n"72,00",Oak\n73.0,Elm', 0],
    ['id,externalId,typeId,version,name\n9,71.0,,1,Fig', 0],
    ['@type,@id,name,@lat,@lon\nnode,74,Node,1,1', 0],
    [
      'name,addr:street,addr:housenumber,lat,lon\nAsh,West 42nd Street,14 B,40.75,-73.98\nYew,Ulmenweg,14.0,52.5,13.4',
      0,
    ],
    ['name,city\nStop,Leeds\nStop,Hull', 1],
  ] as const) {
    expect((await importFile(services, streamOf(file))).shops.added, file).toBe(added);
  }
  const { data } = await graphql('{ shopByExternalId(externalId: "73.0") { name } }');
  expect(data).toEqual({ shopByExternalId: { name: 'Twin' } });
});

it('derives the hours that 0.2.0 stored again', async () => {
  const { services, graphql } = await upgrade(
    '0.2.0',
    `UPDATE shops SET open_hours = '24/7; PH off', time_zone = 'Europe/Berlin', latitude = NULL,
      longitude = NULL, hours_step = 1, hours_bits = REPEAT(x'ff', 1260) WHERE id = 1`,
  );
  await deriveAfterMigration(services.database);
  const openAt = async (at: string) =>
    (await graphql(`{ shops(filter: { openAt: "${at}" }) { nodes { id } } }`)).data.shops.nodes;
  expect(await openAt('2026-12-23T12:00Z')).toContainEqual({ id: '1' });
  expect(await openAt('2026-12-25T12:00Z')).not.toContainEqual({ id: '1' });
});
