/** Apollo's script can read this origin's localStorage, so GraphiQL keeps no headers there. */
import type { GraphiQLProps } from 'graphiql';

/** Each holds JSON, in which every query has its headers. */
const WITH_HEADERS = ['graphiql:queries', 'graphiql:favorites', 'graphiql:tabState'];

function setItem(key: string, value: string): void {
  if (key === 'graphiql:headers') return;
  const drop = (name: string, part: unknown): unknown => (name === 'headers' ? undefined : part);
  const kept = WITH_HEADERS.includes(key) ? JSON.stringify(JSON.parse(value), drop) : value;
  localStorage.setItem(key, kept);
}

export const storageWithoutHeaders: GraphiQLProps['storage'] = {
  setItem,
  getItem: (key) => localStorage.getItem(key),
  removeItem: (key) => localStorage.removeItem(key),
  clear: () => localStorage.clear(),
  get length(): number {
    return localStorage.length;
  },
};

/** Removes the headers that a stock GraphiQL has left at this origin. */
export function forgetHeaders(): void {
  localStorage.removeItem('graphiql:headers');
  for (const key of WITH_HEADERS) {
    const value = localStorage.getItem(key);
    if (value) setItem(key, value);
  }
}
