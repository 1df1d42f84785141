import type { Stamp } from '../coherence/change-log.ts';
import { MODES, type Mode } from '../tiers/entry.ts';
import type { CacheParts } from './parts.ts';
import type { Rebuilder } from './rebuilder.ts';

const RETRY_DELAYS_MS: readonly number[] = [500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000];
const MAX_RETRYING_KEYS = 50_000;

/**
 * A writer's clean-up: deletes the entries that it replaced from both tiers, and warms again those
 * that were kept warm. The rule has already made them unusable, so this only frees memory.
 */
export class Evictor<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #rebuilder: Rebuilder<K, V>;
  #retryingKeys = 0;

  constructor(parts: CacheParts<K, V>, rebuilder: Rebuilder<K, V>) {
    this.#parts = parts;
    this.#rebuilder = rebuilder;
  }

  /**
   * `keys` are by their text. Call the result once the write's record is applied here: a load that
   * began before that would be stamped too low to be of use.
   */
  async evict(keys: ReadonlyMap<string, K>, write: Stamp): Promise<() => void> {
    const { definition, tiers } = this.#parts;
    const texts = [...keys.keys()];
    const localModes = texts.map((text) => tiers.dropLocally(text)?.mode);
    const sharedModes = await this.#drop(
      texts.map((text) => tiers.sharedKey(text)),
      write,
      0,
    );

    return () => {
      [...keys].forEach(([text, key], i) => {
        const mode = [sharedModes?.[i], localModes[i], definition.strategy(key)].find(isKeptWarm);
        if (mode) this.#rebuilder.rewarm(key, text, mode);
      });
    };
  }

  async #drop(keys: string[], write: Stamp, failures: number): Promise<string[] | undefined> {
    const { clock, closing, tiers } = this.#parts;
    if (!tiers.shared) return undefined;
    const modes = await tiers.shared.drop(keys, write);
    const delayMs = RETRY_DELAYS_MS[failures];
    if (modes || !delayMs || this.#retryingKeys + keys.length > MAX_RETRYING_KEYS) return modes;

    this.#retryingKeys += keys.length;
    clock.after(delayMs, () => {
      this.#retryingKeys -= keys.length;
      if (!closing.aborted) void this.#drop(keys, write, failures + 1);
    });
    return undefined;
  }
}

function isKeptWarm(mode: string | undefined): mode is Mode {
  return mode !== 'ttl' && MODES.includes(mode as Mode);
}
