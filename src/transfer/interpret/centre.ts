/** Finds the centre of a polygon, a line or a set of points. */

/** Longitude first, as in GeoJSON and WKT. */
export type Position = readonly [longitude: number, latitude: number];

/** The centre of mass of polygons, each an outer ring followed by its holes. */
export function centreOfPolygons(
  polygons: readonly (readonly Position[][])[],
): Position | undefined {
  const origin = polygons[0]?.[0]?.[0];
  if (!origin) return undefined;
  let [area, east, north] = [0, 0, 0];
  for (const rings of polygons) {
    for (const [index, ring] of rings.entries()) {
      const moments = ringMoments(ring.map((position) => offset(origin, position)));
      // Files wind their rings either way, so a hole is known by its place in the list.
      const sign = Math.sign(moments.area) * (index === 0 ? 1 : -1);
      area += sign * moments.area;
      east += sign * moments.east;
      north += sign * moments.north;
    }
  }
  const SQUARE_MILLIMETRE = 1e-16;
  if (area < SQUARE_MILLIMETRE) return centreOfPositions(polygons.flat(2));
  return moved(origin, east / area, north / area);
}

/** The middle of the box around points or a line. */
export function centreOfPositions(positions: readonly Position[]): Position | undefined {
  const [origin] = positions;
  if (!origin || positions.length === 1) return origin;
  const offsets = positions.map((position) => offset(origin, position));
  const middle = (axis: 0 | 1): number =>
    (offsets.reduce((least, each) => Math.min(least, each[axis]), 0) +
      offsets.reduce((most, each) => Math.max(most, each[axis]), 0)) /
    2;
  return moved(origin, middle(0), middle(1));
}

function ringMoments(ring: readonly Position[]): { area: number; east: number; north: number } {
  const moments = { area: 0, east: 0, north: 0 };
  for (const [index, [x0, y0]] of ring.entries()) {
    const [x1, y1] = ring[(index + 1) % ring.length] as Position;
    const cross = x0 * y1 - x1 * y0;
    moments.area += cross / 2;
    moments.east += ((x0 + x1) * cross) / 6;
    moments.north += ((y0 + y1) * cross) / 6;
  }
  return moments;
}

/** Offsets from a nearby origin keep their precision, and work across the 180th meridian. */
function offset(origin: Position, position: Position): Position {
  return [wrap(position[0] - origin[0]), position[1] - origin[1]];
}

/** Rounds to seven decimal places, which is about a centimetre. */
function moved(origin: Position, east: number, north: number): Position {
  return [Number(wrap(origin[0] + east).toFixed(7)), Number((origin[1] + north).toFixed(7))];
}

function wrap(longitude: number): number {
  return Math.abs(longitude) > 180 ? longitude - 360 * Math.sign(longitude) : longitude;
}
