import type { Clock } from '../clock.ts';
import type { Follower } from '../coherence/follower.ts';
import { keyName, tagNames, wholeCacheName } from '../names.ts';
import type { Definition } from '../options.ts';
import type { Address, Entry } from './entry.ts';
import { EntryFormat } from './entry-format.ts';
import { Lru } from './lru.ts';
import type { LockOwner, SharedTier } from './shared-tier.ts';
import { Shelf } from './shelf.ts';

export interface TierParts {
  readonly clock: Clock;
  readonly follower: Follower;
  readonly lru: Lru;
  readonly shared: SharedTier;
}

/** One cache's view of both tiers: where its keys live, and how its entries are written. */
export class Tiers<K, V> {
  readonly shelf: Shelf<V> = new Shelf();
  readonly lru: Lru;
  /** Undefined for a `localOnly` cache. */
  readonly shared: SharedTier | undefined;
  readonly format: EntryFormat<V>;

  readonly #definition: Definition<K, V>;
  readonly #parts: TierParts;
  readonly #wholeCacheSlot: number;

  constructor(definition: Definition<K, V>, parts: TierParts) {
    const { localOnly } = definition;
    this.#definition = definition;
    this.#parts = parts;
    this.#wholeCacheSlot = parts.follower.slot(wholeCacheName(definition.name));
    this.lru = localOnly ? new Lru(localOnly.maxBytes) : parts.lru;
    this.shared = localOnly ? undefined : parts.shared;
    this.format = new EntryFormat(definition, parts.shared);
  }

  /** The key's own slot comes first. */
  address(key: K, text: string): Address {
    const { name: cache, tags } = this.#definition;
    const { follower } = this.#parts;
    const name = keyName(cache, text);
    const slots = [follower.slot(name), this.#wholeCacheSlot];
    if (tags)
      for (const tag of tagNames(`Cache "${cache}"`, tags(key))) slots.push(follower.slot(tag));
    return { text, name, slots };
  }

  sharedKey(text: string): string {
    return this.#parts.shared.key(this.#definition.name, this.#definition.version, text);
  }

  keepLocally(entry: Entry<V>, now: number): void {
    this.lru.put(this.shelf, entry, now);
  }

  dropLocally(text: string): Entry<V> | undefined {
    const entry = this.shelf.get(text);
    this.lru.remove(this.shelf, entry);
    return entry;
  }

  /** `json` is the encoded value, where the caller has it at hand. */
  async share(
    entries: readonly { entry: Entry<V>; json?: string }[],
    owner?: LockOwner,
  ): Promise<void> {
    const now = this.#parts.clock.wallMs();
    await this.shared?.store(
      entries.map(({ entry, json }) => ({
        key: this.sharedKey(entry.text),
        text: this.format.write(entry, json),
        ttlMs: entry.expiresAt - now,
      })),
      owner,
    );
  }
}
