/** What every reader makes of a file: named columns, and records of raw cells. */
import { TransferError } from '../errors.ts';

export interface Column {
  readonly name: string;
  readonly index: number;
}

export interface SourceRecord {
  /** The line that the record starts on, or its row in a sheet. */
  readonly line: number;
  /** Why the record could not be split into cells, if it could not. */
  readonly fault?: string | undefined;
  /** The cells of a row, or a JSON value, as the file has them. */
  readonly original: unknown;
  /** Undefined if the record lacks the column; an empty cell is `''` or null. */
  cell(column: Column): unknown;
}

export interface Source {
  readonly kind: 'table' | 'json';
  /** A table's header. JSON has none, so there the list grows as new keys appear. */
  readonly columns: readonly Column[];
  /** The line of a table's header, and its delimiter if it is text. */
  readonly layout?: { readonly delimiter?: string; readonly headerLine: number };
  /** The sheet of a workbook that is read, and those that are not. */
  readonly sheets?: { readonly read: string; readonly others: readonly string[] };
  readonly batches: AsyncIterable<readonly SourceRecord[]>;
}

export const MAX_RECORD_LENGTH = 1024 * 1024;

export function recordTooLong(line: number, likelyCause: string): TransferError {
  const limit = MAX_RECORD_LENGTH.toLocaleString('en');
  return new TransferError(
    `Line ${line}: the record is longer than the limit of ${limit} characters. ${likelyCause}`,
  );
}
