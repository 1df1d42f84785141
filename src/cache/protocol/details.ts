import type { Detail, Matcher } from './inputs.ts';

/** As the log holds them. Parsed, they take about three times as much. */
const KEPT_BYTES = 4 * 2 ** 20;
const OVERHEAD_BYTES = 64;

interface Kept extends Detail {
  readonly seq: number;
}

/**
 * The details of the latest records. A write only adds to them, and a value looks through them when
 * it is next read. So a write costs the same however much is cached.
 */
export class RecentDetails {
  #kept: Kept[] = [];
  #bytes = 0;
  /** The details of later records are all here. */
  #forgottenSeq = 0;

  add(seq: number, details: readonly Detail[]): void {
    for (const { topic, detail, bytes } of details) {
      this.#kept.push({ seq, topic, detail, bytes });
      this.#bytes += bytes + OVERHEAD_BYTES;
    }
    if (this.#bytes > KEPT_BYTES) this.#forgetDownTo(KEPT_BYTES * 0.9);
  }

  clear(): void {
    this.#kept = [];
    this.#bytes = 0;
    this.#forgottenSeq = 0;
  }

  /** The last record up to `toSeq` that may affect the matcher, or `afterSeq` if that is later. */
  lastAffecting(matcher: Matcher, afterSeq: number, toSeq: number): number {
    for (let i = this.#kept.length - 1; i >= 0; i--) {
      const { seq, topic, detail } = this.#kept[i] as Kept;
      if (seq <= afterSeq) break;
      if (topic === matcher.topic && seq <= toSeq && isAffected(matcher, detail)) return seq;
    }
    return Math.max(afterSeq, Math.min(this.#forgottenSeq, toSeq));
  }

  /** Every later detail that may affect the matcher. Undefined if some may have been forgotten. */
  allAffecting(matcher: Matcher, afterSeq: number): unknown[] | undefined {
    if (this.#forgottenSeq > afterSeq) return undefined;
    return this.#kept
      .slice(this.#kept.findLastIndex(({ seq }) => seq <= afterSeq) + 1)
      .filter(({ topic, detail }) => topic === matcher.topic && isAffected(matcher, detail))
      .map(({ detail }) => detail);
  }

  #forgetDownTo(maxBytes: number): void {
    let count = 0;
    while (this.#bytes > maxBytes) {
      const { seq, bytes } = this.#kept[count++] as Kept;
      this.#bytes -= bytes + OVERHEAD_BYTES;
      this.#forgottenSeq = seq;
    }
    this.#kept = this.#kept.slice(count);
  }
}

/** Treats a detail that the matcher cannot read as affecting it. It may be another release's. */
function isAffected(matcher: Matcher, detail: unknown): boolean {
  try {
    return matcher.isAffected(detail) !== false;
  } catch {
    return true;
  }
}
