/**
 * Groups the shops in a viewport by the cells of a grid.
 *
 * The grids are fixed to the globe, each with cells half as wide as those of the one before. Only
 * the viewport's size picks the grid, so panning moves no cell.
 */
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { type Db, shops } from '../../db/index.ts';
import type { Box, Point } from '../values/geography.ts';
import { type Criteria, matching, prepareFilters } from './filters.ts';
import { fromShops } from './statements.ts';

/** A viewport that is 15 cells across touches 16, so there are at most 256 clusters. */
const MAX_CELLS_ACROSS = 15;
/** Cells of about 15 cm. */
const FINEST_GRID = 28;
/** Coordinates are added up as whole numbers, whose sum does not depend on their order. */
const UNITS_PER_DEGREE = 1e6;

export type InViewport = Criteria & { readonly within: Box };

export interface Cluster {
  readonly center: Point;
  readonly count: number;
  /** The lowest id in it. */
  readonly shopId: number;
}

function cellDegrees({ south, north, west, east }: Box): number {
  const span = Math.max(north - south, west <= east ? east - west : 360 + east - west);
  return 360 / 2 ** Math.min(FINEST_GRID, Math.floor(Math.log2((360 * MAX_CELLS_ACROSS) / span)));
}

export async function selectClusters(db: Db, criteria: InViewport): Promise<Cluster[]> {
  await prepareFilters(db, [criteria]);
  const size = cellDegrees(criteria.within);
  // With an exponent, MySQL reads it as a double and not as a decimal.
  const cell = (degrees: SQLWrapper): SQL =>
    sql`floor(${degrees} / ${sql.raw(size.toExponential())})`;
  const [rows] = await db.execute(sql`
    select ${cell(shops.latitude)} as y,
      least(${cell(shops.longitude)}, ${180 / size - 1}) as x,
      count(*) as count, min(${shops.id}) as shopId,
      ${meanOf(shops.latitude)} as latitude, ${meanOf(shops.longitude)} as longitude
    ${fromShops(criteria)} where ${matching(criteria)} group by y, x order by y, x`);
  return (rows as unknown as (Point & Omit<Cluster, 'center'>)[]).map(
    ({ latitude, longitude, count, shopId }) => ({
      center: { latitude, longitude },
      count,
      shopId,
    }),
  );
}

/** Rounding must not move it outside of the shops: a lone one's cluster is exactly where it is. */
function meanOf(degrees: SQLWrapper): SQL {
  const mean = sql`round(avg(round(${degrees} * ${UNITS_PER_DEGREE}))) / ${UNITS_PER_DEGREE}`;
  return sql`least(greatest(${mean}, min(${degrees})), max(${degrees}))`;
}
