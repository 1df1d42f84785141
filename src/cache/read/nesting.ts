/**
 * A loader may read caches itself. To keep that from deadlocking, a nested read knows the load that
 * it is in. That load gives up its slot while it waits, and the read never waits for a flight that
 * is waiting for it.
 */
import { currentFrame } from './context.ts';
import type { Slots } from './slots.ts';

/** One pass through `readThrough`. */
export class Read {
  readonly outer = currentFrame()?.load as Load | undefined;
  /** The reads whose flights it has joined, and those that its loads are making. */
  #waitsFor: Set<Read> | undefined;

  /** Notes that it waits for `other`, unless that would close a circle. */
  join(other: Read): boolean {
    if (other === this) return true;
    if (this.outer && other.#reaches(this.outer.read)) return false;
    this.#waitsFor ??= new Set();
    this.#waitsFor.add(other);
    return true;
  }

  begin(): void {
    const outer = this.outer?.read;
    if (outer) outer.#waitsFor = (outer.#waitsFor ?? new Set<Read>()).add(this);
    this.outer?.pause();
  }

  end(): Promise<void> | undefined {
    this.#waitsFor = undefined;
    if (this.outer) this.outer.read.#waitsFor?.delete(this);
    return this.outer?.resume();
  }

  /** If a load that this read is in has exactly these keys, the names along that cycle. */
  cycleOf(cache: object, names: readonly string[]): string[] | undefined {
    const path = names.slice(0, 1);
    for (let load = this.outer; load && !load.ended; load = load.read.outer) {
      path.push(load.names[0] as string);
      if (load.cache !== cache || load.names.length !== names.length) continue;
      if (new Set([...load.names, ...names]).size === names.length) return path.reverse();
    }
    return undefined;
  }

  #reaches(target: Read): boolean {
    const seen = new Set<Read>([this]);
    for (const read of seen) for (const next of read.#waitsFor ?? []) seen.add(next);
    return seen.has(target);
  }
}

/** One call of a cache's `load`. It begins with a slot in hand. */
export class Load {
  readonly read: Read;
  readonly cache: object;
  readonly names: readonly string[];
  ended = false;

  readonly #slots: Slots;
  #hasSlot = true;
  #nestedReads = 0;

  constructor(read: Read, cache: object, names: readonly string[], slots: Slots) {
    this.read = read;
    this.cache = cache;
    this.names = names;
    this.#slots = slots;
  }

  pause(): void {
    this.#nestedReads++;
    this.#giveSlot();
  }

  async resume(): Promise<void> {
    if (--this.#nestedReads > 0 || this.ended) return;
    await this.#slots.take('first');
    if (this.ended || this.#hasSlot || this.#nestedReads > 0) this.#slots.give();
    else this.#hasSlot = true;
  }

  end(): void {
    this.ended = true;
    this.#giveSlot();
  }

  #giveSlot(): void {
    if (this.#hasSlot) this.#slots.give();
    this.#hasSlot = false;
  }
}
