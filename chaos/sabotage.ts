/** Loaded into each instance by `--without`. It takes one defence away, for the checker to catch. */
import { Barrier } from '../src/cache/protocol/barrier.ts';
import { Lease } from '../src/cache/protocol/lease.ts';
import { Flight } from '../src/cache/read/flight.ts';
import type { Defence } from './deployment.ts';

const removals: Record<Defence, () => void> = {
  barrier(): void {
    Barrier.prototype.wait = async () => {};
  },
  lease(): void {
    Lease.prototype.isHeld = () => true;
  },
  stamp(): void {
    // Whatever Redis holds is taken, as if it had been loaded just now.
    Flight.prototype.accepts = function (entry) {
      Object.assign(entry, this.minStamp);
      return true;
    };
  },
};

removals[process.env.CHAOS_WITHOUT as Defence]();
