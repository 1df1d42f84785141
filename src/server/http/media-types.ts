import { LRUCache } from 'lru-cache';
import Negotiator from 'negotiator';

export const PLAIN_JSON = 'application/json; charset=utf-8';
const JSON_TYPES = [PLAIN_JSON, 'application/graphql-response+json; charset=utf-8'];

export interface Accepted {
  /** The media type for a GraphQL result. Undefined if the client accepts neither of the two. */
  readonly mediaType: string | undefined;
  /** True for a browser's address bar, which gets the Sandbox page in answer to a GET. */
  readonly prefersHtml: boolean;
  /** Whether it names `text/event-stream`. A wildcard does not count. */
  readonly events: boolean;
}

/** Clients send few distinct `Accept` headers, so each is parsed once and not on every request. */
const byHeader = new LRUCache<string, Accepted>({ max: 100 });

export function negotiate(header: string | undefined): Accepted {
  const accept = header || '*/*';
  let accepted = byHeader.get(accept);
  if (!accepted) {
    const negotiator = new Negotiator({ headers: { accept } });
    accepted = {
      mediaType: negotiator.mediaType(JSON_TYPES),
      prefersHtml: negotiator.mediaType([...JSON_TYPES, 'text/html']) === 'text/html',
      events: negotiator.mediaTypes().some((type) => type.toLowerCase() === 'text/event-stream'),
    };
    byHeader.set(accept, accepted);
  }
  return accepted;
}

/**
 * The status for an invalid document or invalid variables. A client of plain JSON cannot tell our
 * 400 from a proxy's, so the GraphQL over HTTP specification gives it 200.
 */
export function statusOfInvalid({ mediaType = PLAIN_JSON }: Accepted): number {
  return mediaType === PLAIN_JSON ? 200 : 400;
}
