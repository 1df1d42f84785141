/** The server groups the shops in view into clusters, so the map is as quick with a million. */
import { circle, type Map as LeafletMap } from 'leaflet';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { formatCount } from '../format.ts';
import type { PointInput } from '../generated/graphql.ts';
import { graphql } from '../generated/index.ts';
import { useLive } from '../live.ts';
import { around, MAX_RADIUS_METERS } from '../search.ts';
import { hueOf } from '../shop-card.tsx';
import { explain, Failure } from '../status.tsx';
import { useShops } from '../use-shops.ts';
import { goTo, linkTo } from '../view.ts';
import { createMap } from './create.ts';
import { toBounds, toLatLng, toPoint } from './geometry.ts';
import { Marker } from './marker.tsx';
import { type Subjects, useFraming } from './use-framing.ts';

const CLUSTERS = graphql(`
  subscription Clusters($within: BoundsInput!, $text: String, $filter: ShopFilter) {
    shopClusters(within: $within, text: $text, filter: $filter) {
      count
      center { latitude longitude }
      shop { id name type { id } }
    }
  }
`);

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

const WORLD = {
  southWest: { latitude: -90, longitude: -180 },
  northEast: { latitude: 90, longitude: 180 },
};

/** How many of the listed shops have no location. Those around a point all have one. */
function useUnplaced({ search, firstPage }: Subjects): number {
  const filter = { ...search.filter, within: WORLD };
  const placed = useShops(search.center ? undefined : { ...search, filter, orderBy: undefined });
  const [all, onMap] = [firstPage, placed].map(({ loading, data }) =>
    loading ? undefined : data?.shops,
  );
  return all && onMap ? all.totalCount - onMap.totalCount : 0;
}

function Overlays({ map, ...props }: Subjects & { map: LeafletMap }): ReactElement {
  const { text, filter, center, radiusMeters } = props.search;
  const { openShop } = props;
  const [box, setBox] = useState(() => map.getBounds());
  // Offline, the markers of the last viewport are better than none.
  const subject = JSON.stringify([text, filter]);
  const { data, error, loading } = useLive(
    CLUSTERS,
    { within: toBounds(box), text, filter },
    subject,
  );

  useEffect(() => {
    const moved = (): void => setBox(map.getBounds());
    map.on('moveend', moved);
    return () => void map.off('moveend', moved);
  }, [map]);
  useFraming(map, props, loading ? undefined : data?.shopClusters?.length);
  const unplaced = useUnplaced(props);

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
      {unplaced > 0 && (
        <p className="unplaced">
          {formatCount(unplaced, 'shop')} {unplaced === 1 ? 'has' : 'have'} no place on the map.
        </p>
      )}
    </>
  );
}

export function ShopMap(props: Subjects): ReactElement {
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
