/** Imports a file, or standard input. */
import { open, stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import type { ImportFormat } from './choices.ts';
import { fileError, TransferError } from './errors.ts';
import { importFormatOf } from './formats.ts';
import { type ImportOptions, type ImportSummary, Intake } from './intake.ts';
import { Interpreter, type InterpretOptions } from './interpret/index.ts';
import { headerScore } from './interpret/mapping.ts';
import type { Services } from './job.ts';
import { stageAndMerge } from './merge/index.ts';
import type { Stage } from './merge/stage.ts';
import { openSource, type ReadOptions } from './read/index.ts';
import type { Source } from './read/source.ts';
import type { ShopRecord } from './records.ts';
import { describeMapping } from './report.ts';
import { Rejects } from './write/rejects.ts';

export interface FileImportOptions extends ImportOptions, ReadOptions, InterpretOptions {
  readonly format?: ImportFormat | undefined;
  /** Called once with which column went to which field, even if the import then fails. */
  readonly onMapping?: ((description: string) => void) | undefined;
}

export async function importFile(
  services: Services,
  input: string | Readable,
  options: FileImportOptions = {},
): Promise<ImportSummary> {
  const path = typeof input === 'string' ? input : '-';
  const { stream, size } =
    typeof input === 'string' ? await openFile(input, options) : { stream: input, size: 0 };
  let intake: Intake | undefined;
  try {
    const format = options.format ?? importFormatOf(path);
    const bytes = withProgress(stream, size, options);
    const source = await openSource(bytes, { ...options, format }, headerScore(options.map ?? {}));
    const interpreter = new Interpreter(source, options);
    const rejectsPath = options.rejects ?? defaultRejectsPath(path, format, source);
    const rejects = new Rejects(rejectsPath, {
      source,
      encoding: options.encoding,
      isGuarded: () => interpreter.mapping?.isGuarded ?? false,
    });
    const taken = new Intake(options, rejects);
    intake = taken;

    const merged = await stageAndMerge(services, options, async (stage) => {
      await readAll(source, interpreter, taken, stage, options);
      await taken.finish();
      return {};
    });
    return taken.summary(merged, interpreter.mapping?.isExport ?? false);
  } finally {
    stream.destroy();
    await intake?.discard();
  }
}

async function readAll(
  source: Source,
  interpreter: Interpreter,
  intake: Intake,
  stage: Stage,
  { onMapping }: FileImportOptions,
): Promise<void> {
  let isReported = false;
  const reportMapping = (): void => {
    if (isReported || !interpreter.mapping) return;
    isReported = true;
    interpreter.check();
    onMapping?.(describeMapping(source, interpreter.mapping));
  };
  try {
    for await (const batch of source.batches) {
      interpreter.prepare(batch);
      if (source.kind === 'table') reportMapping();
      const shops: ShopRecord[] = [];
      for (const record of batch) {
        const { values, problems, notes, leftOut } = interpreter.read(record);
        const place = `line ${record.line}`;
        if (leftOut) {
          intake.notes.add(leftOut, place);
          if (values.onlyIfStored) shops.push({ line: record.line, values });
        } else if (problems.length > 0) {
          intake.reject(place, record.original, problems);
        } else {
          shops.push({ line: record.line, values });
          for (const [text, example] of notes) intake.notes.add(text, place, example);
        }
      }
      await intake.endBatch();
      if (!intake.isDoomed) await stage.add(shops);
    }
  } finally {
    // In JSON any record may add a column, so the mapping is checked last. If it is wrong, its
    // error replaces any about the records, since it is their likely cause.
    reportMapping();
  }
}

async function openFile(
  path: string,
  { rejects }: ImportOptions,
): Promise<{ stream: Readable; size: number }> {
  const fail = (error: unknown): never => {
    throw fileError(`Cannot read ${path}`, error);
  };
  const input = await stat(path).catch(fail);
  if (input.isDirectory()) throw new TransferError(`${path} is a directory. Name a file in it.`);
  const output = rejects === undefined ? undefined : await stat(rejects).catch(() => undefined);
  if (output?.ino === input.ino && output.dev === input.dev) {
    throw new TransferError(
      '--rejects names the file that is being imported. Choose another name.',
    );
  }
  const file = await open(path).catch(fail);
  return { stream: file.createReadStream(), size: input.size };
}

async function* withProgress(
  stream: Readable,
  size: number,
  { signal, onProgress }: ImportOptions,
): AsyncGenerator<Uint8Array> {
  let read = 0;
  try {
    for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
      read += chunk.length;
      onProgress?.('reading', size > 0 ? read / size : 0);
      yield chunk;
    }
  } catch (error) {
    throw signal?.aborted ? signal.reason : fileError('Cannot read the file', error);
  }
}

/** In the working directory, since the file's own may be read-only. */
function defaultRejectsPath(path: string, format: ImportFormat, source: Source): string {
  const name = path === '-' ? 'stdin' : parse(path).name;
  if (source.kind === 'json') return `${name}.rejects.jsonl`;
  return `${name}.rejects.${format === 'tsv' ? 'tsv' : 'csv'}`;
}
