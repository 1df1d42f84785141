import type { Process, Timeline } from './timeline.ts';

export type Server = 'mysql' | 'redis';

/** What happens to one message: it takes this many milliseconds, or never arrives. */
export type Fate = number | 'lost';

export class Unreachable extends Error {}

/** Gives each message the next of the fates that fast-check chose, round and round. */
export class Network {
  healed = false;
  #timeline: Timeline;
  #fates: Fate[];
  #sent = 0;

  constructor(timeline: Timeline, fates: Fate[]) {
    this.#timeline = timeline;
    this.#fates = fates;
  }

  /** A request that times out may have been carried out, or may still be. */
  call<T>(from: Process, server: Server, timeoutMs: number, handle: () => T | Promise<T>) {
    return new Promise<T>((resolve, reject) => {
      const cancel = from.after(timeoutMs, () => reject(new Unreachable(server)));
      this.toServer(from, server, () => {
        const result = handle();
        this.toProcess(from, server, () => {
          cancel();
          resolve(result);
        });
      });
    });
  }

  toServer(from: Process, server: Server, arrive: () => void) {
    const fate = this.#fate(from, server);
    if (fate !== 'lost') this.#timeline.after(fate, arrive);
  }

  toProcess(to: Process, server: Server, arrive: () => void) {
    const fate = this.#fate(to, server);
    if (fate !== 'lost') to.deliver(fate, arrive);
  }

  #fate(process: Process, server: Server): Fate {
    if (this.healed) return 1;
    if (this.#timeline.now < process.cutUntil[server]) return 'lost';
    return this.#fates[this.#sent++ % this.#fates.length] ?? 1;
  }
}
