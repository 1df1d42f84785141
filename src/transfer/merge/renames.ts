/**
 * Keeps a record from overwriting an unrelated shop. All files share one set of external ids, so
 * that is what would happen if two of them both numbered their shops from 1.
 */
import type { Connection } from 'mysql2/promise';
import { quote, TransferError } from '../errors.ts';
import { type Note, Notes } from '../notes.ts';
import { differ, hasMoved, type Place, placeColumns, plain } from './places.ts';
import { selectNumber } from './sql.ts';

interface Rename {
  readonly r: Place & { seq: number; line: number; name: string; external_id: Buffer };
  readonly s: Place & { name: string };
}

const PAGE_SIZE = 2_000;
const RENAMED = 'another name for the shop that has its id';

const NEXT_RENAMES = `SELECT r.seq, r.line, r.external_id, r.name, s.name,
    ${placeColumns('r')}, ${placeColumns('s')}
  FROM import_matches m
  STRAIGHT_JOIN import_shops r ON r.seq = m.seq
  STRAIGHT_JOIN shops s ON s.id = m.shop_id
  WHERE m.seq > ? AND s.name <> r.name ORDER BY m.seq LIMIT ${PAGE_SIZE}`;

/** Call it once the records are matched. Resolves to what the report says of new names. */
export async function checkRenames(connection: Connection, allowReplace = false): Promise<Note[]> {
  const [renamed, moved, unplaced] = [new Notes(), new Notes(), new Notes()];
  for (let after: number | undefined = 0; after !== undefined; ) {
    const [rows] = await connection.query({ sql: NEXT_RENAMES, nestTables: true }, [after]);
    const page = rows as unknown as Rename[];
    for (const { r: record, s: shop } of page.filter(({ r, s }) => differ(r.name, s.name))) {
      const example = `id ${quote(String(record.external_id))}, from ${quote(shop.name)} to ${quote(record.name)}`;
      const [before, now] = [plain(shop.name), plain(record.name)];
      const isUnlike = !before.includes(now) && !now.includes(before);
      const isElsewhere = hasMoved(record, shop);
      const noteIn = (notes: Notes): void => notes.add(RENAMED, `line ${record.line}`, example);
      noteIn(renamed);
      if (isElsewhere) noteIn(moved);
      if (isElsewhere === undefined && isUnlike) noteIn(unplaced);
    }
    after = page[PAGE_SIZE - 1]?.r.seq;
  }
  if (allowReplace) return renamed.list();
  for (const note of moved.list()) throw refusal(note, 'another name and another place');
  // Without places to go by, a few new names are renames, and mostly new names are other shops.
  for (const note of unplaced.list()) {
    const matches = await selectNumber(connection, 'SELECT COUNT(*) FROM import_matches');
    if (note.count > Math.max(1, matches / 2)) throw refusal(note, 'a quite different name');
  }
  return renamed.list();
}

function refusal({ count, examples }: Note, difference: string): TransferError {
  const records = count === 1 ? '1 record has' : `${count.toLocaleString('en')} records have`;
  return new TransferError(
    [
      `${records} the id of a stored shop, but ${difference}:`,
      ...[...examples].map(([example, place]) => `  ${place}: ${example}`),
      "If these are other shops, keep this file's ids apart with --id-prefix.",
      'If they are the same shops, add --allow-replace.',
    ].join('\n'),
  );
}
