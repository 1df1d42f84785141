/**
 * A tag stands for many values, of which a write often changes few. So a write may give its tags a
 * detail, from which a value can tell that it is still right.
 *
 * In a record, a detail is a JSON object among the names, and applies to the tags after it. A
 * release that knows nothing of details takes it for a name that nothing depends on.
 */
import { invalid } from '../api/check.ts';
import type { LogRecord } from '../ports.ts';
import { hashName, type NameHash } from './names.ts';

/** A value is loaded again if a detail that it has yet to judge is this many writes old. */
const KEPT_RECORDS = 4_096;
const MAX_KEPT_NAMES = 100;

export type IsAffected = (detail: unknown) => boolean;

interface Detail {
  readonly json: string;
  parsed?: unknown;
}

/** One name of a record that has a detail for it. */
interface Mention {
  readonly name: NameHash;
  readonly detail: Detail;
  /** The last record before this one that had the name. */
  readonly previousSeq: number;
}

export function encodeDetail(detail: object): string {
  const json: string | undefined = JSON.stringify(detail);
  if (json && isDetail(json)) return json;
  throw invalid('changes.tags: a detail must be an object, and not an array.');
}

/** In keys and tags, braces are escaped. */
export function isDetail(name: string): boolean {
  return name.startsWith('{');
}

/** The details of the latest records. Each links to its name's last record, so a check skips the rest. */
export class RecentDetails {
  readonly #ring: (readonly Mention[] | undefined)[] = [];
  readonly #lastChanged: (name: NameHash) => number;
  #latest = 0;

  /** `lastChanged` must not count a record until it has been added here. */
  constructor(lastChanged: (name: NameHash) => number) {
    this.#lastChanged = lastChanged;
  }

  add({ seq, names }: LogRecord): void {
    const isKept = names.length <= MAX_KEPT_NAMES && names.some(isDetail);
    this.#ring[seq % KEPT_RECORDS] = isKept ? this.#mentionsIn(names) : undefined;
    this.#latest = seq;
  }

  /**
   * Whether each record after `from` that has this name has details for it too, none of which affects
   * the value. All records after `from` must have been added.
   */
  spare(name: NameHash, from: number, isAffected: IsAffected): boolean {
    for (let seq = this.#lastChanged(name); seq > from; ) {
      if (this.#latest - seq >= KEPT_RECORDS) return false;
      let previousSeq = seq;
      for (const mention of this.#ring[seq % KEPT_RECORDS] ?? []) {
        if (mention.name !== name) continue;
        if (affects(mention.detail, isAffected)) return false;
        previousSeq = mention.previousSeq;
      }
      if (previousSeq >= seq) return false;
      seq = previousSeq;
    }
    return true;
  }

  #mentionsIn(names: readonly string[]): Mention[] {
    const mentions: Mention[] = [];
    const bare = new Set<NameHash>();
    let detail: Detail | undefined;
    for (const text of names) {
      if (isDetail(text)) {
        detail = { json: text };
        continue;
      }
      const name = hashName(text);
      if (!detail) bare.add(name);
      else if (!bare.has(name))
        mentions.push({ name, detail, previousSeq: this.#lastChanged(name) });
    }
    return mentions;
  }
}

/** Whatever is in doubt does: the detail may be another release's. */
function affects(detail: Detail, isAffected: IsAffected): boolean {
  try {
    detail.parsed ??= JSON.parse(detail.json);
    return isAffected(detail.parsed) !== false;
  } catch {
    return true;
  }
}
