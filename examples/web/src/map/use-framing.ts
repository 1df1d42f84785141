/** When the map moves by itself. Otherwise it stays where the visitor put it, live changes or not. */
import { useReactiveVar } from '@apollo/client/react';
import { type Map as LeafletMap, latLngBounds } from 'leaflet';
import { useEffect, useRef } from 'react';
import type { ShopCardFragment } from '../generated/graphql.ts';
import type { Search } from '../search.ts';
import type { Page } from '../use-shops.ts';
import { leftMapAt, rememberMap, viewVar } from '../view.ts';
import { toLatLng } from './geometry.ts';

const STREET_ZOOM = 15;

export interface Subjects {
  search: Search;
  firstPage: Page;
  openShop: ShopCardFragment | undefined;
}

/** `markers` is how many the search has in view, once that is known. */
export function useFraming(map: LeafletMap, subjects: Subjects, markers: number | undefined): void {
  const { search, firstPage, openShop } = subjects;
  const view = useReactiveVar(viewVar);

  // After Back or a reload, to where it was left. That overrules the moves below.
  useEffect(() => {
    const remember = (): void => rememberMap({ ...map.getCenter(), zoom: map.getZoom() });
    if (leftMapAt) map.setView(leftMapAt, leftMapAt.zoom, { animate: false });
    else remember();
    map.on('moveend', remember);
    return () => void map.off('moveend', remember);
  }, [map, view]);

  // To the results, if they are of another place, or if another filter has left none in view.
  const { text, center, radiusMeters, filter } = search;
  const place = JSON.stringify([text, center, radiusMeters, filter.city]);
  const filters = JSON.stringify(filter);
  const framed = useRef<{ place: string; filters: string }>();
  useEffect(() => {
    if (leftMapAt) framed.current = { place, filters };
    const shops = firstPage.loading ? undefined : firstPage.data?.shops?.nodes;
    if (!shops || view.shop) return;
    const samePlace = framed.current?.place === place;
    if (samePlace && (framed.current?.filters === filters || markers === undefined)) return;
    framed.current = { place, filters };
    const points = shops.flatMap(({ location }) => (location ? [toLatLng(location)] : []));
    const box = center ? toLatLng(center).toBounds(2 * radiusMeters) : latLngBounds(points);
    if ((samePlace && markers) || !box.isValid()) return;
    map.invalidateSize();
    map.fitBounds(box, { maxZoom: 17, padding: center ? [0, 0] : [30, 30], animate: false });
  });

  // To a shop that is opened.
  const { latitude, longitude } = openShop?.location ?? {};
  useEffect(() => {
    if (leftMapAt || latitude === undefined || longitude === undefined) return;
    if (map.getZoom() < STREET_ZOOM - 2) map.setView([latitude, longitude], STREET_ZOOM);
    else map.panInside([latitude, longitude], { padding: map.getSize().divideBy(4) });
  }, [map, latitude, longitude]);
}
