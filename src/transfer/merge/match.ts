/** Pairs staged records with the shops that they describe, one to one, in `import_matches`. */
import type { Connection } from 'mysql2/promise';
import { type Placed, pairByPlace, placeColumns } from './places.ts';
import { execute, select, selectNumber } from './sql.ts';
import { NAME_AND_LOCATION } from './stage.ts';

const PAGE_SIZE = 2_000;

/** Some servers refuse to create even a temporary table inside a transaction. */
export async function createMatchTables(connection: Connection): Promise<void> {
  await connection.query(`
    CREATE TEMPORARY TABLE import_matches (
      seq INT UNSIGNED PRIMARY KEY, shop_id BIGINT UNSIGNED NOT NULL UNIQUE
    ) ENGINE = InnoDB;
    CREATE TEMPORARY TABLE import_candidates (
      fingerprint BINARY(16), shop_id BIGINT UNSIGNED, PRIMARY KEY (fingerprint, shop_id)
    ) ENGINE = InnoDB`);
}

/** Locks nothing. The tables start empty: a rollback empties them for the next attempt. */
export async function matchShops(connection: Connection): Promise<void> {
  await matchByExternalId(connection);
  const withoutId = 'SELECT 1 FROM import_shops WHERE external_id IS NULL LIMIT 1';
  if (await selectNumber(connection, withoutId)) await matchByNameAndPlace(connection);
}

async function matchByExternalId(connection: Connection): Promise<void> {
  await execute(
    connection,
    `INSERT INTO import_matches
    SELECT r.seq, s.id FROM import_shops r STRAIGHT_JOIN shops s ON s.external_id = r.external_id`,
  );
  // Another file may have given `node/7` or `7.0` as plain `7`. That may also be `way/7`, so the
  // name or the location must agree. IGNORE leaves out whatever is paired already.
  const plainId = `TRIM(TRAILING '.0' FROM
    REPLACE(REPLACE(REPLACE(r.external_id, 'node/', ''), 'way/', ''), 'relation/', ''))`;
  await execute(
    connection,
    `INSERT IGNORE INTO import_matches
    SELECT r.seq, s.id FROM import_shops r STRAIGHT_JOIN shops s ON s.external_id = ${plainId}
    WHERE r.external_id <> ${plainId}
      AND (s.name = r.name OR s.latitude = r.latitude AND s.longitude = r.longitude)`,
  );
}

/** One pass over the catalog finds the shops that have a record's name and location. */
async function matchByNameAndPlace(connection: Connection): Promise<void> {
  await execute(
    connection,
    `INSERT INTO import_candidates
    SELECT digest, id FROM (SELECT id, ${NAME_AND_LOCATION} AS digest FROM shops) s
    WHERE EXISTS (SELECT 1 FROM import_shops r WHERE r.fingerprint = s.digest)
      AND NOT EXISTS (SELECT 1 FROM import_matches m WHERE m.shop_id = s.id)`,
  );
  for (let after = ''; ; ) {
    const page = await select<{ digest: string }>(
      connection,
      `SELECT HEX(fingerprint) AS digest FROM import_candidates
      WHERE fingerprint > UNHEX(?) ORDER BY fingerprint LIMIT ${PAGE_SIZE}`,
      [after],
    );
    const digests = [...new Set(page.map(({ digest }) => digest))];
    if (digests.length === 0) return;
    const read = (id: string, from: string, order: string): Promise<Placed[]> =>
      select(
        connection,
        `SELECT ${id} AS id, HEX(fingerprint) AS digest, ${placeColumns('s')} FROM ${from}
        WHERE fingerprint IN (${digests.map((digest) => `X'${digest}'`)}) ORDER BY ${order}`,
      );
    // Shops without an external id come first, as they are the ones that such records made.
    const pairs = pairByPlace(
      await read('seq', 'import_shops s', 's.id, seq'),
      await read(
        's.id',
        'import_candidates STRAIGHT_JOIN shops s ON s.id = shop_id',
        'external_id IS NOT NULL, s.id',
      ),
    );
    if (pairs.length > 0) await execute(connection, 'INSERT INTO import_matches VALUES ?', [pairs]);
    after = digests.at(-1) as string;
  }
}
