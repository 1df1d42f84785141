/** What the page shows lives in its address, so that links, reloads and Back all work. */
import { makeVar } from '@apollo/client';

type Filter = 'name' | 'type' | 'city' | 'tag' | 'open' | 'vouchers' | 'near' | 'radius';
export type View = Partial<Record<Filter | 'order' | 'shop' | 'map', string>>;

function readAddress(): View {
  return Object.fromEntries(
    [...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value),
  );
}

export const viewVar = makeVar(readAddress());

/** False if `goTo` led to this view, and true if the browser did. */
export let cameByHistory = true;

interface MapPosition {
  lat: number;
  lng: number;
  zoom: number;
}

/** Where the map was when this entry of the history was left, if it has been visited before. */
export let leftMapAt: MapPosition | null = history.state;

export function rememberMap(position: MapPosition): void {
  history.replaceState(position, '');
}

addEventListener('popstate', () => {
  cameByHistory = true;
  leftMapAt = history.state;
  viewVar(readAddress());
});

/** A link to the present view with some changes. An empty value removes its setting. */
export function linkTo(changes: View): string {
  const entries = Object.entries({ ...viewVar(), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

export function goTo(changes: View, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', linkTo(changes));
  cameByHistory = false;
  leftMapAt = null;
  viewVar(readAddress());
}
