/** What `mysqldump` and `mysql` do, since the servers' packages do not all come with them. */
import { createConnection, type RowDataPacket } from 'mysql2/promise';

const connect = (uri: string) =>
  createConnection({ uri, allowPublicKeyRetrieval: true, dateStrings: true, jsonStrings: true });

/** The statements that make the database's tables as they are now, from one snapshot. */
export async function dump(url: string): Promise<string[]> {
  const connection = await connect(url);
  const select = async (sql: string) => (await connection.query<RowDataPacket[]>(sql))[0];
  try {
    await connection.query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
    const statements = ['SET foreign_key_checks = 0'];
    for (const [table] of (await select('SHOW TABLES')).map(Object.values)) {
      const [definition] = await select(`SHOW CREATE TABLE ${table}`);
      statements.push(`DROP TABLE IF EXISTS ${table}`, definition['Create Table']);
      const columns = (await select(`SHOW COLUMNS FROM ${table}`))
        .filter(({ Extra }) => !/(VIRTUAL|STORED) GENERATED/.test(Extra))
        .map(({ Field }) => connection.escapeId(Field));
      const rows = (await select(`SELECT ${columns} FROM ${table}`)).map(Object.values);
      if (rows.length === 0) continue;
      statements.push(connection.format(`INSERT INTO ${table} (${columns}) VALUES ?`, [rows]));
    }
    return statements;
  } finally {
    await connection.end();
  }
}

/** `before` is awaited ahead of each statement. */
export async function restore(
  url: string,
  statements: readonly string[],
  before?: (statement: string) => Promise<unknown>,
): Promise<void> {
  const connection = await connect(url);
  try {
    for (const statement of statements) {
      await before?.(statement);
      await connection.query(statement);
    }
  } finally {
    await connection.end();
  }
}
