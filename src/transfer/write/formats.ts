/** How shops are written in each format. */
import { stringify } from 'csv-stringify/sync';
import { WRITABLE_COLUMNS } from '../../catalog/index.ts';
import type { Format } from '../choices.ts';
import { guard, NEEDS_QUOTES } from '../formula-guard.ts';
import type { ShopValues } from '../records.ts';

export type ExportedShop = Required<Omit<ShopValues, 'region' | 'onlyIfStored'>>;

export interface Writer {
  readonly opening: string;
  page(shops: readonly ExportedShop[], isFirst: boolean): string;
  readonly closing: string;
}

/** The first release's columns. Programs may read them by position, so this list never changes. */
const FIRST_COLUMNS = [
  'id',
  'externalId',
  'name',
  'type',
  'images',
  'area',
  'address',
  'latitude',
  'longitude',
  'avgPrice',
  'sold',
  'commentCount',
  'score',
  'openHours',
  'featured',
  'typeId',
  'version',
  'createdAt',
  'updatedAt',
] as const satisfies (keyof ExportedShop)[];

/** In every format, fields that were added since come last. */
export const COLUMNS = [...new Set([...FIRST_COLUMNS, ...WRITABLE_COLUMNS])];

function table(delimiter: string): Writer {
  const options = { delimiter, quoted_match: NEEDS_QUOTES };
  return {
    opening: stringify([COLUMNS], options),
    page: (shops) =>
      stringify(
        shops.map((shop) => COLUMNS.map((name) => cell(shop[name]))),
        options,
      ),
    closing: '',
  };
}

function cell(value: ExportedShop[keyof ExportedShop]): string {
  if (value === null) return '';
  if (typeof value === 'string') return guard(value);
  if (value instanceof Date) return value.toISOString();
  if (typeof value === 'object') return Object.keys(value).length > 0 ? JSON.stringify(value) : '';
  return String(value);
}

function feature({ latitude, longitude, ...properties }: ExportedShop): string {
  const geometry = latitude === null ? null : { type: 'Point', coordinates: [longitude, latitude] };
  return JSON.stringify({ type: 'Feature', id: properties.id, geometry, properties });
}

export const writers: Record<Format, Writer> = {
  csv: table(','),
  tsv: table('\t'),
  jsonl: {
    opening: '',
    page: (shops) => shops.map((shop) => `${JSON.stringify(shop)}\n`).join(''),
    closing: '',
  },
  geojson: {
    opening: '{"type":"FeatureCollection","features":[',
    page: (shops, isFirst) => `${isFirst ? '' : ','}\n${shops.map(feature).join(',\n')}`,
    closing: '\n]}\n',
  },
};
