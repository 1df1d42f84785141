import { Socket } from 'node:net';
import { type Connection, createConnection, createPool } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { forceClose, socketOf } from '../../src/connections/mysql.ts';
import { createDatabase } from '../support/servers.ts';

const ways: Record<string, (url: string) => Promise<Connection>> = {
  'its own': (url) => createConnection(url),
  "a pool's": (url) => {
    const pool = createPool(url);
    onTestFinished(() => pool.end());
    return pool.getConnection();
  },
};

it.each(Object.keys(ways))(
  'finds the socket in the private fields of %s connection',
  async (way) => {
    const connection = await ways[way](await createDatabase());
    const socket = socketOf(connection);
    expect(socket).toBeInstanceOf(Socket);

    const sent = socket.bytesWritten;
    await connection.query('SELECT 1');
    expect(socket.bytesWritten).toBeGreaterThan(sent);

    const running = connection.query('SELECT SLEEP(5)');
    forceClose(connection, 'Gave up.');
    await expect(running).rejects.toThrow('Gave up.');
  },
);
