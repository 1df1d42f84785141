/** The headers of a GraphQL response, which are the same whichever path gives it. */
import { createHash } from 'node:crypto';
import type { RequestTier } from '../metrics/index.ts';

/** RFC 9211. */
export const CACHE_STATUS: Readonly<Record<RequestTier | 'mutation', string>> = {
  memo: 'shopgraph; hit; detail=memo',
  lru: 'shopgraph; hit; detail=lru',
  redis: 'shopgraph; hit; detail=redis',
  mysql: 'shopgraph; fwd=miss; detail=mysql',
  mutation: 'shopgraph; fwd=method; detail=mysql',
  none: 'shopgraph; fwd=bypass',
};

/** A cache may keep the answer, but must ask before each use. So it cannot break the promise. */
export const REVALIDATE = 'no-cache';
export const PRIVATE = 'private, no-store';

/** What a page of another origin may read. */
export const EXPOSED_HEADERS = 'cache-status, etag, retry-after, x-request-id';

/** Weak, because the same body goes out under two media types, and proxies compress it. */
export function etagOf(body: string, encoding: 'utf8' | 'latin1'): string {
  return `W/"${createHash('sha256').update(body, encoding).digest('base64url').slice(0, 22)}"`;
}

export function matchesEtag(ifNoneMatch: string | undefined, etag: string): boolean {
  return ifNoneMatch === '*' || (ifNoneMatch?.includes(etag.slice('W/'.length)) ?? false);
}

export function retryAfter(ms: number): string {
  return String(Math.ceil(ms / 1000));
}
