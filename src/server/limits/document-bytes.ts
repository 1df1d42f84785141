import type { DocumentNode } from 'graphql';

/** A parsed document keeps every token, and has about one node and one location for each. */
const BYTES_PER_TOKEN = 400;

/** Roughly how much memory a document holds on to. Keeping one node keeps nearly all of it. */
export function documentBytes({ loc }: DocumentNode): number {
  // Comments are tokens too, so the parser's own count will not do.
  let tokens = 0;
  for (let token = loc?.startToken ?? null; token; token = token.next) tokens++;
  return 2 * (loc?.source.body.length ?? 0) + BYTES_PER_TOKEN * tokens;
}
