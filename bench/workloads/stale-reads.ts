import { send } from '../load/client.ts';
import { CONNECTIONS, type Trace } from '../load/trace.ts';
import { type Fleet, urlFor } from './http.ts';
import { FIELDS } from './requests.ts';

interface Versioned {
  readonly id: string;
  readonly version: number;
}

interface Answer {
  readonly shops?: { readonly nodes: readonly Versioned[] };
  readonly updateShop?: { readonly shop: Versioned };
}

/**
 * Replays pages and writes, and counts the pages with a shop that is older than a write which had
 * been acknowledged before the page was asked for. It does not see a shop that is on the wrong page.
 */
export async function countStaleReads(
  fleet: Fleet,
  trace: Trace,
  seconds: number,
): Promise<{ reads: number; stale: number }> {
  const acknowledged = new Map<string, { version: number; atMs: number }[]>();
  const counts = { reads: 0, stale: 0 };
  const endsAtMs = performance.now() + 1_000 * seconds;
  let turn = 0;

  async function replay(): Promise<void> {
    while (turn < trace.length && performance.now() < endsAtMs) {
      const body = (trace[turn] as string).replace(FIELDS, `${FIELDS} version`);
      const askedAtMs = performance.now();
      const { shops, updateShop } = (await send<Answer>(urlFor(fleet, turn++), body)).data;
      if (updateShop) {
        const { id, version } = updateShop.shop;
        acknowledged.set(id, [
          ...(acknowledged.get(id) ?? []),
          { version, atMs: performance.now() },
        ]);
      } else if (shops) {
        const isStale = ({ id, version }: Versioned): boolean | undefined =>
          acknowledged.get(id)?.some((write) => write.atMs < askedAtMs && write.version > version);
        counts.reads++;
        if (shops.nodes.some(isStale)) counts.stale++;
      }
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, replay));
  return counts;
}
