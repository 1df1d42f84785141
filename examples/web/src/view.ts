/** What the page shows lives in its address, so that links, reloads and Back all work. */
import { useMemo, useSyncExternalStore } from 'react';

export type View = Partial<Record<'type' | 'name' | 'order' | 'near' | 'radius' | 'shop', string>>;

function parse(hash: string): View {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export function useView(): View {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}

/** A link to the present view with some changes. An empty value removes its setting. */
export function linkTo(changes: View): string {
  const entries = Object.entries({ ...parse(location.hash), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

export function goTo(changes: View): void {
  location.assign(linkTo(changes));
}
