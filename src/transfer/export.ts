/** Writes every shop, from one snapshot of the database. */
import type { Writable } from 'node:stream';
import { eq, gt, notExists } from 'drizzle-orm';
import { shopColumns } from '../catalog/index.ts';
import { type Database, type Db, shops, shopTypes, vouchers } from '../db/index.ts';
import type { Format } from './choices.ts';
import { fileError } from './errors.ts';
import { exportFormatOf } from './formats.ts';
import type { JobOptions } from './job.ts';
import { COLUMNS, type ExportedShop, writers } from './write/formats.ts';
import { createWholeFile, type Output } from './write/whole-file.ts';

export interface ExportOptions extends JobOptions {
  readonly format?: Format | undefined;
  /** Starts the file with a byte order mark, without which Excel does not take it for UTF-8. */
  readonly bom?: boolean | undefined;
}

export interface ExportSummary {
  readonly shops: number;
  /** What the catalog holds that a file of shops cannot. */
  readonly leftBehind: { readonly vouchers: number; readonly emptyTypes: number };
}

const PAGE_SIZE = 2_000;

export async function exportShops(
  database: Database,
  destination: string | Writable,
  options: ExportOptions = {},
): Promise<ExportSummary> {
  const isPath = typeof destination === 'string';
  const writer = writers[options.format ?? exportFormatOf(isPath ? destination : '-')];
  const output = isPath
    ? await createWholeFile(destination)
    : streamOutput(destination, options.signal);
  try {
    const summary = await database.session(async ({ db, connection }) => {
      await connection.query(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
        START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY`);
      const total = await db.$count(shops);
      const itsShops = db
        .select({ id: shops.id })
        .from(shops)
        .where(eq(shops.typeId, shopTypes.id));
      const leftBehind = {
        vouchers: await db.$count(vouchers),
        emptyTypes: await db.$count(shopTypes, notExists(itsShops)),
      };
      await output.write((options.bom ? '\ufeff' : '') + writer.opening);
      let written = 0;
      for (let page = await pageAfter(db, 0); page.length > 0; ) {
        await output.write(writer.page(page, written === 0));
        written += page.length;
        options.onProgress?.('writing', written / total);
        page = await pageAfter(db, page.at(-1)?.id as number);
      }
      await output.write(writer.closing);
      return { shops: written, leftBehind };
    }, options.signal);
    await output.finish();
    return summary;
  } catch (error) {
    await output.discard();
    throw options.signal?.aborted ? options.signal.reason : error;
  }
}

const available = { ...shopColumns, type: shopTypes.name };
/** In the order of `COLUMNS`, which the keys of the JSON formats then follow. */
const selection = Object.fromEntries(
  COLUMNS.map((key) => [key, available[key]]),
) as typeof available;

function pageAfter(db: Db, id: number): Promise<ExportedShop[]> {
  return db
    .select(selection)
    .from(shops)
    .leftJoin(shopTypes, eq(shopTypes.id, shops.typeId))
    .where(gt(shops.id, id))
    .orderBy(shops.id)
    .limit(PAGE_SIZE);
}

function streamOutput(stream: Writable, signal: AbortSignal | undefined): Output {
  // The callback of the write that failed reports the error.
  stream.on('error', () => {});
  return {
    write: (text) =>
      new Promise((resolve, reject) => {
        const abort = (): void => reject(signal?.reason);
        signal?.addEventListener('abort', abort);
        stream.write(text, (error) => {
          signal?.removeEventListener('abort', abort);
          if (error) reject(fileError('Cannot write the output', error));
          else resolve();
        });
      }),
    finish: async () => {},
    discard: async () => {},
  };
}
