import type { GraphQLError } from 'graphql';
import { type Excess, exceeded } from '../limits/exceeded.ts';
import type { Settings } from '../settings/settings.ts';

const RETRY_AFTER_MS = 5_000;

/** Something that a subscription keeps in memory, and may share with others. */
export interface Held {
  readonly heldBytes: number;
}

/** Counts an instance's subscriptions and the memory that they hold, and says when it is full. */
export class Capacity {
  readonly #settings: Settings['subscriptions'];
  readonly #holders = new Map<Held, number>();
  #subscriptions = 0;
  #bytes = 0;

  constructor(settings: Settings['subscriptions']) {
    this.#settings = settings;
  }

  /** Counts one more subscription, or returns why not. */
  enter(): GraphQLError | undefined {
    const max = this.#settings.perInstance;
    const actual = this.#subscriptions + 1;
    if (actual > max) {
      return full(`${actual} subscriptions`, { name: 'MAX_SUBSCRIPTIONS', max, actual });
    }
    this.#subscriptions++;
    return undefined;
  }

  leave(): void {
    this.#subscriptions--;
  }

  /** What many hold is counted once. */
  hold(held: Held): void {
    const holders = this.#holders.get(held) ?? 0;
    if (holders === 0) this.#bytes += held.heldBytes;
    this.#holders.set(held, holders + 1);
  }

  release(held: Held): void {
    const holders = (this.#holders.get(held) ?? 0) - 1;
    if (holders > 0) this.#holders.set(held, holders);
    else if (this.#holders.delete(held)) this.#bytes -= held.heldBytes;
  }

  /** An error if more is held than may be. */
  checkBytes(): GraphQLError | undefined {
    const max = this.#settings.maxBytes;
    const actual = this.#bytes;
    if (actual <= max) return undefined;
    const limit: Excess = { name: 'MAX_SUBSCRIPTION_BYTES', max, actual };
    return full(`${actual} bytes for subscriptions`, limit);
  }
}

function full(what: string, limit: Excess): GraphQLError {
  const extensions = { code: 'BUSY', retryAfterMs: RETRY_AFTER_MS };
  return exceeded(`This instance would hold ${what}`, limit, extensions);
}
