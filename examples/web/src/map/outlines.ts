/** The countries of Natural Earth, drawn under the tiles so that a map without them still has shape. */
import { type Map as LeafletMap, latLng, polygon } from 'leaflet';
import { feature } from 'topojson-client';
import atlas from 'world-atlas/countries-110m.json?raw';
import { unwrap } from './geometry.ts';

/** Any closer, coastal towns would lie in the sea. */
const MAX_ZOOM = 7;

export function addOutlines(map: LeafletMap): void {
  const world = JSON.parse(atlas);
  const countries = feature(world, world.objects.countries) as unknown as GeoJSON.FeatureCollection<
    GeoJSON.Polygon | GeoJSON.MultiPolygon
  >;
  const rings = countries.features.flatMap(({ geometry }) =>
    geometry.type === 'Polygon' ? geometry.coordinates : geometry.coordinates.flat(),
  );
  // A ring that crosses the 180th meridian would be drawn across the whole map.
  const shapes = rings.map((ring) => {
    let last = ring[0]?.[0] ?? 0;
    const points = ring.map(([lng = 0, lat = 0]) => {
      last = unwrap(lng, last);
      return latLng(lat, last);
    });
    return [points];
  });
  map.createPane('outlines');
  const land = polygon(shapes, { pane: 'outlines', interactive: false, fillRule: 'nonzero' });
  const update = (): unknown => (map.getZoom() > MAX_ZOOM ? land.remove() : land.addTo(map));
  map.on('zoomend', update);
  update();
}
