/** Puts a street and a house number together, in the order of their country. */
import { countryCodesOf } from '../../catalog/index.ts';

/** Where people write `14 Elm Street`. A country's territories follow it. */
const NUMBER_FIRST = new Set(
  `AE AU BB BD BS BW CA CI CM DZ EG FJ FR GB GH HK IE IN JM KE KH LA LK LU MA MC MM MT MU MY NA NG NZ
  PH PK SA SG SN TH TN TT TZ UG US VN ZA ZM ZW`.split(/\s+/),
);

/** The languages in which a file may name those countries. */
const LANGUAGES = ['en', 'de', 'es', 'fr', 'it', 'nl', 'pt', 'ja', 'zh'];

let codeByName: Map<string, string> | undefined;

export interface Whereabouts {
  /** A code such as `GB`, or a name. */
  readonly country?: string | null;
  readonly latitude?: number | null;
  readonly longitude?: number | null;
}

/** In an unknown country the street comes first. */
export function addressOf(street: string, number: string, where: Whereabouts): string {
  const isNumberFirst = countriesOf(where).some((code) => NUMBER_FIRST.has(code));
  return isNumberFirst ? `${number} ${street}` : `${street} ${number}`;
}

/** The usual names, such as `United States`, where the borders have only the official one. */
function codeNamed(country: string): string | undefined {
  codeByName ??= new Map(
    LANGUAGES.flatMap((language) => {
      const names = new Intl.DisplayNames(language, { type: 'region' });
      return [...NUMBER_FIRST].map((code) => [`${names.of(code)}`.toLowerCase(), code] as const);
    }),
  );
  return codeByName.get(country.toLowerCase());
}

function countriesOf({ country, latitude, longitude }: Whereabouts): string[] {
  // A number is more often the file's own code than the UN's.
  const named =
    country && /^\D{2,60}$/.test(country) ? countryCodesOf(codeNamed(country) ?? country) : [];
  if (named.length > 0 || latitude == null || longitude == null) return named;
  return countryCodesOf({ latitude, longitude });
}
