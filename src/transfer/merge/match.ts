/** Pairs staged records with the shops that they describe, one to one, in `import_matches`. */
import type { Connection } from 'mysql2/promise';
import { execute, selectNumber } from './sql.ts';
import { nameAndPlace } from './stage.ts';

/** Some servers refuse to create even a temporary table inside a transaction. */
export async function createMatchTables(connection: Connection): Promise<void> {
  await connection.query(`
    CREATE TEMPORARY TABLE import_matches (
      seq INT UNSIGNED PRIMARY KEY, shop_id BIGINT UNSIGNED NOT NULL UNIQUE
    ) ENGINE = InnoDB;
    CREATE TEMPORARY TABLE import_candidates (
      fingerprint BINARY(16), place INT UNSIGNED, shop_id BIGINT UNSIGNED NOT NULL,
      PRIMARY KEY (fingerprint, place)
    ) ENGINE = InnoDB;
    CREATE TEMPORARY TABLE import_other_places (
      fingerprint BINARY(16) PRIMARY KEY, seq INT UNSIGNED NOT NULL
    ) ENGINE = InnoDB`);
}

/**
 * Locks nothing. The tables start empty: a rollback empties them for the next attempt. Where a step
 * says IGNORE, the unique keys leave out the records and shops that an earlier step has paired.
 */
export async function matchShops(connection: Connection): Promise<void> {
  await matchByExternalId(connection);
  const withoutId = 'SELECT 1 FROM import_shops WHERE external_id IS NULL LIMIT 1';
  if (!(await selectNumber(connection, withoutId))) return;
  await matchByNameAndPlace(connection);
  await matchByOtherAddress(connection);
}

async function matchByExternalId(connection: Connection): Promise<void> {
  await execute(
    connection,
    `INSERT INTO import_matches
    SELECT r.seq, s.id FROM import_shops r STRAIGHT_JOIN shops s ON s.external_id = r.external_id`,
  );
  // `7.0` is surely `7`. But `7` may be `node/7`, `way/7` or neither, so the name or place must agree.
  await execute(
    connection,
    `INSERT IGNORE INTO import_matches
    SELECT r.seq, s.id FROM import_shops r STRAIGHT_JOIN shops s ON s.external_id = r.other_id
    WHERE INSTR(r.other_id, r.external_id) = 1 OR s.name = r.name
      OR s.latitude = r.latitude AND s.longitude = r.longitude`,
  );
}

async function matchByNameAndPlace(connection: Connection): Promise<void> {
  // One pass over the catalog. Where several shops are alike, the nth record takes the nth shop, and
  // those without an external id come first, as they are the ones that such records made.
  await execute(
    connection,
    `INSERT INTO import_candidates
    SELECT digest, ROW_NUMBER() OVER (PARTITION BY digest ORDER BY has_external_id, id), id
    FROM (SELECT id, external_id IS NOT NULL AS has_external_id, ${nameAndPlace()} AS digest FROM shops) s
    WHERE EXISTS (SELECT 1 FROM import_shops r WHERE r.fingerprint = s.digest)
      AND NOT EXISTS (SELECT 1 FROM import_matches m WHERE m.shop_id = s.id)`,
  );
  await execute(
    connection,
    `INSERT INTO import_matches
    SELECT r.seq, l.shop_id
    FROM (
      SELECT seq, fingerprint, ROW_NUMBER() OVER (PARTITION BY fingerprint ORDER BY export_id) AS place
      FROM import_shops
    ) r STRAIGHT_JOIN import_candidates l ON l.fingerprint = r.fingerprint AND l.place = r.place`,
  );
}

async function matchByOtherAddress(connection: Connection): Promise<void> {
  const unmatched = await execute(
    connection,
    `INSERT IGNORE INTO import_other_places
    SELECT ${nameAndPlace('other_address')}, seq FROM import_shops r
    WHERE external_id IS NULL AND other_address IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM import_matches m WHERE m.seq = r.seq)`,
  );
  if (unmatched === 0) return;
  await execute(
    connection,
    `INSERT IGNORE INTO import_matches
    SELECT o.seq, s.id FROM shops s STRAIGHT_JOIN import_other_places o ON o.fingerprint = ${nameAndPlace()}
    ORDER BY s.external_id IS NOT NULL, s.id`,
  );
}
