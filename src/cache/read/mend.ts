/**
 * A value that a few rows have outdated can often be put right from other caches, with no load.
 *
 * The old value reflects every write up to its stamp, `mend` is given all later changes that affect
 * it up to the cursor, and what it then reads reflects those. So the result may have the cursor as
 * its stamp. It keeps the old lifetime, so that the source is still read as often as the TTL says.
 */
import type { Definition } from '../api/options.ts';
import type { Strategies } from '../expiry/strategies.ts';
import type { LruNamespace } from '../local/lru-namespace.ts';
import type { Clock } from '../ports.ts';
import { Entry } from '../protocol/entry.ts';
import type { Protocol } from '../protocol/protocol.ts';
import type { Change } from '../rows/types.ts';
import type { Addresses } from './addresses.ts';
import { decodeValue, encodeValue } from './codec.ts';
import { inNoRequest } from './context.ts';
import type { Flight } from './flight.ts';
import { Scope } from './scope.ts';

/** Resolves the flight if it can. Whatever goes wrong leaves it to Redis and the source. */
export type Mender<K, V> = (flight: Flight<K, V>) => Promise<void>;

export function createMender<K, V>(uses: {
  definition: Definition<K, V>;
  clock: Clock;
  protocol: Protocol;
  addresses: Addresses<K, V>;
  lru: LruNamespace<K, V>;
  strategies: Strategies<K, V>;
}): Mender<K, V> | undefined {
  const { definition, clock, protocol, addresses, lru, strategies } = uses;
  const { mend } = definition;
  if (!mend) return undefined;

  const tryToMend: Mender<K, V> = async (flight) => {
    const { key, address, options } = flight;
    const old = lru.find(address.keyString);
    if (!old || old.value === null || old.nested || flight.refresh) return;
    if (!strategies.isAlive(old, clock.wallMs())) return;
    const scope = new Scope(clock, protocol);
    const changes = protocol.validity.rowChangesSince(old) as Change[] | undefined;
    if (!changes) return;

    const mended = await inNoRequest(() => mend(key, old.value as V, changes, scope));
    if (mended === undefined || !scope.hasReceipt) return;
    const json = encodeValue(options, address.name, mended);
    const value = decodeValue(options, JSON.parse(json));
    const whole = addresses.withValue(address, key, value, json.length);
    const entry = new Entry(whole, scope.stamp, value, old.loadedAt, old, json.length);
    lru.put(entry, clock.wallMs());
    flight.resolve(entry, scope.tier ?? 'lru');
  };
  return (flight) => tryToMend(flight).catch(() => {});
}
