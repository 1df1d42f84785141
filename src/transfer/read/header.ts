/** Finds a table's header, which may stand below a title, and tells its records from other rows. */

/** How much a row looks like a header: `MIN_CERTAIN_SCORE` or more if it certainly is one. */
export type HeaderScore = (cells: readonly string[]) => number;

export interface Header {
  readonly header: readonly string[];
  /** Its place among the rows, from 0. */
  readonly index: number;
  readonly score: number;
  /** How many of its cells are not blank. */
  readonly filled: number;
}

export const MIN_CERTAIN_SCORE = 2;
/** How many rows at the top of a table may hold its header. */
export const SAMPLE_ROWS = 100;
const MAX_FULL_ROWS_ABOVE = 3;

export function findHeader(
  sample: readonly (readonly string[])[],
  score: HeaderScore,
): Header | undefined {
  const rows = sample.flatMap((header, index) => {
    const filled = header.filter((cell) => !isBlank(cell)).length;
    return filled === 0 ? [] : { header, index, filled, score: score(header) };
  });
  // A row that follows several equally full rows is data, even if it looks like a header.
  const isNearTop = (row: Header, index: number): boolean =>
    rows.slice(0, index).filter((above) => above.filled >= row.filled).length <=
    MAX_FULL_ROWS_ABOVE;
  const [recognised] = rows
    .filter((row, index) => row.score >= MIN_CERTAIN_SCORE && isNearTop(row, index))
    .sort((a, b) => b.score - a.score || b.filled - a.filled);
  // If no row has known names, take the first one that has too many cells to be a title.
  const usualFilled = commonest(rows.map((row) => row.filled));
  return recognised ?? rows.find((row) => row.filled > usualFilled / 2);
}

/** False for an empty row, and for the header again, which tables joined end to end repeat. */
export function isRecord(cells: readonly unknown[], header: readonly string[]): boolean {
  const isHeader =
    header.length > 1 &&
    header.every((name, index) => name === String(cells[index]).replace(/^\ufeff/, ''));
  return !isHeader && !cells.every(isBlank);
}

export function isBlank(cell: unknown): boolean {
  return typeof cell === 'string' && cell.trim() === '';
}

/** The greatest of the values that occur most often. */
export function commonest(values: readonly number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}
