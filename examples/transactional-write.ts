// A write that commits together with its invalidations, and lists that are cached under tags.
//
//   DATABASE_URL=mysql://root@127.0.0.1/scratch npx tsx examples/transactional-write.ts
import { createPool, type RowDataPacket } from 'mysql2/promise';
import { CacheClient, mysqlChangeLog, mysqlChangeLogDdl } from 'shopgraph/cache';

const pool = createPool({ uri: process.env.DATABASE_URL, multipleStatements: true });
for (const statement of mysqlChangeLogDdl) await pool.query(statement);
await pool.query(`
  CREATE TABLE IF NOT EXISTS example_tasks (id INT PRIMARY KEY, state VARCHAR(10) NOT NULL);
  REPLACE INTO example_tasks VALUES (1, 'open'), (2, 'open'), (3, 'done')`);

const cache = await CacheClient.connect({
  redis: process.env.REDIS_URL ?? 'redis://127.0.0.1:6379',
  prefix: `example:${Date.now()}:`,
  log: mysqlChangeLog(pool),
});

function taskIds(state: string): Promise<number[]> {
  const select = async (): Promise<number[]> => {
    const sql = 'SELECT id FROM example_tasks WHERE state = ? ORDER BY id';
    const [rows] = await pool.query<RowDataPacket[]>(sql, [state]);
    return rows.map((row) => row.id);
  };
  return cache.getOrSet(`task-ids:${state}`, select, { tags: [`tasks:${state}`] });
}

function moveTask(id: number, state: string): Promise<void> {
  return cache.write(async (changes) => {
    const connection = await pool.getConnection();
    try {
      await connection.beginTransaction();
      const sql = 'SELECT state FROM example_tasks WHERE id = ? FOR UPDATE';
      const [[before]] = await connection.query<RowDataPacket[]>(sql, [id]);
      await connection.query('UPDATE example_tasks SET state = ? WHERE id = ?', [state, id]);
      // The list that the task left, and the one that it joined.
      changes.tags([`tasks:${before?.state}`, `tasks:${state}`]);
      await changes.commit(connection);
    } catch (error) {
      await connection.rollback();
      throw error;
    } finally {
      connection.release();
    }
  });
}

console.log('open', await taskIds('open'), 'done', await taskIds('done'));
await moveTask(2, 'done');
console.log('open', await taskIds('open'), 'done', await taskIds('done'));

await cache.close();
await pool.end();
