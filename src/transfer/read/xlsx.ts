/** Reads one sheet of an Excel workbook. Unlike the other formats, a workbook is held in memory. */
import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { printable, quote, TransferError } from '../errors.ts';
import { findHeader, type HeaderScore, isRecord, SAMPLE_ROWS } from './header.ts';
import type { Source, SourceRecord } from './source.ts';

/** For the file, and for the XML that it unpacks to. */
const MAX_MEGABYTES = 40;
const MAX_BYTES = MAX_MEGABYTES * 1e6;
/** Empty cells count too, since the library fills in every one up to the last value. */
const MAX_CELLS = 5_000_000;
const ROWS_PER_BATCH = 1_000;

interface Sheet {
  readonly sheet: string;
  readonly data: readonly (readonly unknown[])[];
}

export async function readXlsx(
  bytes: AsyncIterable<Uint8Array>,
  choice: string | undefined,
  score: HeaderScore,
): Promise<Source> {
  const sheets = await sheetsOf(await wholeFile(bytes));
  const { sheet, data } = chooseSheet(sheets, choice);
  const others = sheets.map((each) => each.sheet).filter((name) => name !== sheet);
  const sample = data.slice(0, SAMPLE_ROWS).map((row) => row.map((cell) => String(plain(cell))));
  const found = findHeader(sample, score);
  if (!found) {
    const advice = ` Choose another with --sheet: ${others.map(quote).join(', ')}.`;
    throw new TransferError(
      `The sheet ${quote(sheet)} has no header row.${others.length > 0 ? advice : ''}`,
    );
  }
  return {
    kind: 'table',
    columns: found.header.map((name, index) => ({ name: name.trim(), index })),
    layout: { headerLine: found.index + 1 },
    sheets: { read: sheet, others },
    batches: batches(data, found.index + 1, found.header),
  };
}

async function* batches(
  rows: Sheet['data'],
  first: number,
  header: readonly string[],
): AsyncGenerator<SourceRecord[]> {
  for (let start = first; start <= rows.length; start += ROWS_PER_BATCH) {
    yield rows.slice(start, start + ROWS_PER_BATCH).flatMap((row, offset): SourceRecord[] => {
      const cells = row.map(plain);
      if (!isRecord(cells, header)) return [];
      return [{ line: start + offset + 1, original: cells, cell: ({ index }) => cells[index] }];
    });
  }
}

/** Numbers stay numbers, so their decimal mark is never in doubt. Dates and times become text. */
function plain(cell: unknown): unknown {
  if (!(cell instanceof Date)) return cell ?? '';
  const toSeconds = new Date(Math.round(cell.getTime() / 1000) * 1000);
  const [day = '', time = ''] = toSeconds.toJSON()?.split(/T|(?::00)?\.000Z/) ?? [];
  // Excel keeps a time alone as one on the day before its calendar begins.
  if (day < '1900' || day === '1904-01-01') return time;
  return time === '00:00' ? day : `${day} ${time}`;
}

function chooseSheet(sheets: readonly Sheet[], choice = ''): Sheet {
  const chosen =
    sheets.find(({ sheet }) => sheet.toLowerCase() === choice.toLowerCase()) ??
    sheets[Number(choice || 1) - 1];
  if (chosen) return chosen;
  const names = sheets.map(({ sheet }) => quote(sheet)).join(', ');
  throw new TransferError(`There is no sheet ${quote(choice)}. The sheets are: ${names}.`);
}

async function wholeFile(bytes: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge(`is larger than the limit of ${MAX_MEGABYTES} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function sheetsOf(file: Uint8Array): Promise<Sheet[]> {
  try {
    const readable = withErrorsAsText(file, unpack(file));
    // Excel keeps 15 digits. A longer number stays as it is written, so that their loss shows.
    const parseNumber = (text: string): unknown => (Math.abs(+text) < 1e15 ? +text : text);
    return await readWorkbook(new Blob([readable]), { parseNumber, trim: false });
  } catch (error) {
    if (error instanceof TransferError) throw error;
    throw new TransferError(
      `The file is damaged, or is not an Excel workbook (${printable((error as Error).message)}).`,
      { cause: error },
    );
  }
}

/** fflate, which the library also uses, unpacks no more of a part than the archive declares. */
function unpack(file: Uint8Array): Record<string, Uint8Array> {
  let size = 0;
  const parts = unzipSync(file, {
    filter({ name, originalSize }): boolean {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size > MAX_BYTES) throw tooLarge(`unpacks to more than the limit of ${MAX_MEGABYTES} MB`);
      return true;
    },
  });
  let cells = 0;
  for (const part of Object.values(parts)) {
    const { rows, columns } = extentOf(Buffer.from(part.buffer, part.byteOffset, part.length));
    cells += rows * columns;
    if (cells > MAX_CELLS) {
      const limit = MAX_CELLS.toLocaleString('en');
      throw tooLarge(
        `has more than the limit of ${limit} cells: a sheet has values as far as row ${rows} and column ${columns}`,
      );
    }
  }
  return parts;
}

/** The library takes a formula's error, such as #REF!, for an empty cell, which would clear a value. */
function withErrorsAsText(file: Uint8Array, parts: Record<string, Uint8Array>): Uint8Array {
  const mended = Object.entries(parts).flatMap(([name, part]) => {
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length);
    if (!name.includes('worksheets/') || !xml.includes(' t="e"')) return [];
    return [[name, Buffer.from(xml.toString().replaceAll(' t="e"', ' t="str"'))]];
  });
  return mended.length > 0
    ? zipSync({ ...parts, ...Object.fromEntries(mended) }, { level: 0 })
    : file;
}

/** The opening tag of a cell that has content, with its column's letters and its row. */
const FILLED_CELL = /<(?:\w+:)?c\s[^<>]{0,200}?\br=["']([A-Z]+)(\d+)["'][^<>/]{0,200}>(?!<\/)/g;

function extentOf(xml: Buffer): { rows: number; columns: number } {
  let [rows, columns] = [0, 0];
  for (const [, letters = '', row] of xml.toString('latin1').matchAll(FILLED_CELL)) {
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, column);
  }
  return { rows, columns };
}

function tooLarge(how: string): TransferError {
  return new TransferError(`The workbook ${how}. Save the sheet as CSV, which has no limit.`);
}
