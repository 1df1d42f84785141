import { extname } from 'node:path';
import { type Format, formats } from './choices.ts';
import { TransferError } from './errors.ts';

const byExtension: Record<string, Format> = {
  '.csv': 'csv',
  '.txt': 'csv',
  '.tsv': 'tsv',
  '.tab': 'tsv',
  '.geojson': 'geojson',
  '.json': 'geojson',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.geojsonl': 'jsonl',
};

/** The format that a file's name implies. Standard input and output, `-`, are CSV. */
export function formatOf(path: string): Format {
  const format = path === '-' ? 'csv' : byExtension[extname(path).toLowerCase()];
  if (format) return format;
  throw new TransferError(
    /\.(xls[xmb]?|ods|numbers)$/i.test(path)
      ? `${path} is a workbook. Use CSV, which every spreadsheet opens and saves.`
      : `The name ${path} does not tell its format. Add --format with one of: ${formats.join(', ')}.`,
  );
}
