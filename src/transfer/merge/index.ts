/**
 * An import stages all of its records, then merges them in one transaction, which invalidates every
 * cache of the catalog and locks the log's clock row last. Until it commits, nothing changes.
 */
import type { Connection } from 'mysql2/promise';
import { CacheCommitUnknownError } from '../../cache/index.ts';
import { ERRNO, errnoOf, type Session, takeLock } from '../../db/index.ts';
import { TransferError } from '../errors.ts';
import type { JobOptions, Services } from '../job.ts';
import type { Note } from '../notes.ts';
import type { TypeRecord } from '../records.ts';
import { createMatchTables, matchShops } from './match.ts';
import { checkRenames } from './renames.ts';
import { type Counts, mergeShops } from './shops.ts';
import { selectNumber } from './sql.ts';
import { Stage } from './stage.ts';
import { mergeTypes, stagedTypes } from './types.ts';
import { mergeVouchers } from './vouchers.ts';

export interface MergeOptions extends JobOptions {
  readonly dryRun?: boolean | undefined;
  /** Lets a record give the shop that has its id both another name and another place. */
  readonly allowReplace?: boolean | undefined;
}

/** What a source has besides the shops that it staged. */
export interface Extras {
  /** Default: those that the shops name. */
  readonly types?: readonly TypeRecord[];
  readonly hasVouchers?: boolean;
}

export interface Merged {
  readonly shops: Counts;
  readonly vouchers: Counts | undefined;
  readonly typesAdded: number;
  readonly notes: readonly Note[];
  /** If so, records that had ids have kept them. */
  readonly catalogWasEmpty: boolean;
}

const ATTEMPTS = 3;

export async function stageAndMerge(
  { database, catalog }: Services,
  options: MergeOptions,
  fill: (stage: Stage, connection: Connection) => Promise<Extras>,
): Promise<Merged> {
  const { signal } = options;
  // Breaking the connection during the commit would leave the outcome unknown, so by then it is
  // too late to stop.
  const disconnect = new AbortController();
  let committing = false;
  const abort = (): void => void (committing || disconnect.abort(signal?.reason));
  signal?.throwIfAborted();
  signal?.addEventListener('abort', abort);

  const run = async (session: Session): Promise<Merged> => {
    const { connection } = session;
    const stage = await Stage.create(connection);
    await createMatchTables(connection);
    const extras = await fill(stage, connection);
    const repeats = await stage.finish();
    const types = extras.types ?? (await stagedTypes(connection));
    const merge = (): Promise<Merged> =>
      mergeAll(connection, stage, { ...extras, types }, repeats, options);
    if (options.dryRun) return merge();

    return retryOnDuplicateKey(() =>
      catalog.writeAll(session, async () => {
        committing = false;
        // Imports merge one at a time, or each could miss the other's shops and add them twice.
        await takeLock(connection, () => options.onProgress?.('waiting', 0));
        signal?.throwIfAborted();
        const merged = await merge();
        committing = true;
        return merged;
      }),
    );
  };

  try {
    const merged = await database.session(run, disconnect.signal);
    // The import has succeeded either way: a shop that is not warm is loaded when it is asked for.
    if (!options.dryRun) await catalog.warm('featured', { signal }).catch(() => {});
    return merged;
  } catch (error) {
    const { message } = signal?.aborted ? signal.reason : error;
    throw new TransferError(
      error instanceof CacheCommitUnknownError
        ? 'The connection to MySQL was lost during the commit, so either all of the import is in or none. ' +
            'Run it again: nothing is added twice.'
        : appendSentence(message, 'The catalog is unchanged.'),
      { cause: error },
    );
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}

/** Adds the sentence on the same line, unless the message already has several. */
function appendSentence(message: string, sentence: string): string {
  if (message.includes('\n')) return `${message}\n${sentence}`;
  return `${message}${/[.?]$/.test(message) ? '' : '.'} ${sentence}`;
}

async function mergeAll(
  connection: Connection,
  stage: Stage,
  { types = [], hasVouchers }: Extras,
  repeats: readonly Note[],
  options: MergeOptions,
): Promise<Merged> {
  const onProgress = (done: number): void => options.onProgress?.('merging', done);
  onProgress(0);
  const catalogIsEmpty = !(await selectNumber(connection, 'SELECT 1 FROM shops LIMIT 1'));
  const dryRun = options.dryRun ?? false;
  const mode = { keepIds: catalogIsEmpty, dryRun };
  if (!catalogIsEmpty) await matchShops(connection);
  return {
    notes: [...repeats, ...(await checkRenames(connection, options.allowReplace))],
    typesAdded: await mergeTypes(connection, types, mode),
    shops: await mergeShops(connection, {
      lastSeq: stage.lastSeq,
      catalogIsEmpty,
      dryRun,
      onProgress,
    }),
    vouchers: hasVouchers ? await mergeVouchers(connection, mode) : undefined,
    catalogWasEmpty: catalogIsEmpty,
  };
}

/** Another writer may create a shop or a type after the merge has found that none is there. */
async function retryOnDuplicateKey<T>(merge: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await merge();
    } catch (error) {
      if (errnoOf(error) !== ERRNO.duplicateKey || attempt === ATTEMPTS) throw error;
    }
  }
}
