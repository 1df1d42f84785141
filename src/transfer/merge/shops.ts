/** Adds and changes shops from the staged records, a page of them at a time. */
import type { Connection } from 'mysql2/promise';
import { DERIVED_COLUMNS, deriveAdded } from '../../catalog/index.ts';
import { fingerprint, shops } from '../../db/index.ts';
import { TransferError } from '../errors.ts';
import { differs, execute, select, selectNumber } from './sql.ts';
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

/** MariaDB holds up other inserts for the length of an INSERT … SELECT, so each is kept short. */
const PAGE_SIZE = 2 ** 11 - 1;

const FIELDS = CHANGEABLE.map((field, bit) => {
  const given = `r.given & ${2 ** bit}`;
  if (field === 'type') {
    return { given, column: 'type_id', value: 't.id', differs: 'NOT (old_type.name <=> r.type)' };
  }
  const column = shops[field === 'region' ? 'importRegion' : field].name;
  return { given, column, value: `r.${column}`, differs: differs(`s.${column}`, `r.${column}`) };
});

/** The columns of a new shop that come from its record, or are derived from it. */
const ADDED = [
  ...FIELDS,
  ...DERIVED_COLUMNS.map(({ name }) => ({ column: name, value: `r.${name}` })),
  {
    column: 'derived_from',
    value: fingerprint((name) => FIELDS.find(({ column }) => column === name)?.value as string),
  },
];

interface Comparison {
  readonly seq: number;
  readonly isNew: number;
  readonly differs: number;
}

/** Takes no locks, so that only the shops that do change keep other writers waiting. */
const COMPARE_NEXT_PAGE = `SELECT r.seq, m.seq IS NULL AS isNew,
    s.id IS NOT NULL AND (${FIELDS.map((field) => `${field.given} AND ${field.differs}`).join(' OR ')}) AS differs
  FROM import_shops r
  LEFT JOIN import_matches m ON m.seq = r.seq
  LEFT JOIN shops s ON s.id = m.shop_id
  LEFT JOIN shop_types old_type ON old_type.id = s.type_id
  WHERE r.seq > ? AND (m.seq IS NOT NULL OR NOT r.only_if_stored) ORDER BY r.seq LIMIT ${PAGE_SIZE}`;

export async function mergeShops(connection: Connection, merge: ShopMerge): Promise<Counts> {
  const counts = { added: 0, changed: 0, unchanged: 0 };
  const lastIdBefore = merge.catalogIsEmpty
    ? 0
    : await selectNumber(connection, 'SELECT MAX(id) FROM shops');
  const addedFirst = merge.catalogIsEmpty ? await reserveIds(connection, merge) : undefined;

  for (let done = 0; ; ) {
    const page: Comparison[] = await select(connection, COMPARE_NEXT_PAGE, [done]);
    const added = page.filter((record) => record.isNew).map(({ seq }) => seq);
    const changed = page.filter((record) => record.differs).map(({ seq }) => seq);
    await changeShops(connection, changed, merge);
    await addShops(
      connection,
      added.filter((seq) => seq !== addedFirst),
      merge,
    );
    counts.added += added.length;
    counts.changed += changed.length;
    counts.unchanged += page.length - added.length - changed.length;
    if (page.length < PAGE_SIZE) break;
    done = page.at(-1)?.seq as number;
    merge.onProgress(done / merge.lastSeq);
  }
  if (!merge.dryRun) await deriveAdded(connection, lastIdBefore);
  return counts;
}

/**
 * Adds the record with the highest id, if any has one, and resolves to its seq. From then on the
 * server hands out only higher ids, both to records without one and to other writers.
 */
async function reserveIds(connection: Connection, merge: ShopMerge): Promise<number | undefined> {
  const [highest] = await select<{ seq: number }>(
    connection,
    'SELECT seq FROM import_shops WHERE id IS NOT NULL AND NOT only_if_stored ORDER BY id DESC LIMIT 1',
  );
  if (!highest) return undefined;
  const [duplicate] = await select<{ id: number; first: number; last: number }>(
    connection,
    `SELECT id, MIN(line) AS first, MAX(line) AS last FROM import_shops
    WHERE id IS NOT NULL GROUP BY id HAVING COUNT(*) > 1 LIMIT 1`,
  );
  if (duplicate) {
    throw new TransferError(
      `Lines ${duplicate.first} and ${duplicate.last} give the id ${duplicate.id} to different shops. Leave one empty.`,
    );
  }
  await addShops(connection, [highest.seq], merge);
  return highest.seq;
}

async function changeShops(
  connection: Connection,
  seqs: number[],
  merge: ShopMerge,
): Promise<void> {
  if (merge.dryRun || seqs.length === 0) return;
  const assignments = FIELDS.map(
    ({ given, column, value }) => `s.${column} = IF(${given}, ${value}, s.${column})`,
  );
  await execute(
    connection,
    `UPDATE import_matches m
    STRAIGHT_JOIN import_shops r ON r.seq = m.seq
    STRAIGHT_JOIN shops s ON s.id = m.shop_id
    LEFT JOIN shop_types t ON t.name = r.type
    SET ${assignments.join(', ')}, s.version = s.version + 1, s.updated_at = UTC_TIMESTAMP(3)
    WHERE m.seq IN (?)`,
    [seqs],
  );
}

async function addShops(connection: Connection, seqs: number[], merge: ShopMerge): Promise<void> {
  if (merge.dryRun) return;
  const kept = (column: string, otherwise: string): string =>
    merge.catalogIsEmpty ? `COALESCE(r.${column}, ${otherwise})` : otherwise;
  const statement = `INSERT INTO shops (id, version, created_at, updated_at, external_id,
      ${ADDED.map((field) => field.column).join(', ')})
    SELECT ${kept('id', 'NULL')}, ${kept('version', '1')}, ${kept('created_at', 'UTC_TIMESTAMP(3)')},
      ${kept('updated_at', 'UTC_TIMESTAMP(3)')}, r.external_id,
      ${ADDED.map((field) => field.value).join(', ')}
    FROM import_shops r LEFT JOIN shop_types t ON t.name = r.type
    WHERE r.seq IN (?) ORDER BY r.seq`;
  // Servers reserve a statement's ids 1, 2, 4… at a time, so 2^n - 1 rows leave none unused.
  for (let rest = seqs; rest.length > 0; ) {
    const count = 2 ** Math.floor(Math.log2(rest.length + 1)) - 1;
    await execute(connection, statement, [rest.slice(0, count)]);
    rest = rest.slice(count);
  }
}
