import { expect, it, onTestFinished } from 'vitest';
import { startMysqlReplicaSet } from '../support/mysql-replicas.ts';
import { sql } from '../support/servers.ts';

it('replicates, holds back, swaps roles, and loses what a promoted replica lacked', async () => {
  const { servers, stop } = await startMysqlReplicaSet({ durable: false });
  onTestFinished(stop);
  const [a, b] = servers;
  const insert = (server: typeof a, id: number) =>
    sql(server.applicationUrl, 'INSERT INTO t VALUES (?)', [id]);
  const idsOn = async (server: typeof a) =>
    (await sql(server.applicationUrl, 'SELECT id FROM t ORDER BY id')).map(({ id }) => id);
  await sql(a.applicationUrl, 'CREATE TABLE t (id INT PRIMARY KEY)');
  await b.catchUpWith(a);
  await expect(insert(b, 1)).rejects.toThrow('read-only');

  await b.holdBack();
  await insert(a, 1);
  expect(await idsOn(b)).toEqual([]);
  await b.resume();

  await a.demote();
  await b.catchUpWith(a);
  await b.promote();
  await a.follow(b);
  await expect(insert(a, 2)).rejects.toThrow('read-only');
  await insert(b, 2);
  await a.catchUpWith(b);
  expect(await idsOn(a)).toEqual([1, 2]);

  await a.holdBack();
  await insert(b, 3);
  await b.kill();
  await a.promote();
  await insert(a, 4);
  expect(await idsOn(a)).toEqual([1, 2, 4]);
}, 180_000);
