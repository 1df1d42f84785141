/**
 * What is particular to the files of one publisher, as data: how to tell them, which of their
 * columns mislead, and which hold a field under a name that would mean nothing elsewhere.
 */
import type { Field } from '../choices.ts';
import type { Column } from '../read/source.ts';
import type { Recipe } from './composed.ts';
import { OSM_TYPE_TAGS } from './headers.ts';

export interface Dialect {
  /** A file is in the dialect if it shows all of these. It may be in several. */
  readonly signs: readonly Sign[];
  /** Columns that do not mean what their names suggest. */
  readonly misleading?: readonly string[];
  /** More columns for a field, best first. They count as loose headers. */
  readonly columns?: Partial<Record<Field, readonly (string | Recipe)[]>>;
  /** If given, records without a name are left out and not refused, and the report says this. */
  readonly withoutName?: string;
  /** What the report says of records without a location. */
  readonly withoutLocation?: string;
}

interface Sign {
  readonly column: RegExp;
  /** What all of its first values look like. */
  readonly values?: RegExp;
}

const OSM_ELEMENT = /^(node|way|relation|area|count)$/;
const STARS = ['stars', 'tags.stars', 'hotel stars', 'star rating', '星级'];
/** As in `area=yes` and `location=indoor`. */
const OSM_MISLEADING = ['area', 'location', ...STARS, 'image', 'type'];
const NAMELESS_ELEMENT = 'an element without a name, such as the corner of a building: left out';
/** As in `Monday`, `hours.Monday` and `mon_hours`. */
const DAY_COLUMN =
  /^(?:[a-z_ ]*hours[ ._:-]*)?((?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|week(?:day|end)s?)(?:[ ._-]*hours)?$/i;

const inside = (column: string, ...keys: string[]): Recipe => ({ inside: column, keys });

const DIALECTS = {
  openStreetMap: {
    signs: [
      { column: /^(@id$|osm_id$|addr:)/ },
      { column: new RegExp(`^(${OSM_TYPE_TAGS.join('|')})$`) },
    ],
    misleading: OSM_MISLEADING,
  },
  // A hotel's stars are its class. So is every `stars` among OpenStreetMap's tags.
  starsAmongTags: {
    signs: [{ column: /^(tags\.)?(amenity|tourism|leisure)$/ }],
    misleading: STARS,
  },
  hotelsByHeader: { signs: [{ column: /^h[oô]tel([ _-]?(name|id))?$/i }], misleading: STARS },
  hotelsByType: {
    signs: [
      {
        column: /^(type|category|kind|类型)$/i,
        values: /^((h[oô]tel|hostel|motel|guest.?house)s?|酒店)$/i,
      },
    ],
    misleading: STARS,
  },
  // Nodes and ways are numbered apart, so an id is written as in Overpass's GeoJSON: `node/7`.
  overpassJson: {
    signs: [
      { column: /^type$/, values: OSM_ELEMENT },
      { column: /^id$/, values: /^\d+$/ },
    ],
    misleading: ['id', 'type', 'geometry', ...OSM_MISLEADING.map((tag) => `tags.${tag}`)],
    columns: { externalId: [{ join: ['type', 'id'], separator: '/' }], location: ['bounds'] },
    withoutName: NAMELESS_ELEMENT,
    withoutLocation: 'no location; Overpass gives one to ways and relations with "out center"',
  },
  overpassCsv: {
    signs: [
      { column: /^@type$/, values: OSM_ELEMENT },
      { column: /^@id$/, values: /^\d+$/ },
    ],
    misleading: ['@id', '@type'],
    columns: { externalId: [{ join: ['@type', '@id'], separator: '/' }] },
    withoutName: NAMELESS_ELEMENT,
  },

  googlePlaces: {
    signs: [{ column: /^(place_id|display_?name\.text)$/i }],
    columns: {
      name: ['displayName.text'],
      area: [
        'addressComponents.neighborhood',
        'addressComponents.sublocality',
        'addressComponents.locality',
      ],
      address: ['shortFormattedAddress', 'vicinity'],
      city: [
        'addressComponents.locality',
        'addressComponents.postal_town',
        'postalAddress.locality',
      ],
      // A table that was flattened from the JSON has these.
      openHours: [
        'regularOpeningHours.weekdayDescriptions',
        'currentOpeningHours.weekdayDescriptions',
        'opening_hours.weekday_text',
      ],
    },
  },
  // pandas and ogr2ogr write nested objects into cells.
  googleInCells: {
    signs: [{ column: /^display_?name$/i, values: /^\{.*["']text["']/s }],
    misleading: ['name', 'location'],
    columns: {
      name: [inside('displayName', 'text')],
      latitude: [inside('location', 'latitude')],
      longitude: [inside('location', 'longitude')],
    },
  },
  googleLegacyInCells: {
    signs: [{ column: /^geometry$/, values: /^\{.*["']location["']/s }],
    misleading: ['geometry'],
    columns: {
      latitude: [inside('geometry', 'location', 'lat')],
      longitude: [inside('geometry', 'location', 'lng')],
    },
  },
  googleResourceNames: {
    signs: [{ column: /^name$/, values: /^places\/[\w-]+$/ }],
    misleading: ['name'],
    columns: { name: ['displayName'] },
  },

  overture: {
    signs: [{ column: /^names\.primary$/ }],
    misleading: ['type'],
    columns: {
      name: ['names.primary'],
      type: [
        'categories.primary',
        'taxonomy.primary',
        'basic_category',
        'categories.alternate',
        'taxonomy.alternates',
      ],
      area: ['addresses.locality'],
      address: ['addresses.freeform'],
      city: ['addresses.locality'],
    },
  },
  overtureInCells: {
    signs: [{ column: /^names$/, values: /^\{.*["']primary["']/s }],
    misleading: ['type', 'categories', 'addresses'],
    columns: {
      name: [inside('names', 'primary')],
      type: [inside('categories', 'primary'), inside('taxonomy', 'primary'), 'basic_category'],
      area: [inside('addresses', 'locality')],
      address: [inside('addresses', 'freeform')],
      city: [inside('addresses', 'locality')],
    },
  },

  // It had `type: "business"`.
  yelpDataset: {
    signs: [{ column: /^business_id$/ }, { column: /^categories$/ }],
    misleading: ['type'],
  },

  // A shop's page in a directory is not its website.
  directoryLinks: {
    signs: [
      {
        column: /^(url|link)$/i,
        values:
          /^https?:\/\/((www|maps|m)\.)?(google|yelp|tripadvisor|zomato|dianping|foursquare)\./,
      },
    ],
    misleading: ['url', 'link'],
  },

  hoursByDay: {
    // Other things are counted by day too, such as sales.
    signs: [{ column: DAY_COLUMN, values: /\d.*([-–—~～]|to).*\d|closed|off|24 ?h/i }],
    columns: { openHours: [{ gather: DAY_COLUMN }] },
  },
  hoursInTwoColumns: {
    signs: [],
    columns: {
      openHours: [
        { join: ['open time', 'close time'], separator: '-' },
        { join: ['opening time', 'closing time'], separator: '-' },
        { join: ['opens', 'closes'], separator: '-' },
      ],
    },
  },
} as const satisfies Record<string, Dialect>;

/** The dialects whose signs these columns show. */
export function dialectsOf(
  columns: readonly Column[],
  allMatch: (column: Column, values: RegExp) => boolean,
): Dialect[] {
  const shows = ({ column: name, values }: Sign): boolean =>
    columns.some((column) => name.test(column.name) && (!values || allMatch(column, values)));
  return Object.values<Dialect>(DIALECTS).filter(({ signs }) => signs.every(shows));
}
