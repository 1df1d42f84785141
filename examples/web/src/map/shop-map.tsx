/** The server groups the shops in view into clusters, so the map is as quick with a million. */
import { circle, type Map as LeafletMap, latLngBounds } from 'leaflet';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { formatCount } from '../format.ts';
import type { PointInput, ShopCardFragment } from '../generated/graphql.ts';
import { graphql } from '../generated/index.ts';
import { useLive } from '../live.ts';
import { around, MAX_RADIUS_METERS, type Search } from '../search.ts';
import { hueOf } from '../shop-card.tsx';
import { explain, Failure } from '../status.tsx';
import type { Page } from '../use-shops.ts';
import { goTo, linkTo } from '../view.ts';
import { createMap } from './create.ts';
import { toBounds, toLatLng, toPoint } from './geometry.ts';
import { Marker } from './marker.tsx';

const CLUSTERS = graphql(`
  subscription Clusters($within: BoundsInput!, $text: String, $filter: ShopFilter) {
    shopClusters(within: $within, text: $text, filter: $filter) {
      count
      center { latitude longitude }
      shop { id name type { id } }
    }
  }
`);

const STREET_ZOOM = 15;
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

interface ShopMapProps {
  search: Search;
  firstPage: Page;
  openShop: ShopCardFragment | undefined;
}

/** Moves the map to a new search's area or first shops, and to a shop that is opened. */
function useFraming(map: LeafletMap, { search, firstPage, openShop }: ShopMapProps): void {
  const { text, center, radiusMeters, filter } = search;
  const shops = firstPage.loading ? undefined : firstPage.data?.shops?.nodes;
  // Other filters, and live changes, leave the map where the visitor put it.
  const place = JSON.stringify([text, center, radiusMeters, filter.city]);
  const framed = useRef<string>();
  const { latitude, longitude } = openShop?.location ?? {};

  useEffect(() => {
    if (!shops || framed.current === place) return;
    framed.current = place;
    const points = shops.flatMap(({ location }) => (location ? [toLatLng(location)] : []));
    const box = center ? toLatLng(center).toBounds(2 * radiusMeters) : latLngBounds(points);
    if (!box.isValid() || latitude !== undefined) return;
    map.fitBounds(box, { maxZoom: 17, padding: center ? [0, 0] : [30, 30], animate: false });
  });

  useEffect(() => {
    if (latitude === undefined || longitude === undefined) return;
    if (map.getZoom() < STREET_ZOOM - 2) map.setView([latitude, longitude], STREET_ZOOM);
    else map.panInside([latitude, longitude], { padding: [120, 120] });
  }, [map, latitude, longitude]);
}

function Overlays({ map, ...props }: ShopMapProps & { map: LeafletMap }): ReactElement {
  const { text, filter, center, radiusMeters } = props.search;
  const { openShop } = props;
  const [box, setBox] = useState(() => map.getBounds());
  const { data, error } = useLive(CLUSTERS, { within: toBounds(box), text, filter });

  useEffect(() => {
    const moved = (): void => setBox(map.getBounds());
    map.on('moveend', moved);
    return () => void map.off('moveend', moved);
  }, [map]);
  useFraming(map, props);

  const { latitude, longitude } = center ?? {};
  useEffect(() => {
    if (latitude === undefined || longitude === undefined) return undefined;
    const options = { radius: radiusMeters, className: 'radius', interactive: false };
    const ring = circle([latitude, longitude], options).addTo(map);
    return () => void ring.remove();
  }, [map, latitude, longitude, radiusMeters]);

  const list = (point: PointInput, meters: number): void =>
    goTo({ ...around(point), radius: meters.toPrecision(2) });

  /** Shops in one building never come apart, so they are listed. */
  function expand(point: PointInput): void {
    if (map.getZoom() === map.getMaxZoom()) list(point, 25);
    else map.setView(toLatLng(point), Math.min(map.getZoom() + 3, map.getMaxZoom()));
  }

  const { x, y } = map.getSize();
  const reach =
    (box.getCenter().distanceTo(box.getNorthEast()) * Math.min(x, y)) / Math.hypot(x, y);
  return (
    <>
      {data?.shopClusters?.map(({ center: at, count, shop }) => (
        <Marker key={shop?.id ?? `${at.latitude},${at.longitude}`} map={map} at={at}>
          {shop ? (
            <a className="pin" style={hueOf(shop)} href={linkTo({ shop: shop.id })}>
              <span>{shop.name}</span>
            </a>
          ) : (
            <button
              type="button"
              className="cluster"
              style={{ width: 18 + 8 * String(count).length }}
              aria-label={formatCount(count, 'shop')}
              onClick={() => expand(at)}
            >
              {compact.format(count)}
            </button>
          )}
        </Marker>
      ))}
      {openShop?.location && (
        <Marker map={map} at={openShop.location}>
          <b className="pin open">
            <span>{openShop.name}</span>
          </b>
        </Marker>
      )}
      <div className="above-map">
        {error && <Failure message={explain(error)} />}
        {!error && reach <= MAX_RADIUS_METERS && (
          <button type="button" onClick={() => list(toPoint(box.getCenter()), reach)}>
            List the shops here
          </button>
        )}
      </div>
    </>
  );
}

export function ShopMap(props: ShopMapProps): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<LeafletMap>();
  useEffect(() => {
    const created = createMap(element.current as HTMLElement);
    setMap(created);
    return () => void created.remove();
  }, []);
  return (
    <section className="map" aria-label="Map">
      <div ref={element} />
      {map && <Overlays map={map} {...props} />}
    </section>
  );
}
