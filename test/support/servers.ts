/** The MySQL and the Redis that all test files of a run share. Never stop or flush them. */
import { randomBytes } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { inject } from 'vitest';
import { OWN_CONNECTION } from '../../src/db/session.ts';

const uniqueName = () => `test_${randomBytes(6).toString('hex')}`;

/** The URL of a new, empty database. */
export async function createDatabase(): Promise<string> {
  const name = uniqueName();
  await sql(inject('mysqlUrl'), `CREATE DATABASE ${name} CHARACTER SET utf8mb4`);
  return new URL(`/${name}`, inject('mysqlUrl')).href;
}

/** Runs one statement on a connection of its own, and gives its rows. */
export async function sql<Row = Record<string, unknown>>(
  url: string,
  statement: string,
  values: unknown[] = [],
): Promise<Row[]> {
  const connection = await createConnection({
    uri: url,
    timezone: 'Z',
    allowPublicKeyRetrieval: true,
  });
  try {
    const [rows] = await connection.query(statement, values);
    return rows as Row[];
  } finally {
    await connection.end();
  }
}

/** A write that the catalog's triggers skip, so that no cache ever hears of it. */
export async function unseenSql(url: string, statement: string, values: unknown[] = []) {
  const connection = await createConnection({ uri: url, allowPublicKeyRetrieval: true });
  try {
    await connection.query(`SET @${OWN_CONNECTION} = 1`);
    await connection.query(statement, values);
  } finally {
    await connection.end();
  }
}

export function redisUrl(): string {
  return inject('redisUrl');
}

/** A key prefix that no other test has. */
export function uniquePrefix(): string {
  return `${uniqueName()}:`;
}

/** A new directory, removed when the run ends. */
export function scratchDirectory(): Promise<string> {
  return mkdtemp(join(inject('runDirectory'), 'scratch-'));
}
