/** Adds and changes shops from the staged records, a range of them at a time. */
import type { Connection } from 'mysql2/promise';
import { shops } from '../../db/index.ts';
import { TransferError } from '../errors.ts';
import { matchShops } from './match.ts';
import { change, differs, select, selectNumber } from './sql.ts';
import { CHANGEABLE } from './stage.ts';

export interface Counts {
  added: number;
  changed: number;
  unchanged: number;
}

export interface ShopMerge {
  readonly lastSeq: number;
  /** With no shops to match, records keep the ids, versions and times that they have. */
  readonly catalogIsEmpty: boolean;
  readonly dryRun: boolean;
  onProgress(done: number): void;
}

/**
 * MariaDB holds up other inserts for the length of an INSERT … SELECT, so each is kept short. Both
 * servers reserve its ids 1, 2, 4… at a time, so this many rows leave no gap.
 */
const RANGE = 2 ** 11 - 1;

const FIELDS = CHANGEABLE.map((field, bit) => ({
  given: `r.given & ${1 << bit}`,
  ...(field === 'type'
    ? { column: 'type_id', value: 't.id', differs: 'NOT (old_type.name <=> r.type)' }
    : {
        column: shops[field].name,
        value: `r.${shops[field].name}`,
        differs: differs(`s.${shops[field].name}`, `r.${shops[field].name}`),
      }),
}));

const MATCHED = `import_matches m
  STRAIGHT_JOIN import_shops r ON r.seq = m.seq
  STRAIGHT_JOIN shops s ON s.id = m.shop_id`;

export async function mergeShops(connection: Connection, merge: ShopMerge): Promise<Counts> {
  const counts = { added: 0, changed: 0, unchanged: 0 };
  if (!merge.catalogIsEmpty) await matchShops(connection);
  const addedFirst = merge.catalogIsEmpty ? await reserveIds(connection, merge) : undefined;
  if (addedFirst !== undefined) counts.added += 1;

  for (let first = 1; first <= merge.lastSeq; first += RANGE) {
    const range = `BETWEEN ${first} AND ${first + RANGE - 1}`;
    // Found without locks, so that only the shops that do change keep other writers waiting.
    const matched = await select<{ seq: number; differs: number }>(
      connection,
      `SELECT m.seq, ${FIELDS.map((field) => `${field.given} AND ${field.differs}`).join(' OR ')} AS differs
      FROM ${MATCHED} LEFT JOIN shop_types old_type ON old_type.id = s.type_id
      WHERE m.seq ${range}`,
    );
    const changed = matched.filter((match) => match.differs).map((match) => match.seq);
    if (changed.length > 0 && !merge.dryRun) await changeShops(connection, changed);
    counts.changed += changed.length;
    counts.unchanged += matched.length - changed.length;
    counts.added += await addShops(
      connection,
      `r.seq ${range} AND r.seq <> ${addedFirst ?? 0}`,
      merge,
    );
    merge.onProgress(Math.min((first + RANGE) / merge.lastSeq, 1));
  }
  return counts;
}

/**
 * Adds the record with the highest id, if any has one, and resolves to its seq. From then on the
 * server hands out only higher ids, both to records without one and to other writers.
 */
async function reserveIds(connection: Connection, merge: ShopMerge): Promise<number | undefined> {
  const [highest] = await select<{ seq: number }>(
    connection,
    'SELECT seq FROM import_shops WHERE id IS NOT NULL ORDER BY id DESC LIMIT 1',
  );
  if (!highest) return undefined;
  const [clash] = await select<{ id: number; first: number; last: number }>(
    connection,
    `SELECT id, MIN(line) AS first, MAX(line) AS last FROM import_shops
    WHERE id IS NOT NULL GROUP BY id HAVING COUNT(*) > 1 LIMIT 1`,
  );
  if (clash) {
    throw new TransferError(
      `Lines ${clash.first} and ${clash.last} give the id ${clash.id} to different shops. Leave one empty.`,
    );
  }
  await addShops(connection, `r.seq = ${highest.seq}`, merge);
  return highest.seq;
}

async function changeShops(connection: Connection, seqs: readonly number[]): Promise<void> {
  const assignments = FIELDS.map(
    ({ given, column, value }) => `s.${column} = IF(${given}, ${value}, s.${column})`,
  );
  await change(
    connection,
    `UPDATE ${MATCHED} LEFT JOIN shop_types t ON t.name = r.type
    SET ${assignments.join(', ')}, s.version = s.version + 1, s.updated_at = UTC_TIMESTAMP(3)
    WHERE m.seq IN (?)`,
    [seqs],
  );
}

function addShops(connection: Connection, condition: string, merge: ShopMerge): Promise<number> {
  const unmatched = `FROM import_shops r
    LEFT JOIN import_matches m ON m.seq = r.seq
    LEFT JOIN shop_types t ON t.name = r.type
    WHERE m.seq IS NULL AND ${condition}`;
  if (merge.dryRun) return selectNumber(connection, `SELECT COUNT(*) ${unmatched}`);

  const kept = (column: string, otherwise: string): string =>
    merge.catalogIsEmpty ? `COALESCE(r.${column}, ${otherwise})` : otherwise;
  return change(
    connection,
    `INSERT INTO shops (id, version, created_at, updated_at, external_id,
      ${FIELDS.map((field) => field.column).join(', ')})
    SELECT ${kept('id', 'NULL')}, ${kept('version', '1')}, ${kept('created_at', 'UTC_TIMESTAMP(3)')},
      ${kept('updated_at', 'UTC_TIMESTAMP(3)')}, r.external_id,
      ${FIELDS.map((field) => field.value).join(', ')}
    ${unmatched} ORDER BY r.seq`,
  );
}
