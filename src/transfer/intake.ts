/** Sorts a source's records into those to stage and those to reject, and keeps count. */
import { BadRecords, describeProblems } from './bad-records.ts';
import type { Merged, MergeOptions } from './merge/index.ts';
import { type Note, Notes } from './notes.ts';
import type { Problem } from './records.ts';
import type { Rejects } from './write/rejects.ts';

export interface ImportOptions extends MergeOptions {
  /** Goes before each external id, to keep the ids of unrelated sources apart. */
  readonly idPrefix?: string | undefined;
  readonly skipInvalid?: boolean | undefined;
  /** Where skipped records go. */
  readonly rejects?: string | undefined;
}

export interface ImportSummary extends Merged {
  readonly skipped: {
    readonly count: number;
    /** The first of them, a line each. */
    readonly shown: readonly string[];
    readonly file: string | undefined;
  };
  readonly notes: readonly Note[];
  /** Whether the source had ids of its own to keep. */
  readonly hadIds: boolean;
}

export class Intake {
  readonly notes = new Notes();
  readonly bad: BadRecords;
  readonly #rejects: Rejects | undefined;

  constructor(options: ImportOptions, rejects: Rejects) {
    const tolerated = options.skipInvalid ?? false;
    this.bad = new BadRecords(tolerated);
    this.#rejects = tolerated && !options.dryRun ? rejects : undefined;
  }

  reject(place: string, original: unknown, problems: readonly Problem[]): void {
    this.bad.add(place, problems);
    this.#rejects?.add(original, `${place}: ${describeProblems(problems)}`);
  }

  async endBatch(): Promise<void> {
    await this.#rejects?.flush();
  }

  /** Call it before the merge, so that no record is skipped without being in the rejects file. */
  async finish(): Promise<void> {
    if (this.bad.fatal) throw this.bad.refusal();
    await this.#rejects?.finish();
  }

  async discard(): Promise<void> {
    await this.#rejects?.discard();
  }

  summary(merged: Merged, hadIds: boolean): ImportSummary {
    const { count, shown } = this.bad;
    const file = count > 0 ? this.#rejects?.path : undefined;
    return { ...merged, skipped: { count, shown, file }, notes: this.notes.list(), hadIds };
  }
}
