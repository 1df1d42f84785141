/** Tells a file's format, and what to do about one that is not read. */
import { extname } from 'node:path';
import { type Format, formats, type ImportFormat, importFormats } from './choices.ts';
import { TransferError } from './errors.ts';

const BY_EXTENSION: Record<string, ImportFormat> = {
  '.csv': 'csv',
  '.txt': 'csv',
  '.tsv': 'tsv',
  '.tab': 'tsv',
  '.geojson': 'geojson',
  '.json': 'geojson',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.geojsonl': 'jsonl',
  '.xlsx': 'xlsx',
  '.xlsm': 'xlsx',
};

interface OtherFormat {
  readonly name: string;
  readonly extensions: string;
  /** How its first bytes look, read as Latin-1. */
  readonly start?: RegExp;
  readonly advice: string;
}

const CONVERT = 'Convert it to GeoJSON, as with: ogr2ogr -t_srs EPSG:4326 shops.geojson FILE';
const SAVE_AS = 'Save it as .xlsx or CSV.';

/** Where two fit the same bytes, the earlier is meant. */
const OTHER_FORMATS: readonly OtherFormat[] = [
  { name: 'KML', extensions: 'kml kmz', start: /^\W*<(\?xml.*<)?kml\b/s, advice: CONVERT },
  { name: 'GPX', extensions: 'gpx', start: /^\W*<(\?xml.*<)?gpx\b/s, advice: CONVERT },
  {
    name: "OpenStreetMap's XML or PBF",
    extensions: 'osm pbf',
    start: /^\W*<(\?xml.*<)?osm\b/s,
    advice: 'Ask Overpass for [out:json], or convert it to GeoJSON with osmium export.',
  },
  {
    name: 'a web page',
    extensions: 'html htm',
    start: /^\W*<(!doctype html|html)\b/i,
    advice: 'If it is a download, fetch the raw file instead.',
  },
  { name: 'XML', extensions: 'xml', start: /^\W*<\?xml\b/, advice: 'Convert it to CSV or JSON.' },
  { name: 'a shapefile', extensions: 'shp dbf shx', advice: CONVERT },
  { name: 'a GeoPackage', extensions: 'gpkg', advice: CONVERT },
  { name: 'FlatGeobuf', extensions: 'fgb', advice: CONVERT },
  {
    name: 'Parquet',
    extensions: 'parquet geoparquet',
    start: /^PAR1[^ -~]/,
    advice: 'Convert it to GeoJSON or CSV.',
  },
  {
    name: 'an old or encrypted Excel workbook',
    extensions: 'xls',
    start: /^\xd0\xcf.\xe0\xa1\xb1/,
    advice: 'Save it as .xlsx without a password, or as CSV.',
  },
  { name: 'a binary Excel workbook', extensions: 'xlsb', advice: SAVE_AS },
  { name: 'an OpenDocument spreadsheet', extensions: 'ods', advice: SAVE_AS },
  { name: 'a Numbers spreadsheet', extensions: 'numbers', advice: SAVE_AS },
  { name: 'PDF', extensions: 'pdf', start: /^%PDF-/, advice: 'Copy its table into a spreadsheet.' },
  {
    name: 'a compressed archive',
    extensions: 'zip gz tgz bz2 xz zst 7z rar tar',
    start: /^\p{Cc}\x8b\p{Cc}/u,
    advice: 'Unpack it first.',
  },
];

const ZIP_START = 'PK\x03\x04';

/** The format that a file's name implies. Standard input, `-`, is CSV. */
export function importFormatOf(path: string): ImportFormat {
  const format = formatOf(path);
  if (format) return format;
  const other = otherFormatOf(path);
  throw other ? notRead(path, other) : unknownName(path, importFormats);
}

export function exportFormatOf(path: string): Format {
  const named = formatOf(path);
  const format = formats.find((each) => each === named);
  if (format) return format;
  const other = named ? 'a workbook' : otherFormatOf(path)?.name;
  if (!other) throw unknownName(path, formats);
  throw new TransferError(
    `${path} is ${other}, which export does not write. End the name with one of: .${formats.join(', .')}.`,
  );
}

/** Refuses a file that is not what its name or `--format` says, before its bytes are blamed. */
export function checkFirstBytes(bytes: Uint8Array, format: ImportFormat): void {
  const start = Buffer.from(bytes.subarray(0, 1024)).toString('latin1');
  const other = OTHER_FORMATS.find((each) => each.start?.test(start));
  if (other) throw notRead('The file', other);
  if (start.startsWith(ZIP_START) === (format === 'xlsx')) return;
  throw new TransferError(
    format === 'xlsx'
      ? 'The file is not an Excel workbook. If it is text, add --format csv.'
      : 'The file is a ZIP archive. Unpack it, or if it is an Excel workbook, add --format xlsx.',
  );
}

function formatOf(path: string): ImportFormat | undefined {
  return path === '-' ? 'csv' : BY_EXTENSION[extname(path).toLowerCase()];
}

function otherFormatOf(path: string): OtherFormat | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return OTHER_FORMATS.find(({ extensions }) => extensions.split(' ').includes(extension));
}

function notRead(subject: string, { name, advice }: OtherFormat): TransferError {
  return new TransferError(`${subject} is ${name}, which import does not read. ${advice}`);
}

function unknownName(path: string, choices: readonly string[]): TransferError {
  return new TransferError(
    `The name ${path} does not tell its format. If it is one of ${choices.join(', ')}, say which with --format.`,
  );
}
