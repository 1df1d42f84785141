import { divIcon, type Map as LeafletMap, marker } from 'leaflet';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import type { PointInput } from '../generated/graphql.ts';
import { unwrap } from './geometry.ts';

interface MarkerProps {
  map: LeafletMap;
  at: PointInput;
  children: ReactNode;
}

/** Leaflet places it and React fills it, so a shop's name never passes through HTML. */
export function Marker({ map, at, children }: MarkerProps): ReactElement {
  const [html] = useState(() => document.createElement('div'));
  const [lat, lng] = [at.latitude, unwrap(at.longitude, map.getCenter().lng)];
  useEffect(() => {
    const icon = divIcon({ html, className: 'marker', iconSize: [0, 0] });
    const layer = marker([lat, lng], { icon, keyboard: false }).addTo(map);
    return () => void layer.remove();
  }, [map, html, lat, lng]);
  return createPortal(children, html);
}
