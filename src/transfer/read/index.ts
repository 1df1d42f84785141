import type { Format } from '../choices.ts';
import { readCsv } from './csv.ts';
import type { HeaderScore } from './csv-layout.ts';
import { isJsonArray, readJsonDocument } from './json-document.ts';
import { readJsonLines } from './json-lines.ts';
import { isObject } from './json-record.ts';
import type { Source } from './source.ts';
import { LINE_END, openText, type Text } from './text.ts';

export async function openSource(
  bytes: AsyncIterable<Uint8Array>,
  options: { format: Format; encoding?: string | undefined },
  headerScore: HeaderScore,
): Promise<Source> {
  const text = await openText(bytes, options.encoding);
  switch (options.format) {
    case 'csv':
      return readCsv(text, ',', headerScore);
    case 'tsv':
      return readCsv(text, '\t', headerScore);
    case 'jsonl':
      return isJsonArray(text) ? readJsonDocument(text) : readJsonLines(text);
    case 'geojson':
      return startsWithRecord(text) ? readJsonLines(text) : readJsonDocument(text);
  }
}

/** JSON Lines is often named `.json`, as Yelp's files are. */
function startsWithRecord(text: Text): boolean {
  try {
    const first: unknown = JSON.parse(text.head.trimStart().split(LINE_END, 1)[0] ?? '');
    return isObject(first) && !('features' in first);
  } catch {
    return false;
  }
}
