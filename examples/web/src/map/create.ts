import { control, Map as LeafletMap, tileLayer } from 'leaflet';
import 'leaflet/dist/leaflet.css';

const TILE_URL = import.meta.env.VITE_TILE_URL ?? 'https://tile.openstreetmap.org/{z}/{x}/{y}.png';
const CREDIT =
  import.meta.env.VITE_TILE_CREDIT ??
  '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

/** Stands in for a tile that fails, so that the map still shows its movement. */
const GRID = `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">
  <path d="M0 .5h2M0 1.5h2M.5 0v2M1.5 0v2" stroke="gray" stroke-width=".008" opacity=".2"/></svg>`;

/** A marker moves with the pointer, so the browser takes a drag that starts on it for a click. */
function ignoreClickAfterDrag(map: LeafletMap): void {
  const markers = map.getPanes().markerPane;
  let dragged = false;
  map.on('dragstart', () => {
    dragged = true;
  });
  markers.addEventListener('pointerdown', () => {
    dragged = false;
  });
  const onClick = (event: MouseEvent): void => {
    // A click by the keyboard has no `detail`.
    if (!dragged || event.detail === 0) return;
    event.preventDefault();
    event.stopPropagation();
  };
  markers.addEventListener('click', onClick, { capture: true });
}

/** A map of the world, which follows the size of its element. */
export function createMap(element: HTMLElement): LeafletMap {
  const map = new LeafletMap(element, { minZoom: 1, maxZoom: 19, worldCopyJump: true });
  map.setView([25, 10], 2);
  map.zoomControl.setPosition('topright');
  map.attributionControl.setPrefix(false);
  control.scale({ imperial: false }).addTo(map);

  const tiles = tileLayer(TILE_URL, { attribution: CREDIT, maxZoom: 19, errorTileUrl: GRID });
  tiles.addTo(map).once('tileerror', async () => {
    const { addOutlines } = await import('./outlines.ts');
    if (map.hasLayer(tiles)) addOutlines(map);
  });

  ignoreClickAfterDrag(map);

  const observer = new ResizeObserver(() => map.invalidateSize());
  observer.observe(element);
  return map.on('unload', () => observer.disconnect());
}
