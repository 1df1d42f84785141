/** The workloads' writes as plain SQL, for the peers and for a writer that bypasses the API. */
import type { Pool, ResultSetHeader } from 'mysql2/promise';
import type { Point } from '../../src/catalog/values/geography.ts';

export interface ShopWrite {
  /** Without one, it adds a shop. */
  readonly id?: string;
  readonly input: {
    readonly name?: string;
    readonly typeId?: string;
    readonly openHours?: string;
    readonly location?: Point;
    readonly sold?: number;
    readonly score?: number;
  };
}

/** One statement, in autocommit. Resolves to the shop's id. */
export async function writeShop(pool: Pool, { id, input }: ShopWrite): Promise<number> {
  const { typeId, openHours, location, ...rest } = input;
  const values = {
    ...rest,
    ...location,
    ...(typeId && { type_id: typeId }),
    ...(openHours && { open_hours: openHours }),
  };
  const [{ insertId }] = await pool.query<ResultSetHeader>(
    id ? 'UPDATE shops SET ?, version = version + 1 WHERE id = ?' : 'INSERT INTO shops SET ?',
    id ? [values, id] : [values],
  );
  return Number(id ?? insertId);
}
