/** Puts a street and a house number together, in the order of their country. */
import { createRequire } from 'node:module';
import type * as CountryCoder from '@rapideditor/country-coder';

/** Where people write `14 Elm Street`. A country's territories follow it. */
const NUMBER_FIRST = new Set(
  `AE AU BB BD BS BW CA CI CM DZ EG FJ FR GB GH HK IE IN JM KE KH LA LK LU MA MC MM MT MU MY NA NG NZ
  PH PK SA SG SN TH TN TT TZ UG US VN ZA ZM ZW`.split(/\s+/),
);

let coder: typeof CountryCoder | undefined;

export interface Whereabouts {
  /** A code such as `GB`, or a name in English. */
  readonly country?: string | null;
  readonly latitude?: number | null;
  readonly longitude?: number | null;
}

/** The address, and the same in the other order. In an unknown country the street comes first. */
export function addressesOf(street: string, number: string, where: Whereabouts): [string, string] {
  const [before, after] = [`${number} ${street}`, `${street} ${number}`];
  return countriesOf(where).some((code) => NUMBER_FIRST.has(code))
    ? [before, after]
    : [after, before];
}

function countriesOf({ country, latitude, longitude }: Whereabouts): string[] {
  // Its borders take 20 MB, which most imports do not need.
  coder ??= createRequire(import.meta.url)('@rapideditor/country-coder') as typeof CountryCoder;
  const { featuresContaining } = coder;
  const codesOf = (place: string | [number, number]): string[] =>
    featuresContaining(place).flatMap(({ properties }) => properties.iso1A2 ?? []);
  // A number is more often the file's own code than the UN's.
  const named = country && /^\D{2,60}$/.test(country) ? codesOf(country) : [];
  if (named.length > 0 || latitude == null || longitude == null) return named;
  return codesOf([longitude, latitude]);
}
