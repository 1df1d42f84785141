/** Reads the features of a GeoJSON collection, or the objects of a JSON array, one at a time. */
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { printable, TransferError } from '../errors.ts';
import { JsonRecords } from './json-record.ts';
import { MAX_RECORD_LENGTH, recordTooLong, type Source, type SourceRecord } from './source.ts';
import type { Text } from './text.ts';

export function readJsonDocument(text: Text): Source {
  const records = new JsonRecords();
  return { kind: 'json', columns: records.columns, batches: batches(text, records) };
}

export function isJsonArray(text: Text): boolean {
  return text.head.trimStart().startsWith('[');
}

class LongIntegersAsText extends Tokenizer {
  protected override parseNumber(digits: string): number {
    // The parser passes the value on without looking at it.
    return /^\d{16,}$/.test(digits) ? (digits as unknown as number) : Number(digits);
  }
}

async function* batches(text: Text, records: JsonRecords): AsyncGenerator<SourceRecord[]> {
  const [path, recordDepth] = isJsonArray(text) ? ['$.*', 1] : ['$.features.*', 2];
  const tokenizer = new LongIntegersAsText();
  const parser = new TokenParser({ paths: [path], keepStack: false, separator: '' });

  let line = 1;
  let recordLine = 1;
  let recordOffset = 0;
  let depth = 0;
  let hasList = recordDepth === 1;
  let unfinishedLength = 0;
  let tooLongAt: number | undefined;
  let batch: SourceRecord[] = [];
  tokenizer.onToken = (token) => {
    if (depth <= recordDepth) [recordLine, recordOffset] = [line, token.offset];
    else if (token.offset - recordOffset > MAX_RECORD_LENGTH) tooLongAt ??= recordLine;
    if (depth === 1 && token.value === 'features') hasList = true;
    if (token.token === TokenType.LEFT_BRACE || token.token === TokenType.LEFT_BRACKET) depth += 1;
    if (token.token === TokenType.RIGHT_BRACE || token.token === TokenType.RIGHT_BRACKET)
      depth -= 1;
    parser.write(token);
  };
  parser.onValue = ({ value }) => {
    batch.push(records.record(recordLine, value));
    unfinishedLength = 0;
  };
  const noList = new TransferError(
    'The file has no list of "features". It must be a GeoJSON FeatureCollection, a JSON array or JSON Lines.',
  );

  for await (const piece of text.pieces) {
    unfinishedLength += piece.length;
    // A line at a time, since the tokenizer does not count them.
    for (const [content] of piece.matchAll(/[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g)) {
      try {
        tokenizer.write(content);
      } catch (error) {
        const [what = ''] = (error as Error).message.split(/ at chunk | in state /, 1);
        throw new TransferError(`Line ${line} is not valid JSON. ${printable(what)}.`);
      }
      if (content.endsWith('\n') || content.endsWith('\r')) line += 1;
    }
    if (unfinishedLength > MAX_RECORD_LENGTH) tooLongAt ??= recordLine;
    if (tooLongAt) throw hasList ? recordTooLong(tooLongAt, 'Simplify its geometry.') : noList;
    yield batch;
    batch = [];
  }
  if (depth !== 0)
    throw new TransferError(`The JSON is cut short: it ends in line ${line}, unclosed.`);
  if (!hasList) throw noList;
}
