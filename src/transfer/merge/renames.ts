/**
 * Notices shops that an import gives a quite different name. All files share one set of external
 * ids, so this is the sign that two unrelated files both number their shops from 1.
 */
import type { Connection } from 'mysql2/promise';
import { select } from './sql.ts';

export interface Rename {
  readonly line: number;
  readonly externalId: string;
  readonly before: string;
  readonly after: string;
}

const MAX_EXAMPLES = 10;

export class Renames {
  count = 0;
  readonly examples: Rename[] = [];

  /** Call it with the staged records that change a shop, before they do. */
  async check(connection: Connection, seqs: readonly number[]): Promise<void> {
    if (seqs.length === 0) return;
    const renames = await select<Rename>(
      connection,
      `SELECT r.line, CAST(s.external_id AS CHAR) AS externalId, s.name AS \`before\`, r.name AS \`after\`
      FROM import_matches m
      STRAIGHT_JOIN import_shops r ON r.seq = m.seq
      STRAIGHT_JOIN shops s ON s.id = m.shop_id
      WHERE m.seq IN (?) AND s.name <> r.name ORDER BY m.seq`,
      [seqs],
    );
    const unlike = renames.filter(({ before, after }) => !areAlike(before, after));
    this.count += unlike.length;
    this.examples.push(...unlike.slice(0, MAX_EXAMPLES - this.examples.length));
  }
}

/** Most pairs of letters in the shorter name are in the longer: so with a typo, or a word added. */
function areAlike(a: string, b: string): boolean {
  const [ours, theirs] = [pairsOf(a), pairsOf(b)];
  const shared = [...ours].filter((pair) => theirs.has(pair)).length;
  return shared > Math.min(ours.size, theirs.size) / 2;
}

function pairsOf(name: string): Set<string> {
  const letters =
    name
      .normalize('NFKD')
      .toLowerCase()
      .match(/[\p{L}\p{N}]/gu) ?? [];
  return new Set(letters.slice(1).map((letter, index) => letters[index] + letter));
}
