/** Sorts a source's records into those to stage and those to reject, and keeps count. */
import { describeProblems, TransferError } from './errors.ts';
import type { Merged, MergeOptions } from './merge/index.ts';
import { Notes } from './notes.ts';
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
  /** Whether the source had ids of its own to keep. */
  readonly hadIds: boolean;
}

const MAX_SHOWN = 20;

export class Intake {
  readonly notes = new Notes();
  readonly #skipsBad: boolean;
  readonly #rejects: Rejects | undefined;
  readonly #shown: string[] = [];
  readonly #advice = new Set<string>();
  #bad = 0;

  constructor(options: ImportOptions, rejects: Rejects) {
    this.#skipsBad = options.skipInvalid ?? false;
    this.#rejects = this.#skipsBad && !options.dryRun ? rejects : undefined;
  }

  /** Whether the import will fail because of the records so far. */
  get isDoomed(): boolean {
    return this.#bad > 0 && !this.#skipsBad;
  }

  /** Unless bad records are skipped, it throws once there are more than can be shown. */
  reject(place: string, original: unknown, problems: readonly Problem[]): void {
    const reason = `${place}: ${describeProblems(problems)}`;
    this.#rejects?.add(original, reason);
    if (++this.#bad <= MAX_SHOWN) {
      this.#shown.push(reason);
      for (const line of problems.flatMap(({ advice }) => advice?.split('\n') ?? []))
        this.#advice.add(line);
    } else if (this.isDoomed) this.#refuse(`More than ${MAX_SHOWN}`);
  }

  #refuse(howMany: string | number): never {
    const heading = `${howMany} ${howMany === 1 ? 'record' : 'records'} cannot be imported:`;
    const lines = [heading, ...this.#shown.map((line) => `  ${line}`), ...this.#advice];
    throw new TransferError([...lines, 'To import the rest, add --skip-invalid.'].join('\n'));
  }

  async endBatch(): Promise<void> {
    await this.#rejects?.flush();
  }

  /** Call it before the merge, so that no record is skipped without being in the rejects file. */
  async finish(): Promise<void> {
    if (this.isDoomed) this.#refuse(this.#bad);
    await this.#rejects?.finish();
  }

  async discard(): Promise<void> {
    await this.#rejects?.discard();
  }

  summary(merged: Merged, hadIds: boolean): ImportSummary {
    const file = this.#bad > 0 ? this.#rejects?.path : undefined;
    const skipped = { count: this.#bad, shown: this.#shown, file };
    return { ...merged, skipped, notes: [...this.notes.list(), ...merged.notes], hadIds };
  }
}
