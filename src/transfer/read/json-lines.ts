/** Reads JSON Lines. A line that does not parse is one bad record, and reading goes on. */
import { faulty, JsonRecords, mendNumbers, ODD_NUMBER } from './json-record.ts';
import { MAX_RECORD_LENGTH, recordTooLong, type Source, type SourceRecord } from './source.ts';
import { LINE_END, type Text } from './text.ts';

export function readJsonLines(text: Text): Source {
  const records = new JsonRecords();
  return { kind: 'json', columns: records.columns, batches: batches(text, records) };
}

async function* batches(text: Text, records: JsonRecords): AsyncGenerator<SourceRecord[]> {
  let line = 0;
  const read = (content: string): SourceRecord[] => {
    line += 1;
    const json = content.trim();
    if (json === '') return [];
    try {
      return [records.record(line, JSON.parse(ODD_NUMBER.test(json) ? mendNumbers(json) : json))];
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return [faulty(line, json, `it is not JSON (${error.message})`)];
    }
  };

  let unfinished = '';
  let last: SourceRecord[] | undefined;
  for await (const piece of text.pieces) {
    if (last) yield last;
    const lines = piece.split(LINE_END);
    lines[0] = unfinished + lines[0];
    if (lines[0].length > MAX_RECORD_LENGTH) {
      throw recordTooLong(line + 1, 'JSON Lines has one object a line.');
    }
    unfinished = lines.pop() ?? '';
    last = lines.flatMap(read);
  }
  yield [...(last ?? []), ...read(unfinished)];
}
