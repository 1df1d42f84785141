/** Coordinates as people write them: alone, in pairs, or as a geometry. */

import type { PointOrder } from '../choices.ts';
import { BadValue } from '../errors.ts';
import { isObject, type JsonObject } from '../read/json-record.ts';
import type { Point } from '../records.ts';
import { Convention } from './convention.ts';
import { centreOfGeometry, WKT, wktToGeometry } from './geometry.ts';
import { fieldOf, normalizeHeader } from './headers.ts';
import { asciiNumber, readSmallNumber } from './numbers.ts';

const LETTERS = { latitude: /[NS]/i, longitude: /[EW]/i };
const DECIMAL = '\\d+(?:[.,]\\d+)?';
const DEGREES = new RegExp(
  `^([NSEW-]?) ?(${DECIMAL}) ?(?:[°o] ?(?:(${DECIMAL}) ?['′] ?(?:(${DECIMAL}) ?(?:["”]|''|′′) ?)?)?)?([NSEW]?)$`,
  'i',
);

/** Takes `-34.5766`, `-34,5766`, `34.5766° S` and `34°34'36"S`. */
export function readCoordinate(cell: string, axis: keyof Point): number {
  const text = asciiNumber(cell);
  const parts = /[°'NSEW]/i.test(text) ? DEGREES.exec(text) : null;
  if (!parts) return Number(readSmallNumber(text));

  const [, before = '', d = '0', m = '0', s = '0', after = ''] = parts;
  const [degrees, minutes, seconds] = [d, m, s].map((part) => Number(readSmallNumber(part))) as [
    number,
    number,
    number,
  ];
  const side = before + after;
  const isSound = side === '' || side === '-' || (side.length === 1 && LETTERS[axis].test(side));
  if (!isSound || minutes >= 60 || seconds > 60) throw new BadValue(`is not a ${axis}`);
  const size = degrees + minutes / 60 + seconds / 3600;
  return /[SW-]/i.test(side) ? -size : size;
}

/** Whether a cell is meant as a point, even a faulty one, rather than as an address. */
export function looksLikePoint(cell: unknown): boolean {
  if (Array.isArray(cell)) return cell.some((item) => looksLikePoint(`${item} 0`));
  if (typeof cell !== 'string') return isObject(cell);
  const text = asciiNumber(cell.trim());
  const isPair = /^[-+\d\s.,;/|()[\]°'′"NSEW]+$/.test(text) && /\d[^\d.]+\d/.test(text);
  return isPair || text.startsWith('{') || WKT.test(text);
}

/** Reads one column of points. */
export class Points {
  readonly #convention = new Convention<PointOrder>();
  readonly #stated: PointOrder | undefined;
  readonly #named: PointOrder | undefined;

  constructor(header: string, order: PointOrder | undefined) {
    this.#stated = order;
    const name = normalizeHeader(header);
    if (/lat(itude)?(lng|lon)/.test(name)) this.#named = 'lat,lon';
    if (/(lng|lon|long|longitude)lat/.test(name)) this.#named = 'lon,lat';
  }

  read(cell: unknown): Point | null {
    if (isObject(cell)) return this.#fromObject(cell);
    if (Array.isArray(cell)) return cell.length === 0 ? null : this.#fromPair(cell.map(String));
    const text = asciiNumber(String(cell));
    if (text.startsWith('{')) return this.#fromObject(parseObject(text));
    if (!WKT.test(text)) return this.#fromPair(splitPair(text));
    const point = this.#fromObject(wktToGeometry(text));
    // WKT puts the longitude first, except as MySQL writes it for SRID 4326.
    const swapped = point && this.#stated === 'lat,lon';
    return swapped ? { latitude: point.longitude, longitude: point.latitude } : point;
  }

  #fromObject(object: JsonObject): Point | null {
    if ('minlat' in object) {
      const { minlon, minlat, maxlon, maxlat } = object;
      const diagonal = [
        [minlon, minlat],
        [maxlon, maxlat],
      ];
      return this.#fromObject({ type: 'LineString', coordinates: diagonal });
    }
    if ('coordinates' in object || 'geometries' in object) {
      const centre = centreOfGeometry(object);
      return centre ? { latitude: centre[1], longitude: centre[0] } : null;
    }
    const coordinate = (axis: keyof Point): number => {
      const key = Object.keys(object).find((name) => fieldOf(name) === axis);
      if (key === undefined) throw new BadValue(`has no ${axis}`);
      return readCoordinate(String(object[key]), axis);
    };
    return { latitude: coordinate('latitude'), longitude: coordinate('longitude') };
  }

  #fromPair(parts: readonly string[]): Point {
    const [first, second] = parts;
    if (first === undefined || second === undefined || parts.length > 2) {
      throw new BadValue('is not a point: expected two coordinates, WKT or GeoJSON');
    }
    const latitudeFirst = this.#orderOf(first, second) === 'lat,lon';
    return {
      latitude: readCoordinate(latitudeFirst ? first : second, 'latitude'),
      longitude: readCoordinate(latitudeFirst ? second : first, 'longitude'),
    };
  }

  #orderOf(first: string, second: string): PointOrder {
    const side = /^[NSEW]|[NSEW]$/i.exec(first)?.[0];
    if (side) return LETTERS.latitude.test(side) ? 'lat,lon' : 'lon,lat';
    const known = this.#stated ?? this.#named;
    if (known) return known;

    const [a, b] = [readCoordinate(first, 'longitude'), readCoordinate(second, 'longitude')];
    const [smaller, larger] = [
      Math.min(Math.abs(a), Math.abs(b)),
      Math.max(Math.abs(a), Math.abs(b)),
    ];
    if (smaller > 90 || larger > 180)
      throw new BadValue('is not a point on Earth, in either order');
    if (a === b) return 'lat,lon';
    if (larger > 90) {
      const order = Math.abs(a) > 90 ? 'lon,lat' : 'lat,lon';
      this.#convention.saw(order);
      return order;
    }
    return this.#convention.resolve(
      () =>
        `could have latitude ${a} or latitude ${b}. ` +
        `Add --point-order lat,lon for ${a}, or --point-order lon,lat for ${b}`,
    );
  }
}

/** A comma may also be a decimal mark, so every other separator is tried first. */
function splitPair(text: string): string[] {
  const inner = text.replace(/^[([]|[)\]]$/g, '').trim();
  if (inner.length > 100) return [];
  const separators = [/\s*[;/|]\s*/, /\s*,\s+/, /(?<=[NSEW])[\s,]+(?=\d)/, /\s+,?/, ','];
  return (
    separators.map((separator) => inner.split(separator)).find((parts) => parts.length === 2) ?? []
  );
}

function parseObject(text: string): JsonObject {
  try {
    return JSON.parse(text);
  } catch {
    throw new BadValue('is not valid JSON');
  }
}
