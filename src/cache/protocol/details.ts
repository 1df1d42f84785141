import type { Detail, Matcher } from './inputs.ts';
import type { NameHash } from './names.ts';

/** As the log holds them. Parsed, they take a little more. */
const KEPT_BYTES = 4 * 2 ** 20;
const OVERHEAD_BYTES = 64;
/** A signature has 256 bits, of which a record sets one for each of its names. */
const SIGNATURE_WORDS = 8;
const STRIDE = 1 + SIGNATURE_WORDS;

interface Kept extends Detail {
  readonly seq: number;
}

/**
 * The details of the latest records. A write only adds to them, and a value looks through them when
 * it is next read. So a write costs the same however much is cached.
 */
export class RecentDetails {
  #kept: Kept[] = [];
  /** For each detail, its record's `seq` and signature. With them, gates rule out most at a glance. */
  #index: number[] = [];
  #bytes = 0;
  /** The details of later records are all here. */
  #forgottenSeq = 0;

  add(seq: number, names: readonly NameHash[], details: readonly Detail[]): void {
    const signature: number[] = Array(SIGNATURE_WORDS).fill(0);
    for (const name of names) (signature[wordOf(name)] as number) |= 1 << name;
    for (const { topic, detail, bytes } of details) {
      this.#kept.push({ seq, topic, detail, bytes });
      this.#index.push(seq, ...signature);
      this.#bytes += bytes + OVERHEAD_BYTES;
    }
    if (this.#bytes > KEPT_BYTES) this.#forgetDownTo(KEPT_BYTES * 0.9);
  }

  /** Counts the name as one of every record's. */
  addToAll(name: NameHash): void {
    for (let at = 1 + wordOf(name); at < this.#index.length; at += STRIDE) {
      (this.#index[at] as number) |= 1 << name;
    }
  }

  clear(): void {
    this.#kept = [];
    this.#index = [];
    this.#bytes = 0;
    this.#forgottenSeq = 0;
  }

  /** The last record up to `toSeq` that may affect the matcher, or `afterSeq` if that is later. */
  lastAffecting(matcher: Matcher, afterSeq: number, toSeq: number): number {
    for (let i = this.#kept.length - 1; i >= 0; i--) {
      const seq = this.#index[i * STRIDE] as number;
      if (seq <= afterSeq) break;
      if (seq <= toSeq && this.#affects(i, matcher)) return seq;
    }
    return Math.max(afterSeq, Math.min(this.#forgottenSeq, toSeq));
  }

  /** Every later detail that may affect the matcher. Undefined if some may have been forgotten. */
  allAffecting(matcher: Matcher, afterSeq: number): unknown[] | undefined {
    if (this.#forgottenSeq > afterSeq) return undefined;
    const details: unknown[] = [];
    for (
      let i = this.#kept.length - 1;
      i >= 0 && (this.#index[i * STRIDE] as number) > afterSeq;
      i--
    ) {
      if (this.#affects(i, matcher)) details.push(this.#kept[i]?.detail);
    }
    return details.reverse();
  }

  #affects(i: number, matcher: Matcher): boolean {
    for (const gate of matcher.gates) {
      let bits = 0;
      for (const name of gate)
        bits |= (this.#index[i * STRIDE + 1 + wordOf(name)] as number) >> name;
      if ((bits & 1) === 0) return false;
    }
    const { topic, detail } = this.#kept[i] as Kept;
    return topic === matcher.topic && isAffected(matcher, detail);
  }

  #forgetDownTo(maxBytes: number): void {
    let count = 0;
    while (this.#bytes > maxBytes) {
      const { seq, bytes } = this.#kept[count++] as Kept;
      this.#bytes -= bytes + OVERHEAD_BYTES;
      this.#forgottenSeq = seq;
    }
    this.#kept = this.#kept.slice(count);
    this.#index = this.#index.slice(count * STRIDE);
  }
}

function wordOf(name: NameHash): number {
  return (name >> 5) & (SIGNATURE_WORDS - 1);
}

/** Treats a detail that the matcher cannot read as affecting it. It may be another release's. */
function isAffected(matcher: Matcher, detail: unknown): boolean {
  try {
    return matcher.isAffected(detail) !== false;
  } catch {
    return true;
  }
}
