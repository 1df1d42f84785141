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
    const { queries, scope, unanswered } = loan;
    const query = queries.read(statement);
    const { mayWrite, mayChangeSession } = query.plan;
    this.command(mayChangeSession);
    const refusal = query.refusal ?? statement.refusal ?? this.#refusal(loan);
    // Callbacks go on in the caller's async context, so that its next query finds the same scopes.
    const caller = new AsyncResource('CachePool');
    const turn: Loan['unanswered'][number] = {};
    const answer = (deliver: () => void): void => {
      turn.deliver = () => caller.runInAsyncScope(deliver);
      while (unanswered[0]?.deliver) unanswered.shift()?.deliver?.();
    };

    if (refusal === undefined) {
      unanswered.push(turn);
      this.#read = new CachedRead(
        { queries, scope, query, statement, connection: this.connection, caller },
        answer,
      );
      const known = this.#settings?.schemas === query.schemas ? this.#settings.value : undefined;
      this.#read.start(known ?? this.#askSettings(query.schemas, this.#read));
      return;
    }

    // A setting gives the caller nothing that could go out of date.
    if (mayWrite || !mayChangeSession) countBypass(query, scope, refusal);
    if (mayWrite) this.#noteWrite(statement.sql, query);
    const callsBack = statement.onAnswer((error, deliver) => {
      const mayHaveCommitted = (mayWrite || this.#written) && !this.connection.isInTransaction();
      const tables = [...(this.#written ?? [])];
      // The mark stays for a later statement that is under way, which may be the commit.
      if (mayHaveCommitted && unanswered.length === 1) this.#written = undefined;
      const shown = mayHaveCommitted && showEverywhere(queries.client, tables);
      // A write that fails commits nothing, but a procedure or a script may have.
      if (shown && (!error || mayChangeSession))
        void shown.then(() => process.nextTick(answer, deliver));
      else answer(deliver);
    });
    if (callsBack) unanswered.push(turn);
    statement.send();
  }

  #refusal({ unanswered }: Loan): string | undefined {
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

/** It never rejects, since the write has committed. Within a lease, it shows without our help. */
async function showEverywhere(client: CacheClient, tables: string[]): Promise<void> {
  try {
    await Promise.all([client.sync(), tables.length > 0 && client.invalidate({ tables })]);
  } catch {
    await sleep(LEASE_MS);
  }
}
