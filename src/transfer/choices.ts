/** The values that the commands' options take. `--help` loads this, so it imports next to nothing. */
import { SHOP_FIELDS, type ShopField } from '../catalog/shops/fields.ts';

/** Where a file gives a shop's field in another form, or in parts. */
const FILE_FORMS = {
  typeId: ['type'],
  address: ['address', 'street', 'houseNumber', 'region', 'country'],
  location: ['latitude', 'longitude', 'location'],
} as const satisfies Partial<Record<ShopField, readonly string[]>>;
type FileForms = typeof FILE_FORMS;

/** What a file's column can be mapped to. `closed` marks a business that has closed. */
export type Field =
  Exclude<ShopField, keyof FileForms> | FileForms[keyof FileForms][number] | 'closed';

export const fields = [
  ...SHOP_FIELDS.flatMap<string>((field) => FILE_FORMS[field as keyof FileForms] ?? field),
  'closed',
] as readonly Field[];

export const formats = ['csv', 'tsv', 'geojson', 'jsonl'] as const;
export type Format = (typeof formats)[number];

export const importFormats = [...formats, 'json', 'xlsx'] as const;
export type ImportFormat = (typeof importFormats)[number];

export const decimalMarks = ['point', 'comma'] as const;
export type DecimalMark = (typeof decimalMarks)[number];

export const pointOrders = ['lat,lon', 'lon,lat'] as const;
export type PointOrder = (typeof pointOrders)[number];
