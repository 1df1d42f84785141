/**
 * Migrations and imports take turns on the one row of a table. A row's lock ends with its
 * transaction, so a process that dies leaves nothing behind. Percona XtraDB Cluster refuses GET_LOCK.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, RowDataPacket } from 'mysql2/promise';

const POLL_MS = 200;
const WAIT_SECONDS = 3_600;

/** Holds the lock in a transaction of this connection, which must do nothing else: DDL would end it. */
export async function createAndHoldLock(connection: Connection): Promise<void> {
  await connection.query(`SET SESSION innodb_lock_wait_timeout = ${WAIT_SECONDS};
    CREATE TABLE IF NOT EXISTS shopgraph_lock (id TINYINT PRIMARY KEY) ENGINE = InnoDB;
    INSERT IGNORE INTO shopgraph_lock VALUES (1);
    START TRANSACTION; SELECT id FROM shopgraph_lock FOR UPDATE`);
}

/** Takes the lock for the rest of the connection's transaction. */
export async function takeLock(connection: Connection, onWaiting: () => void): Promise<void> {
  const finds = async (how: string): Promise<boolean> =>
    (await connection.query<RowDataPacket[]>(`SELECT id FROM shopgraph_lock ${how}`))[0].length > 0;
  while (!(await finds('FOR UPDATE SKIP LOCKED'))) {
    // Somebody may have emptied every table.
    if (!(await finds(''))) await connection.query('INSERT IGNORE INTO shopgraph_lock VALUES (1)');
    onWaiting();
    await sleep(POLL_MS);
  }
}
