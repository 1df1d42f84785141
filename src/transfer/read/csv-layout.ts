/** Finds the delimiter of a table in text: the one that gives the most likely header. */
import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { TransferError } from '../errors.ts';
import {
  commonest,
  findHeader,
  type Header,
  type HeaderScore,
  isBlank,
  SAMPLE_ROWS,
} from './header.ts';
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

const DELIMITERS = [',', ';', '\t', '|'];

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

export function findLayout(head: string, usualDelimiter: string, score: HeaderScore): Layout {
  const declared = /^"?sep=(.)"?[\r\n]/i.exec(head)?.[1];
  const delimiters = declared ? [declared] : new Set([usualDelimiter, ...DELIMITERS]);
  const [best] = [...delimiters]
    .flatMap((delimiter) => bestHeader(head, delimiter, score) ?? [])
    .sort((a, b) => b.score - a.score || b.filled - a.filled);
  if (!best) throw new TransferError('The file has no header row. Is a quote left open in line 1?');
  return best;
}

function bestHeader(
  head: string,
  delimiter: string,
  score: HeaderScore,
): (Layout & Header) | undefined {
  // The first piece of the file may end inside a quote. That last row is dropped.
  const sample = parse(head, {
    ...csvOptions(delimiter),
    to: SAMPLE_ROWS,
    skip_records_with_error: true,
  });
  const found = findHeader(sample, score);
  if (!found) return undefined;
  const headerLine = sample.slice(0, found.index).reduce((line, row) => line + linesOf(row), 1);
  return {
    ...found,
    delimiter,
    headerLine,
    bodyLine: headerLine + linesOf(found.header),
    usualWidth: commonest(sample.filter((row) => !row.every(isBlank)).map((row) => row.length)),
  };
}
