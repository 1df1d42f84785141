/**
 * A replica, which is asked before the primary. Whatever is wrong with it costs a load a short wait
 * at most, and once it is known to be down, none: only a check in the background tries it again.
 */
import type { ConnectionOptions } from 'mysql2/promise';
import { DatabaseError } from '../connections/error.ts';
import { classify } from './errors.ts';
import { type PoolStats, SessionPool, type SessionPoolLimits } from './pool.ts';
import { type Proof, readProven, UnprovenError } from './proof.ts';
import type { Db, Session } from './session.ts';

/** `behind`: it lacked what the load needed. `failed`: it was down, late, or gave an error. */
type Outcome = 'answered' | 'behind' | 'failed';

export interface ReplicaStats extends PoolStats {
  readonly up: boolean;
  readonly loads: Readonly<Record<Outcome, number>>;
}

/** Short enough to leave the primary time, even in a load that has already waited for a lock. */
const PATIENCE_MS = 400;
const CHECK_AGAIN_MS = 1_000;
/** A replica that stays behind may be one that its address has left, so we connect afresh. */
const RECONNECT_MS = 10_000;
const LATE = Symbol('late');

export class Replica {
  readonly #pool: SessionPool;
  readonly #loads = { answered: 0, behind: 0, failed: 0 };
  #up = true;
  #checking: Promise<boolean> | undefined;
  #nextCheck: NodeJS.Timeout | undefined;
  #reconnectedAt = performance.now();
  #listener: ((down: boolean, error?: unknown) => void) | undefined;
  #closed = false;

  constructor(options: ConnectionOptions, limits: SessionPoolLimits) {
    this.#pool = new SessionPool(options, { ...limits, queueMs: PATIENCE_MS });
  }

  /**
   * Undefined means that the primary must be asked. A query that `scans` may be slow on any server,
   * so it is waited for as long as the replica answers checks.
   */
  async load<T>(
    proof: Proof,
    query: (db: Db) => Promise<T>,
    scans: boolean,
  ): Promise<{ result: T } | undefined> {
    if (!this.#up || this.#checking) return this.#declined('failed');
    let abandoned = false;
    // Once the primary has been asked, the proof is its alone.
    const ours = { sql: proof.sql, accepts: (rows: unknown) => !abandoned && proof.accepts(rows) };
    const attempt = this.#pool.use(
      (session: Session) =>
        readProven(session, ours, query, scans).then(
          (result) => ({ result }),
          (error: unknown) => {
            if (!(classify(error) instanceof UnprovenError)) throw error;
          },
        ),
      () => !abandoned,
    );

    try {
      let answer = await patiently(attempt);
      while (answer === LATE && scans && (await this.#check())) answer = await patiently(attempt);
      if (answer === LATE) throw late();
      if (!answer) return this.#declined('behind');
      this.#loads.answered++;
      return answer;
    } catch {
      abandoned = true;
      if (this.#up) void this.#check();
      return this.#declined('failed');
    }
  }

  /** Checks the replica now, and tells `listener` the result of this and every later check. */
  watch(listener: (down: boolean, error?: unknown) => void): void {
    this.#listener = listener;
    void this.#check();
  }

  replaceConnections(): void {
    this.#reconnectedAt = performance.now();
    this.#pool.replaceConnections();
  }

  stats(): ReplicaStats {
    return { ...this.#pool.stats(), up: this.#up, loads: { ...this.#loads } };
  }

  close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#nextCheck);
    return this.#pool.close();
  }

  #declined(outcome: Exclude<Outcome, 'answered'>): undefined {
    this.#loads[outcome]++;
    if (outcome === 'behind' && performance.now() - this.#reconnectedAt > RECONNECT_MS) {
      this.replaceConnections();
    }
  }

  /** Resolves to whether the replica is up. Loads pass it by until that is known. */
  #check(): Promise<boolean> {
    this.#checking ??= this.#ping().then(
      () => this.#checked(true),
      (error: unknown) => this.#checked(false, error),
    );
    return this.#checking;
  }

  /** It reads a table, so that an empty server or a missing privilege fails it too. */
  async #ping(): Promise<void> {
    const ping = this.#pool.use(({ connection }) => connection.query('SELECT 1 FROM cache_clock'));
    if ((await patiently(ping)) === LATE) throw late();
  }

  #checked(up: boolean, error?: unknown): boolean {
    this.#checking = undefined;
    if (this.#closed) return false;
    this.#up = up;
    clearTimeout(this.#nextCheck);
    if (!up) this.#nextCheck = setTimeout(() => this.#check(), CHECK_AGAIN_MS).unref();
    this.#listener?.(!up, error);
    return up;
  }
}

function patiently<T>(answer: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, PATIENCE_MS, LATE);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function late(): Error {
  return new DatabaseError('UNAVAILABLE', `The replica did not answer in ${PATIENCE_MS} ms.`);
}
