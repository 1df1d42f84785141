/**
 * A database may match the key `Di@x` to the row `di@x`, while a trigger sees only the row's
 * spelling. So a key or a tag also depends on its alias, and a trigger's change also names the alias
 * of every text that may equal the row's. All texts here are escaped, as in names.
 */

/** Under no collation do two of these equal each other, but for the case of a letter, and spaces. */
const PLAIN = /^(?:[!"$&-~\u4e00-\u9fff\uac00-\ud7a3]|%(?:20|23|25|2A|7B|7D))*$/;
/** No plain text equals a text that has one of these. */
const NEVER_PLAIN =
  /[^\P{L}\p{sc=Latin}\p{sc=Han}\p{sc=Hangul}\p{sc=Common}]|\p{Emoji_Presentation}/u;
const NUMBER = /^[+-]?\d{1,15}(?:\.\d*)?$/;

/**
 * The text itself if it needs none. No key is spelled like an alias, so a write by hand names only
 * its own. Texts that are not plain share one alias, or one for each start such as `author:`.
 */
export function aliasOf(text: string): string {
  if (!PLAIN.test(text)) return sharedAliasOf(text);
  const folded = fold(text);
  return folded === text ? text : `${folded}%=`;
}

function fold(plain: string): string {
  const folded = plain.replaceAll('%20', '').toLowerCase();
  return NUMBER.test(folded) ? String(Number(folded)) : folded;
}

/** Those of the plain texts that may equal it. */
export function plainAliasesOf(text: string): string[] {
  return PLAIN.test(text) ? [fold(text), `${fold(text)}%=`] : [];
}

/** Undefined if they cannot be listed. `isKnown` says that the collation ignores at most case and accents. */
export function aliasesOfEqualTexts(text: string, isKnown: boolean): string[] | undefined {
  const bare = isKnown ? text.normalize('NFKD').replace(/\p{M}/gu, '').normalize() : text;
  if (!PLAIN.test(bare) && !NEVER_PLAIN.test(bare)) return undefined;
  return [...plainAliasesOf(bare), sharedAliasOf(bare), sharedAliasOf('')];
}

function sharedAliasOf(text: string): string {
  return `${/^[\w-]+:/.exec(text)?.[0].toLowerCase() ?? ''}%?`;
}
