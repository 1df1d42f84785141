/**
 * Tags are for data that is not in a table. A tag stands for many values, of which a write often
 * changes few. So a write may give its tags a detail, which is to a tag what a change is to a table.
 * In a record, a detail is a JSON object among the names, and applies to the tags after it.
 */
import { invalid } from '../api/check.ts';
import { aliasOf } from '../protocol/aliases.ts';
import { type Effects, type Inputs, NO_MATCHERS } from '../protocol/inputs.ts';
import { hashName } from '../protocol/names.ts';

export function encodeDetail(detail: object): string {
  const json: string | undefined = JSON.stringify(detail);
  if (json && isDetail(json)) return json;
  throw invalid('changes.tags: a detail must be an object, and not an array.');
}

/** In keys and tags, braces are escaped. */
export function isDetail(name: string): boolean {
  return name.startsWith('{');
}

/** A write has this name in place of the tag's own if it gave the tag a detail. */
function detailedName(tag: string): string {
  return `${tag}{}`;
}

export function addDetailedTag(tag: string, json: string, { names, details }: Effects): void {
  const name = detailedName(tag);
  names.add(name);
  details.push({ topic: hashName(name), detail: JSON.parse(json), bytes: json.length });
}

/** Without `isAffected`, every detail affects the value. `bytes` is what that function keeps in memory. */
export function inputsOfTags(
  tags: readonly string[],
  isAffected?: (detail: unknown) => boolean,
  bytes = 600,
): Inputs {
  const spellings = new Set([...tags, ...tags.map(aliasOf)]);
  const [names, topics] = [
    [...spellings].map(hashName),
    tags.map((tag) => hashName(detailedName(tag))),
  ];
  if (!isAffected) return { dependsOn: [...names, ...topics], matchers: NO_MATCHERS };
  return {
    dependsOn: names,
    matchers: topics.map((topic) => ({ topic, gates: [[topic]], bytes, isAffected })),
  };
}
