/** The cache key of a text search, and the tags that it depends on. */
import { tagsOf } from '../lists/tags.ts';
import type { TextSearch } from './find.ts';

export function textSearchKey({ query, types, criteria, near }: TextSearch): string {
  return JSON.stringify([query, types.digest, criteria, near]);
}

/** Those of any list with a text to match, and the fields that `rank.ts` reads besides. */
export function textSearchTags({ criteria, near }: TextSearch): string[] {
  const text = { sets: [], least: 0 };
  return tagsOf({ ...criteria, text }, 'RELEVANCE', [
    'sold',
    'commentCount',
    near ? 'location' : 'score',
  ]);
}
