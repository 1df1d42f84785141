/** Reduces a geometry, in GeoJSON or in WKT, to its centre. An empty one has none. */
import { BadValue } from '../errors.ts';
import { isObject, type JsonObject } from '../read/json-record.ts';
import { centreOfPolygons, centreOfPositions, type Position } from './centre.ts';

export const WKT =
  /^(?:SRID=\d+;\s*)?((?:MULTI)?(?:POINT|LINESTRING|POLYGON))\s*(?:(?:ZM?|M)\s*)?(\(.*|EMPTY)$/is;

export function centreOfGeometry(geometry: JsonObject): Position | undefined {
  const { coordinates, geometries } = geometry;
  switch (String(geometry.type).trim().toLowerCase()) {
    case 'point':
      return listOf(coordinates).length === 0 ? undefined : position(coordinates);
    case 'multipoint':
    case 'linestring':
      return centreOfPositions(positions(coordinates));
    case 'multilinestring':
      return centreOfPositions(listOf(coordinates).flatMap(positions));
    case 'polygon':
      return centreOfPolygons([listOf(coordinates).map(positions)]);
    case 'multipolygon':
      return centreOfPolygons(listOf(coordinates).map((rings) => listOf(rings).map(positions)));
    case 'geometrycollection': {
      const parts = listOf(geometries).filter(isObject);
      if (parts.some((part) => 'geometries' in part)) throw new BadValue('is a nested collection');
      const centres = parts.map(centreOfGeometry).filter((centre) => centre !== undefined);
      return centreOfPositions(centres);
    }
    default:
      throw new BadValue('is not a type of geometry that GeoJSON has');
  }
}

/** WKT nests its coordinates as GeoJSON does, so it is converted to that. */
export function wktToGeometry(text: string): JsonObject {
  const [, name = '', body = ''] = WKT.exec(text) ?? [];
  const type = name.toLowerCase();
  if (/^empty$/i.test(body)) return { type, coordinates: [] };
  const json = body
    .replace(/[^(),]+/g, (numbers) =>
      numbers.trim() ? JSON.stringify(numbers.trim().split(/\s+/)) : '',
    )
    .replaceAll('(', '[')
    .replaceAll(')', ']');
  let list: unknown[];
  try {
    list = JSON.parse(json);
  } catch {
    throw new BadValue('is not valid WKT');
  }
  if (type === 'point' && list.length !== 1) throw new BadValue('is not valid WKT');
  if (type === 'point') return { type, coordinates: list[0] };
  // The points of a MULTIPOINT may each have brackets of their own.
  const coordinates = type === 'multipoint' ? list.map((point) => listOf(point).flat()) : list;
  return { type, coordinates };
}

function listOf(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw new BadValue('has malformed coordinates');
  return value;
}

function positions(value: unknown): Position[] {
  return listOf(value).map(position);
}

function position(value: unknown): Position {
  const [x, y] = listOf(value);
  const [longitude, latitude] = [coordinate(x), coordinate(y)];
  if (Math.abs(longitude) > 180 || Math.abs(latitude) > 180) {
    throw new BadValue('is not in degrees; convert the file to WGS 84 (EPSG:4326)');
  }
  return [longitude, latitude];
}

function coordinate(value: unknown): number {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  if (typeof number === 'number' && Number.isFinite(number)) return number;
  throw new BadValue('has a coordinate that is not a number');
}
