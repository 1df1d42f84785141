/** The words that the commands' options take. It imports nothing, so that `--help` stays quick. */

export const fields = [
  'externalId',
  'name',
  'type',
  'images',
  'area',
  'address',
  'street',
  'houseNumber',
  'latitude',
  'longitude',
  'location',
  'avgPrice',
  'sold',
  'commentCount',
  'score',
  'openHours',
  'featured',
] as const;
export type Field = (typeof fields)[number];

export const formats = ['csv', 'tsv', 'geojson', 'jsonl'] as const;
export type Format = (typeof formats)[number];

export const decimalMarks = ['point', 'comma'] as const;
export type DecimalMark = (typeof decimalMarks)[number];

export const pointOrders = ['lat,lon', 'lon,lat'] as const;
export type PointOrder = (typeof pointOrders)[number];
