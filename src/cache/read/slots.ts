/** A semaphore with two queues. Work that a running load waits for goes `first`. */
export class Slots {
  readonly #waiting = { first: new Set<() => void>(), last: new Set<() => void>() };
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async take(place: 'first' | 'last'): Promise<void> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting[place].add(resolve));
  }

  give(): void {
    const { first, last } = this.#waiting;
    const queue = first.size > 0 ? first : last;
    const [next] = queue;
    if (next && queue.delete(next)) next();
    else this.#free++;
  }
}
