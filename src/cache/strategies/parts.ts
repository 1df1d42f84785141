import type { Background } from '../background.ts';
import type { Clock } from '../clock.ts';
import type { Coherence } from '../coherence/coherence.ts';
import type { Events } from '../events.ts';
import type { CacheStats } from '../observe.ts';
import type { Definition } from '../options.ts';
import type { Tiers } from '../tiers/tiers.ts';
import type { HeldLocks } from './lock.ts';

/** What the pieces of one cache have in common. */
export interface CacheParts<K, V> {
  readonly definition: Definition<K, V>;
  readonly tiers: Tiers<K, V>;
  readonly counts: Omit<CacheStats, 'rebuildQueue' | 'bloomReady'>;
  readonly clock: Clock;
  readonly coherence: Coherence;
  readonly locks: HeldLocks;
  readonly events: Events;
  readonly background: Background;
  /** Aborted when the client closes. */
  readonly closing: AbortSignal;
}
