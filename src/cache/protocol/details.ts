/**
 * A tag stands for many values, of which a write often changes few. So a write may give its tags a
 * detail, from which a value can tell that it is still right.
 *
 * In a record, a detail is a JSON object among the names, and applies to the tags after it. A
 * release that knows nothing of details takes it for a name that nothing depends on.
 */
import { invalid } from '../check.ts';
import { hashName, type NameHash } from '../names.ts';
import type { LogRecord } from '../ports.ts';

/** A value that has not been read for this many writes is loaded again. */
const KEPT_RECORDS = 4_096;
const MAX_KEPT_NAMES = 100;

export type IsAffected = (detail: unknown) => boolean;

/** Some of a record's names, and their detail if they have one. */
interface Part {
  readonly names: NameHash[];
  readonly detail: string | undefined;
  parsed?: unknown;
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

/** The latest records, by their `seq`. */
export class RecentRecords {
  readonly #ring: (readonly Part[] | undefined)[] = [];

  add({ seq, names }: LogRecord): void {
    this.#ring[seq % KEPT_RECORDS] = names.length > MAX_KEPT_NAMES ? undefined : partsOf(names);
  }

  /**
   * Whether the records after `from`, up to the latest, leave a value as it is: each that has one of
   * its names has a detail for it too, which does not affect the value. All must have been added.
   */
  spare(from: number, latest: number, names: readonly NameHash[], isAffected: IsAffected): boolean {
    if (latest - from > KEPT_RECORDS) return false;
    for (let seq = from + 1; seq <= latest; seq++) {
      const parts = this.#ring[seq % KEPT_RECORDS];
      if (!parts) return false;
      for (const part of parts) {
        if (part.names.some((name) => names.includes(name)) && affects(part, isAffected)) {
          return false;
        }
      }
    }
    return true;
  }
}

function partsOf(names: readonly string[]): Part[] {
  const parts: Part[] = [{ names: [], detail: undefined }];
  for (const name of names) {
    if (isDetail(name)) parts.push({ names: [], detail: name });
    else parts.at(-1)?.names.push(hashName(name));
  }
  return parts;
}

/** Whatever is in doubt does: the detail may be another release's. */
function affects(part: Part, isAffected: IsAffected): boolean {
  if (part.detail === undefined) return true;
  try {
    part.parsed ??= JSON.parse(part.detail);
    return isAffected(part.parsed) !== false;
  } catch {
    return true;
  }
}
