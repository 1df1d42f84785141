/** Bounds what all watches together take of the event loop and of the source, and shares it fairly. */
import type { Clock } from '../ports.ts';
import { sleep, within } from '../runtime/timers.ts';

/**
 * `first` is for a watch's first run, `busy` for one that is slow or keeps being outdated, and
 * `quick` for the rest. So neither a crowd of newcomers nor heavy lists delay a single change.
 */
export type Queues = Readonly<Record<'first' | 'quick' | 'busy', RunQueue>>;

/** Watchers that share one turn, such as those of one connection. */
export type Group = string | undefined;

/** It must not reject. */
type Run = () => Promise<void>;

/** A run that takes longer goes on without its slot, so a function that hangs stops no other. */
const SLOT_MS = 1_000;
const MAX_REST_MS = 100;

export function createQueues(clock: Clock): Queues {
  return {
    first: new RunQueue(clock, 4, 0),
    quick: new RunQueue(clock, 4, 0),
    busy: new RunQueue(clock, 2, MAX_REST_MS),
  };
}

/** Groups take turns, one run each, so a run waits for the other groups and not for their backlogs. */
export class RunQueue {
  readonly #clock: Clock;
  readonly #maxRestMs: number;
  /** The group whose turn it is comes first. */
  readonly #byGroup = new Map<Group, Set<Run>>();
  readonly #groupsOf = new Map<Run, Set<Group>>();
  #freeSlots: number;

  constructor(clock: Clock, slots: number, maxRestMs: number) {
    this.#clock = clock;
    this.#freeSlots = slots;
    this.#maxRestMs = maxRestMs;
  }

  /** A run that several groups wait for is made once, in the earliest of their turns. */
  add(run: Run, group: Group): void {
    this.#byGroup.set(group, (this.#byGroup.get(group) ?? new Set()).add(run));
    this.#groupsOf.set(run, (this.#groupsOf.get(run) ?? new Set()).add(group));
    if (this.#freeSlots > 0) void this.#work();
  }

  async #work(): Promise<void> {
    const clock = this.#clock;
    this.#freeSlots--;
    while (this.#byGroup.size > 0) {
      // Runs that only hit the LRU would otherwise follow each other with no I/O in between.
      await sleep(clock, 0);
      const run = this.#take();
      if (!run) break;
      const startedAt = clock.monotonicMs();
      await within(clock, SLOT_MS, run(), () => new Error()).catch(() => {});
      const restMs = Math.min(2 * (clock.monotonicMs() - startedAt), this.#maxRestMs);
      if (restMs > 0) await sleep(clock, restMs);
    }
    this.#freeSlots++;
  }

  #take(): Run | undefined {
    const [[group, runs] = []] = this.#byGroup;
    const [run] = runs ?? [];
    if (!runs || !run) return undefined;
    this.#byGroup.delete(group);
    this.#byGroup.set(group, runs);
    for (const each of this.#groupsOf.get(run) ?? []) {
      const waiting = this.#byGroup.get(each);
      if (waiting?.delete(run) && waiting.size === 0) this.#byGroup.delete(each);
    }
    this.#groupsOf.delete(run);
    return run;
  }
}
