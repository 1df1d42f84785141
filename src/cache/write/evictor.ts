import type { Definition } from '../api/options.ts';
import type { Rebuilder } from '../expiry/rebuilder.ts';
import type { LruNamespace } from '../local/lru-namespace.ts';
import type { Stamp } from '../ports.ts';
import { EXPIRY_MODES, type ExpiryMode } from '../protocol/entry.ts';
import type { SharedEntries } from '../read/shared-entries.ts';
import type { Background } from '../runtime/background.ts';

const RETRY_DELAYS_MS: readonly number[] = [500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000];
const MAX_RETRYING_KEYS = 50_000;

/**
 * Deletes from the shared store the entries that a write replaced, given by their keys' string forms.
 * Their stamps have already made them unusable, so this only frees memory.
 *
 * It resolves to a function that reloads those that were being kept warm. Call that once the
 * write's record is applied here: an earlier load would get a stamp that nobody accepts.
 */
export type Evict<K> = (keys: ReadonlyMap<string, K>, write: Stamp) => Promise<() => void>;

export function createEvictor<K, V>(
  definition: Definition<K, V>,
  lru: LruNamespace<K, V>,
  shared: SharedEntries<K, V>,
  rebuilder: Rebuilder<K>,
  background: Background,
): Evict<K> {
  let retryingKeys = 0;

  async function drop(keys: string[], write: Stamp, failures = 0): Promise<string[] | undefined> {
    const modes = await shared.drop(keys, write);
    const delayMs = RETRY_DELAYS_MS[failures];
    if (modes || !delayMs || retryingKeys + keys.length > MAX_RETRYING_KEYS) return modes;
    retryingKeys += keys.length;
    background.after(delayMs, () => {
      retryingKeys -= keys.length;
      void drop(keys, write, failures + 1);
    });
    return undefined;
  }

  return async (keys, write) => {
    const localModes = [...keys.keys()].map((keyString) => lru.find(keyString)?.mode);
    const sharedModes = await drop([...keys.keys()], write);
    return () => {
      [...keys].forEach(([keyString, key], i) => {
        const mode = [sharedModes?.[i], localModes[i], definition.strategy(key)].find(isKeptWarm);
        if (mode) rebuilder.rewarm(key, keyString, mode);
      });
    };
  };
}

function isKeptWarm(mode: string | undefined): mode is ExpiryMode {
  return mode !== 'ttl' && EXPIRY_MODES.includes(mode as ExpiryMode);
}
