/**
 * One connection, and what we know of its state. While it is checked out through a caching pool, its
 * queries may be answered from the cache and its writes wait for every instance. At other times its
 * statements are only watched, since they may change its settings.
 *
 * What always holds: statements reach the server and call back in the order given, and no result is
 * read or kept inside a transaction.
 */
import { AsyncResource } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ReadScope } from '../api/types.ts';
import type { CacheClient } from '../client/client.ts';
import { LEASE_MS } from '../ports.ts';
import type { Schemas } from '../rows/types.ts';
import type { Connection, ConnectionEvents, Settings, Statement } from './driver.ts';
import type { Queries, Query } from './queries.ts';
import { CachedRead, countBypass } from './read.ts';
import { guessEffects, wordsOfMigration } from './sql/effects.ts';

const IN_TRANSACTION = 'It is inside a transaction.';
/** It begins the next transaction, so the connection is never seen outside one. */
const CHAINED_COMMIT = /^\s*commit\b[\w\s]*\bchain\b/i;

/** One checkout through a caching pool. */
interface Loan {
  readonly queries: Queries;
  readonly scope: ReadScope | undefined;
  /** Its statements that have yet to call back, in order. Each has `deliver` once it is answered. */
  readonly unanswered: { deliver?: () => void }[];
}

export class Session implements ConnectionEvents {
  readonly connection: Connection;
  #loan: Loan | undefined;
  /** Asked of the server, and again after any statement that may have changed them. */
  #settings: { value: Settings; schemas: Schemas } | undefined;
  /** The newest read, which may still be waiting for the cache. */
  #read: CachedRead | undefined;
  /** Set from a write until its commit. It holds the tables that changed without firing triggers. */
  #written: Set<string> | undefined;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  lend(queries: Queries, scope: ReadScope | undefined): void {
    this.#loan = { queries, scope, unanswered: [] };
  }

  released(): void {
    this.command(false);
    this.#loan = undefined;
  }

  command(mayChangeSession: boolean): void {
    // Nothing may overtake a read that waits, so it goes to the database now.
    this.#read?.bypass('Its connection was used again before it was answered.');
    this.#read = undefined;
    if (mayChangeSession) this.#settings = undefined;
  }

  statement(statement: Statement): void {
    const loan = this.#loan;
    if (!loan) {
      this.command(guessEffects(statement.sql).mayChangeSession);
      statement.send();
      return;
    }
    const { queries, scope } = loan;
    const query = queries.read(statement);
    this.command(query.plan.mayChangeSession);
    const refusal = query.refusal ?? this.#refusal(loan, statement);
    if (refusal !== undefined) {
      this.#passThrough(loan, statement, query, refusal);
      return;
    }
    const caller = new AsyncResource('CachePool');
    const call = { queries, scope, query, statement, connection: this.connection, caller };
    this.#read = new CachedRead(call, takeTurn(loan, caller));
    const known = this.#settings?.schemas === query.schemas ? this.#settings.value : undefined;
    this.#read.start(known ?? this.#askSettings(query.schemas, this.#read));
  }

  /** Sends it as it is. If it ends a write, its callback waits until that shows on every instance. */
  #passThrough(loan: Loan, statement: Statement, query: Query, reason: string): void {
    const { mayWrite, mayChangeSession } = query.plan;
    // A setting gives the caller nothing that could go out of date.
    if (mayWrite || !mayChangeSession) countBypass(query, loan.scope, reason);
    if (mayWrite) this.#noteWrite(statement.sql, query);
    const answer = statement.callsBack && takeTurn(loan, new AsyncResource('CachePool'));
    if (answer) {
      statement.onAnswer((error, deliver) => {
        const shown = this.#showIfCommitted(loan, statement.sql, mayWrite);
        // A write that fails commits nothing, but a procedure or a script may have.
        if (!shown || (error && !mayChangeSession)) answer(deliver);
        else void shown.then(() => process.nextTick(answer, deliver));
      });
    }
    statement.send();
  }

  #showIfCommitted(loan: Loan, sql: string, mayWrite: boolean): Promise<void> | undefined {
    if (!mayWrite && !this.#written) return undefined;
    if (this.connection.isInTransaction() && !CHAINED_COMMIT.test(sql)) return undefined;
    const tables = [...(this.#written ?? [])];
    // The mark stays for a later statement that is under way, which may be the commit.
    if (loan.unanswered.length === 1) this.#written = undefined;
    return showEverywhere(loan.queries.client, tables);
  }

  #refusal({ unanswered }: Loan, { callsBack, refusal }: Statement): string | undefined {
    if (refusal || !callsBack) return refusal ?? 'It is read as a stream.';
    if (this.connection.isInTransaction()) return IN_TRANSACTION;
    return unanswered.length > 0 || this.#written
      ? 'It follows a statement that is still under way.'
      : undefined;
  }

  #noteWrite(sql: string, { schemas }: Query): void {
    this.#written ??= new Set();
    for (const word of wordsOfMigration(sql)) if (schemas.has(word)) this.#written.add(word);
  }

  async #askSettings(schemas: Schemas, read: CachedRead): Promise<Settings> {
    const value = await this.connection.readSettings([...schemas.keys()]);
    if (this.connection.isInTransaction()) return { ...value, refusal: IN_TRANSACTION };
    if (this.#read === read) this.#settings = { value, schemas };
    return value;
  }
}

/**
 * Gives the way to call a statement back: after those before it, and in its caller's async context,
 * so that the caller's next query finds the same scopes.
 */
function takeTurn({ unanswered }: Loan, caller: AsyncResource): (deliver: () => void) => void {
  const turn: Loan['unanswered'][number] = {};
  unanswered.push(turn);
  return (deliver) => {
    turn.deliver = () => caller.runInAsyncScope(deliver);
    while (unanswered[0]?.deliver) unanswered.shift()?.deliver?.();
  };
}

/** It never rejects, since the write has committed. Within a lease, it shows without our help. */
async function showEverywhere(client: CacheClient, tables: string[]): Promise<void> {
  try {
    await Promise.all([client.sync(), tables.length > 0 && client.invalidate({ tables })]);
  } catch {
    await sleep(LEASE_MS);
  }
}
