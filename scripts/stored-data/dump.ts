/**
 * A dump that both MySQL and MariaDB load. Neither can read the other's SHOW CREATE TABLE, so the
 * tables are made by this release's migrations, and only the rows come from the server.
 */
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { type Connection, createConnection, format, type RowDataPacket } from 'mysql2/promise';
import { packagePath } from '../../src/package-root.ts';

/** `migrate` makes these two itself. */
const ownTables = [
  'CREATE TABLE `shopgraph_migrations` ' +
    '(`id` bigint unsigned AUTO_INCREMENT PRIMARY KEY, `hash` text NOT NULL, `created_at` bigint)',
  'CREATE TABLE `shopgraph_lock` (`id` tinyint PRIMARY KEY)',
];

export async function dumpDatabase(url: string): Promise<string> {
  const migrations = readMigrationFiles({ migrationsFolder: packagePath('src/db/migrations') });
  const statements = [
    ...migrations.flatMap(({ sql }) => sql.map((text) => text.trim().replace(/;$/, ''))),
    ...ownTables,
    'SET foreign_key_checks = 0',
  ];
  const connection = await createConnection({ uri: url, dateStrings: true, jsonStrings: true });
  try {
    const [tables] = await connection.query<RowDataPacket[]>('SHOW TABLES');
    for (const row of tables)
      statements.push(...(await inserts(connection, Object.values(row)[0])));
  } finally {
    await connection.end();
  }
  return statements.map((statement) => `${statement};\n`).join('');
}

async function inserts(connection: Connection, table: string): Promise<string[]> {
  const [columns] = await connection.query<RowDataPacket[]>('SHOW COLUMNS FROM ??', [table]);
  const names = columns
    .filter(({ Extra }) => !/(STORED|VIRTUAL) GENERATED/.test(Extra))
    .map(({ Field }) => Field);
  const [rows] = await connection.query<RowDataPacket[]>('SELECT ?? FROM ??', [names, table]);
  return rows.map((row) =>
    format('INSERT INTO ?? (??) VALUES (?)', [table, names, Object.values(row)]),
  );
}
