import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { createDatabase } from '../support/servers.ts';
import { countStatements } from '../support/statements.ts';

async function connectThroughCounter() {
  const counter = await countStatements(await createDatabase());
  const connection = await createConnection(counter.url);
  connection.on('error', () => {});
  onTestFinished(() => counter.close());
  return { counter, connection };
}

it('counts plain and prepared reads, but not writes or reads of the change log', async () => {
  const { counter, connection } = await connectThroughCounter();
  await connection.query('CREATE TABLE t (id INT)');
  await connection.query('CREATE TABLE cache_log (seq INT)');

  const reads = await counter.readsDuring(async () => {
    await connection.query('INSERT INTO t VALUES (1)');
    await connection.query('SELECT * FROM t');
    await connection.execute('SELECT * FROM t WHERE id = ?', [1]);
    await connection.execute('SELECT * FROM t WHERE id = ?', [2]);
    await connection.query('SELECT * FROM cache_log');
  });

  expect(reads).toEqual([
    'SELECT * FROM t',
    'SELECT * FROM t WHERE id = ?',
    'SELECT * FROM t WHERE id = ?',
  ]);
});

it('holds back a statement while silent, and delivers it when restored', async () => {
  const { counter, connection } = await connectThroughCounter();
  counter.silence();
  let answered = false;
  const answer = connection.query('SELECT 1').then(() => {
    answered = true;
  });
  await expect.poll(() => counter.all).toContain('SELECT 1');
  await createDatabase(); // MySQL has had time to answer.
  expect(answered).toBe(false);

  await counter.restore();
  await answer;
});

it('refuses connections until it is restored', async () => {
  const { counter, connection } = await connectThroughCounter();
  counter.refuse();
  await expect(connection.query('SELECT 1')).rejects.toThrow();
  await expect(createConnection(counter.url)).rejects.toMatchObject({ code: 'ECONNREFUSED' });

  await counter.restore();
  await (await createConnection(counter.url)).end();
});
