import type { Receipt } from '../api/types.ts';
import type { Clock, Stamp } from '../ports.ts';
import { bytesOfInputs, type Inputs } from '../protocol/inputs.ts';
import type { Protocol } from '../protocol/protocol.ts';
import type { Stamped } from '../protocol/validity.ts';

/**
 * A receipt counts its uses as reads of its keys after this many uses, or this much time. Once that
 * has made the keys hot, there is little more to learn, so each wait is longer than the last.
 */
const FIRST_SAMPLE_USES = 16;
const MAX_SAMPLE_USES = 128;
const SAMPLE_MS = 30_000;

/** What a receipt needs of a cache. */
export interface ReadCounter<K> {
  countReads(key: K, reads: number, now: number): void;
}

interface ReceiptInputs {
  readonly stamp: Stamp;
  readonly inputs: Inputs;
  readonly expiresAt: number;
  /** Each read's cache and key. Two lists take a quarter of the room of a list of pairs. */
  readonly caches: readonly ReadCounter<unknown>[];
  readonly keys: readonly unknown[];
}

/** It keeps neither its scope nor the entries in memory. */
export function createReceipt(
  clock: Clock,
  { lease, validity }: Protocol,
  { stamp: { logId, seq }, inputs, expiresAt, caches, keys }: ReceiptInputs,
): Receipt {
  const { dependsOn, matchers } = inputs;
  const stamped: Stamped = { logId, seq, dependsOn, matchers, validAt: undefined };
  let uses = 0;
  let sampleUses = FIRST_SAMPLE_USES;
  // Sooner towards the end, so that a sliding TTL learns of its reads in time.
  const nextReport = (now: number): number => now + Math.min(SAMPLE_MS, (expiresAt - now) / 4);
  let reportAt = nextReport(clock.wallMs());
  return {
    bytes: 300 + bytesOfInputs(inputs) + 16 * keys.length,
    holds(): boolean {
      const now = clock.wallMs();
      if (now >= expiresAt || !lease.isHeld(now) || !validity.isValid(stamped)) return false;
      // Without this, the keys that are read most would look as if nobody read them.
      if (++uses >= sampleUses || now >= reportAt) {
        for (const [i, cache] of caches.entries()) cache.countReads(keys[i], uses, now);
        uses = 0;
        sampleUses = Math.min(2 * sampleUses, MAX_SAMPLE_USES);
        reportAt = nextReport(now);
      }
      return true;
    },
  };
}
