/** Finds a table's delimiter and its header, which may stand below a title. */
import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { TransferError } from '../errors.ts';
import { countLineEnds } from './text.ts';

export interface Layout {
  readonly delimiter: string;
  readonly header: readonly string[];
  readonly headerLine: number;
  /** The line after the header, which may itself have line breaks. */
  readonly bodyLine: number;
  /** How many cells most rows have. */
  readonly usualWidth: number;
}

/** How much a row looks like a header: 2 or more if it certainly is one. */
export type HeaderScore = (cells: readonly string[]) => number;

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 100;
const MIN_CERTAIN_SCORE = 2;
const MAX_FULL_ROWS_ABOVE = 3;

export function csvOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  };
}

/** Counted here, since csv-parse takes a quoted CRLF for two lines. */
export function linesOf(row: readonly string[]): number {
  let lines = 1;
  for (const cell of row) lines += countLineEnds(cell);
  return lines;
}

export function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

export function findLayout(head: string, usualDelimiter: string, score: HeaderScore): Layout {
  const declared = /^"?sep=(.)"?[\r\n]/i.exec(head)?.[1];
  const delimiters = declared ? [declared] : new Set([usualDelimiter, ...DELIMITERS]);
  const [best] = [...delimiters]
    .flatMap((delimiter) => bestHeader(head, delimiter, score) ?? [])
    .sort((a, b) => b.score - a.score || b.filled - a.filled);
  if (!best) throw new TransferError('The file has no header row. Is a quote left open in line 1?');
  return best;
}

interface Candidate extends Layout {
  readonly score: number;
  readonly filled: number;
}

function bestHeader(head: string, delimiter: string, score: HeaderScore): Candidate | undefined {
  // The first piece of the file may end inside a quote. That last row is dropped.
  const sample = parse(head, {
    ...csvOptions(delimiter),
    to: SAMPLE_ROWS,
    skip_records_with_error: true,
  });
  const usualWidth = commonest(
    sample.filter((row) => !row.every(isBlank)).map((row) => row.length),
  );
  const rows: Candidate[] = [];
  let line = 1;
  for (const header of sample) {
    const headerLine = line;
    line += linesOf(header);
    const filled = header.filter((cell) => !isBlank(cell)).length;
    if (filled === 0) continue;
    rows.push({
      delimiter,
      header,
      headerLine,
      bodyLine: line,
      usualWidth,
      filled,
      score: score(header),
    });
  }

  // A row that follows several equally full rows is data, even if it looks like a header.
  const isNearTop = (row: Candidate, index: number): boolean =>
    rows.slice(0, index).filter((above) => above.filled >= row.filled).length <=
    MAX_FULL_ROWS_ABOVE;
  const [recognised] = rows
    .filter((row, index) => row.score >= MIN_CERTAIN_SCORE && isNearTop(row, index))
    .sort((a, b) => b.score - a.score || b.filled - a.filled);
  // If no row has known names, take the first one that has too many cells to be a title.
  const usualFilled = commonest(rows.map((row) => row.filled));
  return recognised ?? rows.find((row) => row.filled > usualFilled / 2);
}

/** The greatest of the values that occur most often. */
function commonest(values: readonly number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}
