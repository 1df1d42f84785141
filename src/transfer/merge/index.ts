/**
 * An import stages all of its records, then merges them in one transaction, which names every cache
 * of the catalog and takes the log's clock row last. Until that commits, nothing has changed.
 */
import type { Connection } from 'mysql2/promise';
import { CacheCommitUnknownError } from '../../cache/index.ts';
import { ERRNO, errnoOf, type Session } from '../../db/index.ts';
import { TransferError } from '../errors.ts';
import type { JobOptions, Services } from '../job.ts';
import type { TypeRecord } from '../records.ts';
import { createMatchTables } from './match.ts';
import { type Counts, mergeShops } from './shops.ts';
import { selectNumber } from './sql.ts';
import { type Repeats, Stage } from './stage.ts';
import { mergeTypes, stagedTypes } from './types.ts';
import { mergeVouchers } from './vouchers.ts';

export interface MergeOptions extends JobOptions {
  readonly dryRun?: boolean | undefined;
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
  readonly repeats: Repeats;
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
  const breaker = new AbortController();
  let committing = false;
  const abort = (): void => void (committing || breaker.abort(signal?.reason));
  signal?.throwIfAborted();
  signal?.addEventListener('abort', abort);

  const run = async (session: Session): Promise<Merged> => {
    const { connection } = session;
    const stage = await Stage.create(connection);
    await createMatchTables(connection);
    const extras = await fill(stage, connection);
    const repeats = await stage.finish();
    const types = extras.types ?? (await stagedTypes(connection));
    const merge = async (): Promise<Merged> => ({
      ...(await mergeAll(connection, stage, { ...extras, types }, options)),
      repeats,
    });
    if (options.dryRun) return merge();

    await waitForOtherImports(connection, options);
    return retryOnClash(() =>
      catalog.writeAll(session, async () => {
        committing = false;
        signal?.throwIfAborted();
        const merged = await merge();
        committing = true;
        return merged;
      }),
    );
  };

  try {
    const merged = await database.session(run, breaker.signal);
    // The import has succeeded either way: a shop that is not warm is loaded when it is asked for.
    if (!options.dryRun) await catalog.warm('featured', { signal }).catch(() => {});
    return merged;
  } catch (error) {
    const { message } = signal?.aborted ? signal.reason : error;
    throw new TransferError(
      error instanceof CacheCommitUnknownError
        ? 'The connection to MySQL was lost during the commit, so either all of the import is in or none. ' +
            'Run it again: nothing is added twice.'
        : andThen(message, 'The catalog is unchanged.'),
      { cause: error },
    );
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}

/** A message of one line stays one line. */
function andThen(message: string, sentence: string): string {
  if (message.includes('\n')) return `${message}\n${sentence}`;
  return `${message}${/[.?]$/.test(message) ? '' : '.'} ${sentence}`;
}

async function mergeAll(
  connection: Connection,
  stage: Stage,
  { types = [], hasVouchers }: Extras,
  options: MergeOptions,
): Promise<Omit<Merged, 'repeats'>> {
  const onProgress = (done: number): void => options.onProgress?.('merging', done);
  onProgress(0);
  const catalogIsEmpty = !(await selectNumber(connection, 'SELECT 1 FROM shops LIMIT 1'));
  const dryRun = options.dryRun ?? false;
  const mode = { keepIds: catalogIsEmpty, dryRun };
  return {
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

/**
 * Imports merge in turn, or two of them could each miss the other's shops and add them twice. The
 * lock ends with the connection. Its name counts for the whole server, and has 64 characters at most.
 */
async function waitForOtherImports(connection: Connection, options: MergeOptions): Promise<void> {
  const lock = "SELECT GET_LOCK(CONCAT('shopgraph-import:', LEFT(DATABASE(), 47)), ?)";
  for (let seconds = 0; !(await selectNumber(connection, lock, [seconds])); seconds = 10) {
    options.onProgress?.('waiting', 0);
  }
}

/** Another writer may create a shop or a type after the merge has found that none is there. */
async function retryOnClash<T>(merge: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await merge();
    } catch (error) {
      if (errnoOf(error) !== ERRNO.duplicateKey || attempt === ATTEMPTS) throw error;
    }
  }
}
