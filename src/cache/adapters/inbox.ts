/**
 * What a row of the inbox says. It holds raw values, so that keys become names in one place:
 *
 *     {"keys":{"shop":["7"]},"tags":["shops"],"caches":["shopList"]}
 *
 * Each member is optional, and a null is ignored, since that is how SQL leaves one out.
 */

import { bytesOf, RECORD_BYTES } from '../ports.ts';
import { keyName, keyToString, tagNames, wholeName } from '../protocol/names.ts';

/** More rows than this are a backlog, which costs less to log as a gap than to read. */
export const INBOX_ROWS = 1_000;
/** The most text that is read of one row, and of all. */
export const INBOX_ROW_BYTES = 65_536;
export const INBOX_PAGE_BYTES: number = 2 ** 20;

/** Undefined means everything: a row was missing or made no sense, or they name too much. */
export function namesOfInbox(rows: readonly (string | null)[]): string[] | undefined {
  try {
    const names = [...new Set(rows.flatMap((row) => namesOfRow(row ?? '')))];
    return bytesOf(names) <= RECORD_BYTES ? names : undefined;
  } catch {
    return undefined;
  }
}

function namesOfRow(row: string): string[] {
  const { keys, tags, caches, ...unknown } = anObject(JSON.parse(row));
  if (Object.keys(unknown).length > 0) throw new TypeError('unknown member');
  return [
    ...Object.entries(anObject(keys ?? {})).flatMap(([cache, list]) =>
      texts(list).map((key) => keyName(cache, keyToString(cache, key))),
    ),
    ...tagNames('inbox', texts(tags)),
    ...texts(caches).map(wholeName),
  ];
}

function anObject(value: unknown): Record<string, unknown> {
  if (value?.constructor !== Object) throw new TypeError('not an object');
  return value as Record<string, unknown>;
}

function texts(list: unknown): string[] {
  if (!Array.isArray(list ?? [])) throw new TypeError('not a list');
  return ((list ?? []) as unknown[]).flatMap((item) => {
    // A larger number was rounded when it was parsed, and would name another key.
    if (typeof item === 'string' || Number.isSafeInteger(item)) return `${item}`;
    if (item === null) return [];
    throw new TypeError('not a key');
  });
}
