/**
 * The sign-in belongs to the tab, so it outlasts a reload or a visit to GraphiQL, and signing out
 * ends it for every page of the tab's history.
 */
const KEY = 'shopgraph:token';

export function storedToken(): string | null {
  return sessionStorage.getItem(KEY);
}

export function storeToken(pasted: string): void {
  sessionStorage.setItem(KEY, pasted.trim().replace(/^(authorization:\s*)?bearer\s+/i, ''));
}

export function forgetToken(): void {
  sessionStorage.removeItem(KEY);
}
