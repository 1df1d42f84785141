import { sql } from 'drizzle-orm';
import type { Database } from './database.ts';

/** A sentence for each of the server's settings that lets shopgraph start, but not work. */
export async function setupWarnings(database: Database): Promise<string[]> {
  const [server] = await database.read((db) =>
    db
      .select({ logsStatements: sql`@@log_bin and @@binlog_format = 'STATEMENT'`.mapWith(Boolean) })
      .from(sql`dual`),
  );
  return server?.logsStatements
    ? [
        'MySQL has binlog_format=STATEMENT, under which InnoDB refuses writes at READ COMMITTED, ' +
          'so every mutation and import will fail. Set binlog_format to ROW or MIXED.',
      ]
    : [];
}
