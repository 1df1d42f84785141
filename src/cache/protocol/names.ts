/**
 * Every key has one string form, which the log, Redis, the LRU and the Bloom filter all use.
 * Different keys have different strings, and no string has a character with a special meaning.
 */
import { createHash, randomUUID } from 'node:crypto';
import { describe, invalid } from '../api/check.ts';

const MAX_KEY_LENGTH = 200;

// Braces pick a Cluster slot, `*` names a whole cache, `%` marks an escape and `#` a digest. Lone
// surrogates (Cs) would all become U+FFFD in UTF-8.
const UNSAFE = /[%#*{}\s\p{Cc}\p{Cs}]/u;
const EVERY_UNSAFE = new RegExp(UNSAFE, 'gu');

export function isPlainKey(key: unknown): boolean {
  return typeof key === 'string' || typeof key === 'number' || typeof key === 'bigint';
}

export function keyToString(cache: string, key: unknown): string {
  if (typeof key === 'number' || typeof key === 'bigint') return `${key}`;
  if (typeof key === 'string') return escapeName(key);
  throw invalid(
    `Cache "${cache}": a key must be a string, a number or a bigint, but was ${describe(key)}. ` +
      'For other keys, give the option key(key) that returns a string.',
  );
}

function escapeName(raw: string): string {
  if (raw.length > MAX_KEY_LENGTH) {
    const digest = createHash('sha256').update(raw, 'utf16le').digest('base64url');
    return `${escapeName(raw.slice(0, 64))}#${digest}`;
  }
  return UNSAFE.test(raw) ? raw.replace(EVERY_UNSAFE, percentEscape) : raw;
}

/** Whether a key's string form differs from the key. */
export function isEscaped(keyString: string): boolean {
  return keyString.includes('%') || keyString.includes('#');
}

function percentEscape(character: string): string {
  const hex = character.charCodeAt(0).toString(16).toUpperCase();
  return hex.length <= 2 ? `%${hex.padStart(2, '0')}` : `%u${hex.padStart(4, '0')}`;
}

export function keyName(cache: string, keyString: string): string {
  return `${cache}:${keyString}`;
}

/** Stands for every key of a cache, or every row of a table. */
export function wholeName(cacheOrTable: string): string {
  return `${cacheOrTable}:*`;
}

export function tagNames(where: string, tags: unknown): string[] {
  if (Array.isArray(tags) && tags.every((tag) => typeof tag === 'string')) {
    return tags.map(escapeName);
  }
  throw invalid(`${where}: tags must be an array of strings, but was ${describe(tags)}.`);
}

/** A 32-bit integer, which is negative for the name of a whole cache or table, and for no other. */
export type NameHash = number;

/** FNV-1a, then MurmurHash3's finaliser, so that the low bits of similar names differ too. */
export function hashName(name: string): NameHash {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  hash = (hash ^ (hash >>> 16)) & 0x7fffffff;
  return name.endsWith(':*') ? ~hash : hash;
}

/** Sixteen hex digits, for logIds, nonces, members and lock tokens. */
export function randomId(): string {
  // It draws from a pool, where `randomBytes` would call OpenSSL each time. These digits are all random.
  const uuid = randomUUID();
  return uuid.slice(0, 8) + uuid.slice(-8);
}
