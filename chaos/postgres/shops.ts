/** The shops on Postgres, with the same history table as history.ts gives them on MySQL. */
import pg from 'pg';
import { postgresChangeLogDdl, postgresTriggers } from '../../src/cache/index.ts';
import type { Change } from '../client.ts';
import { type Commit, FIRST_SHOPS, TYPES, WATCHED_ROWS } from '../history.ts';

const SCHEMA = `
  CREATE TABLE shops (id serial PRIMARY KEY, version int NOT NULL DEFAULT 1, phone text NOT NULL,
    type_id int NOT NULL, sold int NOT NULL);
  CREATE TABLE notes (id int);
  CREATE TABLE history (n serial PRIMARY KEY, id int, version int, mark text, type_id int, sold int);
  CREATE FUNCTION record_state() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO history (id, version, mark, type_id, sold) VALUES (coalesce(NEW.id, OLD.id),
      coalesce(NEW.version, OLD.version + 1), coalesce(NEW.phone, 'deleted ' || OLD.id),
      NEW.type_id, coalesce(NEW.sold, 0));
    RETURN NULL;
  END $$;
  CREATE TRIGGER record_state AFTER INSERT OR UPDATE OR DELETE ON shops
    FOR EACH ROW EXECUTE FUNCTION record_state();
  INSERT INTO shops (phone, type_id, sold)
    SELECT 'first ' || i + 1, 1 + i % ${TYPES}, i FROM generate_series(0, ${FIRST_SHOPS - 1}) i`;

const triggers = postgresTriggers({
  shops: {
    keys: { shop: 'id' },
    tags: [{ tag: 'lists', when: ['id', 'type_id', 'sold'] }],
    version: 'version',
  },
  notes: { keys: { note: 'id' } },
});

/** A connection that fails says so to its next query. */
export function connectTo(url: string | undefined, options?: pg.PoolConfig): pg.Pool {
  return new pg.Pool({ connectionString: url, ...options })
    .on('error', () => {})
    .on('connect', (client) => client.on('error', () => {}));
}

export async function prepareShops(pool: pg.Pool): Promise<void> {
  await pool.query([...postgresChangeLogDdl, SCHEMA].join(';'));
  await triggers.install(pool);
}

/** Makes a change in a transaction that `end` must end. Gives the shop's id, if there is one. */
export async function changeShop(
  pool: pg.Pool,
  change: Change,
  end: (client: pg.PoolClient, id: number | undefined) => Promise<unknown>,
): Promise<number | undefined> {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    const [sql, values] = toSql(change);
    const id: number | undefined = (await client.query(`${sql} RETURNING id`, values)).rows[0]?.id;
    await end(client, id);
    client.release();
    return id;
  } catch (error) {
    // Its server may no longer be the primary.
    client.release(true);
    throw error;
  }
}

function toSql({ id, input }: Change): [sql: string, values: unknown[]] {
  if (!input) return ['DELETE FROM shops WHERE id = $1', [id]];
  const values = [input.phone, input.typeId, input.sold];
  const set = 'phone = $1, type_id = coalesce($2, type_id), sold = coalesce($3, sold)';
  return id === undefined
    ? ['INSERT INTO shops (phone, type_id, sold) VALUES ($1, $2, $3)', values]
    : [`UPDATE shops SET ${set} WHERE id = $4`, [...values, id]];
}

export async function readCommits(pool: pg.Pool): Promise<Commit[]> {
  const columns = 'id, version, mark, type_id AS "typeId", sold';
  return (await pool.query(`SELECT ${columns} FROM history ORDER BY id, version`)).rows;
}

export async function readLatestMarks(pool: pg.Pool): Promise<string[]> {
  const { rows } = await pool.query(
    `SELECT mark FROM history ORDER BY n DESC LIMIT ${WATCHED_ROWS}`,
  );
  return rows.map(({ mark }) => mark);
}
