/** A file that appears under its name only once it is complete. */
import { randomBytes } from 'node:crypto';
import { type FileHandle, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileError } from '../errors.ts';

export interface Output {
  write(text: string): Promise<void>;
  finish(): Promise<void>;
  /** Leaves nothing behind, unless `finish` has succeeded. */
  discard(): Promise<void>;
}

export async function createWholeFile(path: string): Promise<Output> {
  const fail = (error: unknown): never => {
    throw fileError(`Cannot write ${path}`, error);
  };
  const existing = await stat(path).catch(() => undefined);
  // Renaming would replace a pipe or a device, or a link rather than the file that it leads to.
  const inPlace = existing !== undefined && !existing.isFile();
  const target = existing?.isFile() ? await realpath(path) : path;
  const draft = join(
    dirname(target),
    `.${basename(target).slice(0, 50)}.${randomBytes(4).toString('hex')}.part`,
  );
  const file: FileHandle = await (inPlace
    ? open(path, 'w')
    : open(draft, 'wx', existing?.mode)
  ).catch(fail);

  return {
    write: (text) => file.writeFile(text).catch(fail),
    async finish(): Promise<void> {
      if (!inPlace) await file.sync().catch(fail);
      await file.close().catch(fail);
      if (!inPlace) await rename(draft, target).catch(fail);
    },
    async discard(): Promise<void> {
      await file.close();
      await rm(draft, { force: true });
    },
  };
}
