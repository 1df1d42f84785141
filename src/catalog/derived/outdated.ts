/** Finds the shops that need deriving. Nothing here takes a lock. */
import pLimit from 'p-limit';
import type { CacheClient } from '../../cache/index.ts';
import { DERIVE_STATE, ROWS_FINGERPRINT } from '../../db/index.ts';

/** Keeps a transaction short, and a statement within `max_allowed_packet` for the wordiest shops. */
export const BATCH_SIZE = 250;
/** Comparing this many shops takes some 50 ms. */
const SWEEP_SIZE = 10_000;

type Query = (statement: string) => Promise<unknown>;

export function* batchesOf(ids: readonly number[]): Generator<number[]> {
  for (let start = 0; start < ids.length; start += BATCH_SIZE) {
    yield ids.slice(start, start + BATCH_SIZE);
  }
}

/** Every shop that needs deriving. It reads them all. */
export async function outdatedIds(query: Query): Promise<number[]> {
  const all = new Set(await mismatchedIds(query));
  for await (const ids of staleIds(query)) for (const id of ids) all.add(id);
  return [...all];
}

/** The shops whose values have changed since they were derived, a batch at a time. */
export async function* staleIds(query: Query): AsyncGenerator<number[]> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const ids: number[] = await selectIds(
      query,
      `SELECT id FROM shops FORCE INDEX (by_derive_state)
      WHERE derive_state = ${DERIVE_STATE.stale} AND id > ${after} ORDER BY id LIMIT ${BATCH_SIZE}`,
    );
    if (ids.length > 0) yield ids;
    after = ids[BATCH_SIZE - 1];
  }
}

/**
 * The shops that the derived tables do not fit: those that were deleted, copied or restored in SQL.
 * Without `among`, it reads all shops.
 */
async function mismatchedIds(
  query: Query,
  among?: readonly number[],
  signal?: AbortSignal,
): Promise<number[]> {
  if (among) return among.length > 0 ? selectMismatched(query, `IN (${among})`) : [];
  const pages: number[][] = [];
  for (let first: number | undefined = 0; first !== undefined; ) {
    signal?.throwIfAborted();
    const [next]: number[] = await selectIds(
      query,
      `SELECT id FROM shops WHERE id >= ${first} ORDER BY id LIMIT ${SWEEP_SIZE}, 1`,
    );
    pages.push(
      await selectMismatched(query, next ? `BETWEEN ${first} AND ${next - 1}` : `>= ${first}`),
    );
    first = next;
  }
  return pages.flat();
}

function selectMismatched(query: Query, range: string): Promise<number[]> {
  return selectIds(
    query,
    `SELECT id FROM shops LEFT JOIN derived_shops ON shop_id = id
    WHERE id ${range} AND NOT (fingerprint <=> ${ROWS_FINGERPRINT})
    UNION ALL SELECT shop_id FROM derived_shops LEFT JOIN shops ON id = shop_id
    WHERE shop_id ${range} AND id IS NULL`,
  );
}

/**
 * Follows the cache's changes, to know which shops to compare with the derived tables: those that
 * were written, or all of them at the start and after a change that names none.
 */
export class OutdatedShops {
  readonly #query: Query;
  /** So that no caller gets an answer while shops that it should cover are still being compared. */
  readonly #inTurn = pLimit(1);
  /** Undefined stands for all shops. */
  #suspects: Set<number> | undefined;

  constructor(cache: CacheClient, query: Query) {
    this.#query = query;
    cache.on('change', ({ table = 'shops', change }) => {
      if (table !== 'shops') return;
      const ids = change && [change.before, change.after].flatMap((row) => (row ? [row.id] : []));
      this.#suspect(ids?.every((id) => typeof id === 'number') ? ids : undefined);
    });
  }

  stale(): AsyncGenerator<number[]> {
    return staleIds(this.#query);
  }

  async *mismatched(signal?: AbortSignal): AsyncGenerator<number[]> {
    yield* batchesOf(await this.#compareSuspects(signal));
  }

  /** They stay suspect until they are found to fit, since deriving them may skip some, or fail. */
  #compareSuspects(signal?: AbortSignal): Promise<number[]> {
    return this.#inTurn(async () => {
      let ids = this.#suspects && [...this.#suspects];
      this.#suspects = new Set();
      try {
        ids = await mismatchedIds(this.#query, ids, signal);
        return ids;
      } finally {
        this.#suspect(ids);
      }
    });
  }

  #suspect(ids: readonly number[] | undefined): void {
    for (const id of ids ?? []) this.#suspects?.add(id);
    if (!ids || (this.#suspects?.size ?? 0) > SWEEP_SIZE) this.#suspects = undefined;
  }
}

async function selectIds(query: Query, statement: string): Promise<number[]> {
  const [rows] = (await query(statement)) as [{ id: number }[]];
  return rows.map(({ id }) => id);
}
