/**
 * Reads that show which server answered them. A replica that lags, or a primary that has been
 * replaced, answers a SELECT like any other, so an open connection alone proves nothing.
 */
import type { Connection, FieldPacket, QueryOptions } from 'mysql2/promise';
import { DatabaseError } from '../connections/error.ts';
import type { Db, Session } from './session.ts';

/** The cache library gives one to each load. */
export interface Proof {
  /** A SELECT, to run before the read and on its connection. */
  readonly sql: string;
  accepts(rows: unknown): boolean;
}

export class UnprovenError extends DatabaseError {
  constructor() {
    super(
      'UNAVAILABLE',
      'The server that answered is behind the change log, or has another history.',
    );
  }
}

/**
 * Runs `query`, and the proof in the same round trip as its first statement. With `proveFirst`, the
 * proof takes a round trip of its own, and a server that fails it is spared the query.
 */
export async function readProven<T>(
  { connection, dbOver }: Session,
  proof: Proof,
  query: (db: Db) => Promise<T>,
  proveFirst = false,
): Promise<T> {
  let proven = false;
  const judge = (rows: unknown): void => {
    proven = proof.accepts(rows);
    if (!proven) throw new UnprovenError();
  };
  const proveAlone = async (): Promise<void> => judge((await connection.query(proof.sql))[0]);

  async function send(statement: QueryOptions, values: unknown[]): Promise<unknown> {
    if (proven) return connection.query(statement, values);
    const both = { ...statement, sql: `${proof.sql}; ${statement.sql}` };
    const [results, fields] = (await connection.query(both, values)) as [unknown[], FieldPacket[]];
    judge(results[0]);
    return [results[1], fields[1]];
  }

  if (proveFirst) await proveAlone();
  const result = await query(dbOver({ query: send } as Connection));
  // The query needed no statement.
  if (!proven) await proveAlone();
  return result;
}
