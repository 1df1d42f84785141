import { LRUCache } from 'lru-cache';

export const PLAIN_JSON = 'application/json; charset=utf-8';
export const GRAPHQL_RESPONSE = 'application/graphql-response+json; charset=utf-8';

/** GraphQL over HTTP: a client of plain JSON cannot tell our 400 from a proxy's, so it gets 200. */
export function statusOfInvalid(mediaType: unknown): number {
  return mediaType === PLAIN_JSON ? 200 : 400;
}

const MAX_HEADERS = 100;

/**
 * The media type that Apollo chose for each `Accept` header. The fast path negotiates nothing: it
 * repeats Apollo's choice, and leaves a header that it has not seen to Apollo.
 */
export class MediaTypes {
  // Kept apart because a browser's GET is given a page, and its POST is given JSON.
  readonly #forGet = new LRUCache<string, string>({ max: MAX_HEADERS });
  readonly #forPost = new LRUCache<string, string>({ max: MAX_HEADERS });

  get(isGet: boolean, accept = ''): string | undefined {
    return (isGet ? this.#forGet : this.#forPost).get(accept);
  }

  learn(isGet: boolean, accept: string | undefined, mediaType: string): void {
    (isGet ? this.#forGet : this.#forPost).set(accept ?? '', mediaType);
  }
}
