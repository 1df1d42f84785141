/** Chooses the reader for a file. */
import type { ImportFormat } from '../choices.ts';
import { TransferError } from '../errors.ts';
import { checkFirstBytes } from '../formats.ts';
import { readCsv } from './csv.ts';
import { type HeaderScore, MIN_CERTAIN_SCORE } from './header.ts';
import { isJsonArray, readJsonDocument, USUAL_LISTS } from './json-document.ts';
import { readJsonLines } from './json-lines.ts';
import { isObject, type JsonObject, JsonRecords } from './json-record.ts';
import type { Source } from './source.ts';
import { LINE_END, openText, type Text } from './text.ts';

export interface ReadOptions {
  readonly encoding?: string | undefined;
  /** A workbook's sheet: its name, or its number from 1. */
  readonly sheet?: string | undefined;
  /** The keys that lead to a JSON document's records, with dots between. */
  readonly records?: string | undefined;
}

export async function openSource(
  file: AsyncIterable<Uint8Array>,
  { format, encoding, sheet, records }: ReadOptions & { format: ImportFormat },
  score: HeaderScore,
): Promise<Source> {
  const refuse = (option: string, use: string): never => {
    throw new TransferError(`${option} is for ${use}, but the file is read as ${format}.`);
  };
  if (sheet !== undefined && format !== 'xlsx') refuse('--sheet', 'Excel workbooks');
  if (records !== undefined && !format.includes('json')) refuse('--records', 'JSON');

  const bytes = checked(file, format);
  // Its libraries are loaded only when they are needed.
  if (format === 'xlsx') return (await import('./xlsx.ts')).readXlsx(bytes, sheet, score);
  const text = await openText(bytes, encoding);
  if (format === 'csv') return readCsv(text, ',', score);
  if (format === 'tsv') return readCsv(text, '\t', score);
  return records === undefined && isJsonLines(text, format, score)
    ? readJsonLines(text)
    : readJsonDocument(text, records);
}

async function* checked(
  file: AsyncIterable<Uint8Array>,
  format: ImportFormat,
): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const chunk of file) {
    if (isFirst) checkFirstBytes(chunk, format);
    isFirst = false;
    yield chunk;
  }
}

/**
 * The first line decides, since JSON Lines is often named `.json`, as Yelp's files are. An object
 * on that line is either a record, or a whole document around a list of them.
 */
function isJsonLines(text: Text, format: ImportFormat, score: HeaderScore): boolean {
  if (isJsonArray(text)) return false;
  const [line = '', second] = text.head.trim().split(LINE_END, 2);
  let first: unknown;
  try {
    first = JSON.parse(line);
  } catch {}
  if (!isObject(first)) return format === 'jsonl';
  if (format !== 'jsonl' && 'features' in first) return false;

  const looksLikeShop = (value: unknown): boolean => {
    const records = new JsonRecords();
    records.record(1, value);
    return score(records.columns.map(({ name }) => name)) >= MIN_CERTAIN_SCORE;
  };
  const lists = USUAL_LISTS.map((key) => first[key]).filter(Array.isArray);
  if (!looksLikeShop(first)) {
    return lists.length === 0 && (second !== undefined || !holdsObjects(first, looksLikeShop));
  }
  // A document may have a name of its own.
  return second !== undefined || !lists.some(([item]) => looksLikeShop(item));
}

/** Whether a list of such objects is somewhere in the first few levels. */
function holdsObjects(object: JsonObject, test: (item: unknown) => boolean, levels = 4): boolean {
  return Object.values(object).some((value) =>
    Array.isArray(value)
      ? test(value[0])
      : isObject(value) && levels > 1 && holdsObjects(value, test, levels - 1),
  );
}
