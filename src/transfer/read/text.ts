/** Bytes to text, in pieces whose size does not depend on how the bytes arrived. */
// Node's own decoder departs from the Encoding Standard, and garbles much of Windows' Korean.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { TransferError } from '../errors.ts';

export interface Text {
  /** The first piece: enough to find a header in, and to see how the file writes its values. */
  readonly head: string;
  /** All of the text, the head included. */
  readonly pieces: AsyncIterable<string>;
}

const PIECE_LENGTH = 128 * 1024;

/** Windows' names for its code pages, where the Encoding Standard has them under another. */
const CODE_PAGES = new Map([
  ['cp932', 'shift_jis'],
  ['cp936', 'gbk'],
  ['cp949', 'euc-kr'],
  ['cp950', 'big5'],
]);

type Decoder = InstanceType<typeof TextDecoder>;

export const LINE_END = /\r\n|\n|\r/;

export function countLineEnds(text: string): number {
  return text.includes('\n') || text.includes('\r') ? text.split(LINE_END).length - 1 : 0;
}

export async function openText(
  bytes: AsyncIterable<Uint8Array>,
  encoding = 'utf-8',
): Promise<Text> {
  const rest = decode(bytes, encoding);
  const head = (await rest.next()).value ?? '';
  if (head.trim() === '') throw new TransferError('The file is empty.');
  if (head.slice(0, 2).includes('\0')) {
    throw new TransferError('The file looks like UTF-16: use --encoding utf-16le or utf-16be.');
  }
  async function* pieces(): AsyncGenerator<string> {
    yield head;
    yield* rest;
  }
  return { head, pieces: pieces() };
}

function decoderFor(encoding: string): Decoder {
  try {
    return new TextDecoder(CODE_PAGES.get(encoding.toLowerCase()) ?? encoding, { fatal: true });
  } catch {
    throw new TransferError(
      `--encoding ${encoding} is not known. Some that are: utf-8, utf-16, latin1, gbk, big5, shift_jis, euc-kr.`,
    );
  }
}

async function* decode(
  bytes: AsyncIterable<Uint8Array>,
  encoding: string,
): AsyncGenerator<string, undefined> {
  let decoder: Decoder | undefined;
  let text = '';
  let line = 1;
  const append = (chunk?: Uint8Array): void => {
    // As the Encoding Standard has it, a byte order mark overrules the encoding that was named.
    decoder ??= decoderFor((chunk && getBOMEncoding(chunk)) ?? encoding);
    try {
      text += decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw undecodable(decoder.encoding, line + countLineEnds(text), chunk);
    }
  };
  for await (const chunk of bytes) {
    append(chunk);
    while (text.length > PIECE_LENGTH) {
      // Neither a CRLF nor a surrogate pair is cut in two.
      const splitsPair = /[\r\ud800-\udbff]/.test(text.charAt(PIECE_LENGTH - 1));
      const piece = text.slice(0, splitsPair ? PIECE_LENGTH - 1 : PIECE_LENGTH);
      text = text.slice(piece.length);
      line += countLineEnds(piece);
      yield piece;
    }
  }
  append();
  yield text;
}

function undecodable(encoding: string, chunkLine: number, chunk?: Uint8Array): TransferError {
  // The chunk may begin in the middle of a valid character, which is not the error.
  const [sound = ''] = new TextDecoder(encoding)
    .decode(chunk)
    .replace(/^\ufffd+/, chunkLine > 1 ? '' : '$&')
    .split('\ufffd', 1);
  return new TransferError(
    `Line ${chunkLine + countLineEnds(sound)} has bytes that are not ${encoding.toUpperCase()}. ` +
      "Name the file's encoding with --encoding, such as latin1, gbk or utf-16.",
  );
}
