/** Compresses responses for the clients that accept it. */
import { type BrotliOptions, brotliCompressSync, constants, gzipSync } from 'node:zlib';
import fastifyCompress from '@fastify/compress';
import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import Negotiator from 'negotiator';

export type Encoding = 'br' | 'gzip';

/** A body as a byte string, and its compressed forms once they have been needed. */
export interface Compressible extends Partial<Record<Encoding, string | undefined>> {
  readonly bytes: string;
}

const ENCODINGS: Encoding[] = ['br', 'gzip'];
/** A smaller body fits in one packet anyway. */
const MAX_PLAIN_BYTES = 1024;
/** On pages of shops, higher levels took up to twice as long, to save a twentieth. */
const BROTLI: BrotliOptions = { params: { [constants.BROTLI_PARAM_QUALITY]: 3 } };
const GZIP = { level: 4 };

/** The published types of negotiator lack `preferred`. */
interface Encodings {
  encoding(offers: string[], options: { preferred: string[] }): string | undefined;
}

type Choice = Encoding | 'identity';
const byHeader = new LRUCache<string, Choice>({ max: 100 });

/** Undefined if the client wants the plain body. Between equals, brotli is smaller and quicker. */
export function chooseEncoding(header: string | undefined): Encoding | undefined {
  if (!header) return undefined;
  let chosen = byHeader.get(header);
  if (!chosen) {
    const offers = [...ENCODINGS, 'identity'];
    const negotiator: Encodings = new Negotiator({ headers: { 'accept-encoding': header } });
    chosen = (negotiator.encoding(offers, { preferred: offers }) ?? 'identity') as Choice;
    byHeader.set(header, chosen);
  }
  return chosen === 'identity' ? undefined : chosen;
}

export function isWorthCompressing({ bytes }: Compressible): boolean {
  return bytes.length > MAX_PLAIN_BYTES;
}

/** On this thread: for a usual response, a trip to the thread pool would cost more than the work. */
export function compress(body: Compressible, encoding: Encoding): string {
  if (body[encoding] === undefined) {
    const plain = Buffer.from(body.bytes, 'latin1');
    const packed = encoding === 'br' ? brotliCompressSync(plain, BROTLI) : gzipSync(plain, GZIP);
    body[encoding] = packed.toString('latin1');
  }
  return body[encoding];
}

/** For the pages and the metrics. Call it before their routes are added. */
export async function compressOtherRoutes(app: FastifyInstance): Promise<void> {
  await app.register(fastifyCompress, {
    encodings: ENCODINGS,
    threshold: MAX_PLAIN_BYTES + 1,
    brotliOptions: BROTLI,
    zlibOptions: GZIP,
    globalDecompression: false,
  });
}
