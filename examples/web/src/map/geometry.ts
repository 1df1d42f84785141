/** Between the API's points and boxes, and Leaflet's. */
import { type LatLng, type LatLngBounds, latLng } from 'leaflet';
import type { BoundsInput, PointInput } from '../generated/graphql.ts';

export function toLatLng({ latitude, longitude }: PointInput): LatLng {
  return latLng(latitude, longitude);
}

/** Leaflet's coordinates go on past the poles and the 180th meridian, and the API's do not. */
export function toPoint(position: LatLng): PointInput {
  const { lat, lng } = position.wrap();
  return { latitude: Math.max(-90, Math.min(lat, 90)), longitude: lng };
}

export function toBounds(box: LatLngBounds): BoundsInput {
  const [southWest, northEast] = [toPoint(box.getSouthWest()), toPoint(box.getNorthEast())];
  if (box.getEast() - box.getWest() >= 360)
    [southWest.longitude, northEast.longitude] = [-180, 180];
  return { southWest, northEast };
}

/** The longitude of the same place that is nearest to `reference`, such as 190 for -170. */
export function unwrap(longitude: number, reference: number): number {
  return longitude + 360 * Math.round((reference - longitude) / 360);
}
