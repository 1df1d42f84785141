/** Reads the records of a JSON document one at a time: a bare list, or a list inside an object. */
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { printable, quote, shellWord, TransferError } from '../errors.ts';
import { JsonRecords, mendNumbers, ODD_NUMBER } from './json-record.ts';
import { MAX_RECORD_LENGTH, recordTooLong, type Source, type SourceRecord } from './source.ts';
import type { Text } from './text.ts';

/** Where GeoJSON, Overpass, both of Google's APIs and Yelp's put their records. */
export const USUAL_LISTS = ['features', 'elements', 'places', 'results', 'businesses'];

const MAX_DEPTH = 100;
const MAX_SUGGESTED = 5;

/** Without `path`, the records are the document's own items, or the first of the usual lists. */
export function readJsonDocument(text: Text, path?: string): Source {
  const records = new JsonRecords();
  const stated = path?.replace(/^\$?\.|(\[\*?\]|\.\*)$/g, '');
  const paths = stated === undefined ? (isJsonArray(text) ? [''] : USUAL_LISTS) : [stated];
  const outline = new Outline(paths, stated !== undefined);
  return { kind: 'json', columns: records.columns, batches: batches(text, outline, records) };
}

export function isJsonArray(text: Text): boolean {
  return text.head.trimStart().startsWith('[');
}

/** Holds back the last token of each piece, since that may go on in the next. */
async function* withNumbersMended(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let held = '';
  for await (const piece of pieces) {
    const text = held + piece;
    const whole = WHOLE_TOKENS.exec(text)?.[0] ?? '';
    // The caller refuses a token that is this long.
    const ready = text.length - whole.length > MAX_RECORD_LENGTH ? text : whole;
    held = text.slice(ready.length);
    yield ODD_NUMBER.test(ready) ? mendNumbers(ready) : ready;
  }
  if (held) yield mendNumbers(held);
}

const WHOLE_TOKENS = /^(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^"\w.+-]+|[\w.+-]+(?=[^\w.+-]))*/s;

/** Follows the tokens, to know where in the document they are. */
class Outline {
  /** How many objects and arrays are open. */
  depth = 0;
  /** The depth of the list of records, while it is open. */
  listDepth: number | undefined;
  hasList = false;
  /** Where the records may be. `*` stands for each item of an array. */
  paths: readonly string[];
  readonly #isStated: boolean;
  /** The current key of each open object, and `*` for each open array, down to the records. */
  readonly #keys: string[] = [];
  readonly #otherLists = new Set<string>();
  #lastString = '';

  constructor(paths: readonly string[], isStated: boolean) {
    this.paths = paths;
    this.#isStated = isStated;
  }

  /** Whether the last token was inside a record. */
  get isInRecord(): boolean {
    return this.listDepth !== undefined && this.depth > this.listDepth;
  }

  follow(token: TokenType, value: unknown): void {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      if (this.listDepth === undefined) this.#open(token === TokenType.LEFT_BRACKET);
      this.depth += 1;
    } else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
      if (this.depth === this.listDepth) this.listDepth = undefined;
      this.depth -= 1;
      if (this.listDepth === undefined) this.#keys.pop();
    } else if (this.listDepth === undefined) {
      if (token === TokenType.STRING) this.#lastString = String(value);
      if (token === TokenType.COLON) this.#keys[this.depth - 1] = this.#lastString;
    }
  }

  #open(isArray: boolean): void {
    if (this.depth >= MAX_DEPTH) throw this.noList();
    const path = this.#keys.join('.');
    // `--records` may also name an object, which then has a record under each key.
    if ((isArray || this.#isStated) && this.paths.includes(path)) {
      this.listDepth = this.depth + 1;
      this.hasList = true;
      this.paths = [path];
    } else if (!isArray && path.endsWith('.*') && this.#otherLists.size < MAX_SUGGESTED) {
      this.#otherLists.add(path.slice(0, -2));
    }
    this.#keys.push(isArray ? '*' : '');
  }

  noList(): TransferError {
    const problem = this.#isStated
      ? `--records: the file has no list at ${quote(this.paths[0])}.`
      : `The file is not a JSON array or JSON Lines, and has no list of ${USUAL_LISTS.map(quote).join(', ')}.`;
    const options = [...this.#otherLists].map((path) => `--records ${shellWord(path)}`);
    return new TransferError(
      options.length > 0 ? `${problem} Name the one to read: ${options.join(' or ')}.` : problem,
    );
  }
}

async function* batches(
  text: Text,
  outline: Outline,
  records: JsonRecords,
): AsyncGenerator<SourceRecord[]> {
  const tokenizer = new Tokenizer();
  const paths = outline.paths.map((path) => (path === '' ? '$.*' : `$.${path}.*`));
  // Documents may follow each other, as the pages of an API's answer do.
  const parser = new TokenParser({ paths, keepStack: false, separator: '' });

  let line = 1;
  let recordLine = 1;
  let recordOffset = 0;
  let unfinishedLength = 0;
  let tooLongAt: number | undefined;
  let batch: SourceRecord[] = [];
  tokenizer.onToken = (token) => {
    if (!outline.isInRecord) [recordLine, recordOffset, unfinishedLength] = [line, token.offset, 0];
    else if (token.offset - recordOffset > MAX_RECORD_LENGTH) tooLongAt ??= recordLine;
    outline.follow(token.token, token.value);
    parser.write(token);
  };
  parser.onValue = ({ value }) => {
    if (outline.listDepth !== undefined) batch.push(records.record(recordLine, value));
  };

  for await (const piece of withNumbersMended(text.pieces)) {
    unfinishedLength += piece.length;
    // A line at a time, since the tokenizer does not count them.
    for (const [content] of piece.matchAll(/[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g)) {
      try {
        tokenizer.write(content);
      } catch (error) {
        if (error instanceof TransferError) throw error;
        const [what = ''] = (error as Error).message.split(/ at chunk | in state /, 1);
        throw new TransferError(`Line ${line} is not valid JSON. ${printable(what)}.`);
      }
      if (content.endsWith('\n') || content.endsWith('\r')) line += 1;
    }
    if (unfinishedLength > MAX_RECORD_LENGTH) tooLongAt ??= recordLine;
    if (tooLongAt) {
      throw outline.hasList ? recordTooLong(tooLongAt, 'Simplify its geometry.') : outline.noList();
    }
    yield batch;
    batch = [];
  }
  if (outline.depth !== 0) {
    throw new TransferError(`The JSON is cut short: it ends in line ${line}, unclosed.`);
  }
  if (!outline.hasList) throw outline.noList();
}
