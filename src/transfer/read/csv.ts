/** Reads CSV and TSV. */
import { finished } from 'node:stream/promises';
import { CsvError, parse } from 'csv-parse';
import { TransferError } from '../errors.ts';
import { csvOptions, findLayout, type Layout, linesOf } from './csv-layout.ts';
import { type HeaderScore, isBlank, isRecord } from './header.ts';
import {
  type Column,
  MAX_RECORD_LENGTH,
  recordTooLong,
  type Source,
  type SourceRecord,
} from './source.ts';
import { countLineEnds, LINE_END, type Text } from './text.ts';

export function readCsv(text: Text, usualDelimiter: string, score: HeaderScore): Source {
  const layout = findLayout(text.head, usualDelimiter, score);
  const columns = layout.header.map((name, index) => ({ name: unquote(name).trim(), index }));
  return { kind: 'table', columns, layout, batches: records(text, layout) };
}

class Row implements SourceRecord {
  readonly line: number;
  readonly original: readonly string[];
  readonly fault: string | undefined;

  constructor(line: number, cells: readonly string[], fault: string | undefined) {
    this.line = line;
    this.original = cells;
    this.fault = fault;
  }

  cell(column: Column): string {
    return unquote(this.original[column.index] ?? '');
  }
}

/** Undoes what csv-parse leaves: `"text" ` and a space, MySQL's `"a \"b\""`, and Excel's `="007"`. */
function unquote(cell: string): string {
  if (cell[0] === '=') return /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;
  if (cell[0] !== '"') return cell;
  if (cell.includes('\\"') && cell.endsWith('"'))
    return cell.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return /^"(.*)"\s+$/s.exec(cell)?.[1] ?? cell;
}

async function* records(text: Text, layout: Layout): AsyncGenerator<SourceRecord[]> {
  const { header } = layout;
  const faultOf = widthChecker(layout);

  let line = layout.bodyLine;
  let batch: SourceRecord[] = [];
  let unfinishedLength = 0;
  let tooLongAt: number | undefined;
  const parser = parse(csvOptions(layout.delimiter));
  parser.on('data', (cells: string[]) => {
    const length = cells.reduce((sum, cell) => sum + cell.length, cells.length - 1);
    if (length > MAX_RECORD_LENGTH) tooLongAt ??= line;
    const lines = linesOf(cells);
    if (isRecord(cells, header)) {
      batch.push(new Row(line, cells, faultOf(cells, lines)));
    }
    line += lines;
    unfinishedLength = 0;
  });
  const ended = finished(parser).then(
    () => undefined,
    (error: unknown) => error,
  );

  let skip = offsetOfLine(text.head, layout.bodyLine);
  let last: SourceRecord[] | undefined;
  for await (const piece of text.pieces) {
    if (last) yield last;
    unfinishedLength += piece.length;
    await new Promise((resolve) => parser.write(piece.slice(skip), resolve));
    if (unfinishedLength > MAX_RECORD_LENGTH) tooLongAt ??= line;
    if (tooLongAt) break;
    skip = 0;
    [last, batch] = [batch, []];
  }
  parser.end();
  const error = await ended;
  if (tooLongAt) throw recordTooLong(tooLongAt, 'Is a quote left open?');
  if (error instanceof CsvError && error.code === 'CSV_QUOTE_NOT_CLOSED') {
    throw new TransferError(`Line ${line}: a quote is opened and never closed.`);
  }
  if (error) throw error;
  // The parser holds back the last row until the end. A small file is still one batch.
  yield [...(last ?? []), ...batch];
}

function offsetOfLine(text: string, line: number): number {
  const lineEnds = [...text.matchAll(new RegExp(LINE_END, 'g'))];
  const before = lineEnds[line - 2];
  return before ? before.index + before[0].length : text.length;
}

/** A row of another width has probably lost or gained a delimiter, so it is rejected. */
function widthChecker(layout: Layout): (cells: string[], lines: number) => string | undefined {
  const { header, delimiter, usualWidth } = layout;
  const named = header.findLastIndex((name) => !isBlank(name)) + 1;
  const swallowedRows = (cell: string): boolean =>
    cell[0] === '"' &&
    countLineEnds(cell) > 0 &&
    cell.split(delimiter).length >= Math.max(named, 2);

  return (cells, lines) => {
    if (lines > 1 && cells.some(swallowedRows)) {
      return `a quote is left open, and runs on for ${lines} lines`;
    }
    const width = cells.length;
    const padded = width === header.length || (width === usualWidth && width > named);
    if (width === named || (padded && cells.slice(named).every(isBlank))) return undefined;
    const advice =
      width > named ? `; quote any value that contains ${JSON.stringify(delimiter)}` : '';
    return `it has ${width} ${width === 1 ? 'value' : 'values'}, but the header names ${named}${advice}`;
  };
}
