import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { exportFormatOf, importFormatOf } from '../../src/transfer/formats.ts';
import { read } from './reading.ts';

it.each([
  ['map.KML', /^map.KML is KML, which import does not read. Convert it to GeoJSON/],
  ['shops.shp', /is a shapefile/],
  ['shops.xls', /Save it as .xlsx/],
  ['shops.csv.gz', /Unpack it/],
])('says that %s is not read, and does not suggest --format', (path, message) => {
  expect(() => importFormatOf(path)).toThrow(message);
  expect(() => importFormatOf(path)).not.toThrow('--format');
  expect(() => exportFormatOf(path)).toThrow('which export does not write');
});

it.each([
  ['KML', '\ufeff<?xml version="1.0"?>\n<kml xmlns="http://www.opengis.net/kml/2.2">'],
  ["OpenStreetMap's XML", '<?xml version="1.0"?>\n<osm version="0.6">'],
  ['a web page', '\n<!DOCTYPE html>\n<title>Sign in</title>'],
  ['an old or encrypted Excel workbook', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['a compressed archive', gzipSync('name\nAda')],
])('knows %s under any name', async (name, content) => {
  for (const format of ['csv', 'geojson', 'xlsx'] as const) {
    await expect(read(content, { format })).rejects.toThrow(`The file is ${name}`);
  }
});
