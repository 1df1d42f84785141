/** Which country a place is in. */
import { createRequire } from 'node:module';
import type * as CountryCoder from '@rapideditor/country-coder';
import type { Point } from '../values/geography.ts';
import { type Placed, type TimeZone, timeZoneOf } from './time-zones.ts';

let coder: typeof CountryCoder | undefined;

/** The ISO codes of what holds a point, or a territory that is named: `PR`, then `US`. */
export function countryCodesOf(place: Point | string): string[] {
  // Its borders take 20 MB, which most processes do not need.
  coder ??= createRequire(import.meta.url)('@rapideditor/country-coder') as typeof CountryCoder;
  return coder
    .featuresContaining(typeof place === 'string' ? place : [place.longitude, place.latitude])
    .flatMap(({ properties }) =>
      properties.isoStatus === 'excRes' ? [] : (properties.iso1A2 ?? []),
    );
}

/** ISO's code for a country that is not known. */
const UNKNOWN_COUNTRY = 'ZZ';

const byLocation = new WeakMap<Point, string | undefined>();

/** That of its location, or else that of its time zone. */
export function countryOf(shop: Placed): string {
  const { location } = shop;
  if (location && !byLocation.has(location)) byLocation.set(location, countryCodesOf(location)[0]);
  return (
    (location && byLocation.get(location)) ?? countryOfZone(timeZoneOf(shop)) ?? UNKNOWN_COUNTRY
  );
}

let byZone: Map<string | undefined, string> | undefined;

function countryOfZone(zone: TimeZone | undefined): string | undefined {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  byZone ??= new Map(
    letters
      .flatMap((first) => letters.map((second) => new Intl.Locale(`und-${first}${second}`)))
      .flatMap((locale: Intl.Locale & { getTimeZones?(): string[]; timeZones?: string[] }) =>
        // Node 20 has only the property.
        (locale.getTimeZones?.() ?? locale.timeZones ?? []).map(
          (id) => [id, locale.region as string] as const,
        ),
      ),
  );
  return byZone.get(zone?.id);
}
