/**
 * After each random write, every one of many random queries must give on another instance what the
 * plain pool gives. For a longer search: POOL_SEED=7 POOL_SCHEMAS=50 npx vitest run test/pool/differential
 */
import { describe, expect, it } from 'vitest';
import { Random } from '../../chaos/random.ts';
import { RandomSql, type Sql } from './random-sql.ts';
import { DATABASES, startService } from './services.ts';

const FIRST_SEED = Number(process.env.POOL_SEED ?? 1);
const SEEDS = Array.from(
  { length: Number(process.env.POOL_SCHEMAS ?? 2) },
  (_, i) => FIRST_SEED + i,
);
const [QUERIES, WRITES] = [150, 40];

describe.each(DATABASES)('on $name', (database) => {
  it.each(SEEDS)('gives what the plain pool does, with seed %i', async (seed) => {
    const { isMysql } = database;
    const random = new Random(seed, 'pool');
    const sql = new RandomSql(random, isMysql);
    const schema = sql.schema();
    // A zone far from UTC, in which a time without a zone means something else.
    const zone = isMysql ? {} : { options: '-c TimeZone=Asia/Tokyo' };
    const { plain, pool: writer, start } = await startService(database, schema, zone);
    const reader = await start();
    const queries = Array.from({ length: QUERIES }, () => sql.query());
    const history = [schema];

    async function answer(pool, { text, values }: Sql, index: number) {
      // A prepared statement has another protocol.
      const method = isMysql && index % 4 === 0 ? 'execute' : 'query';
      const result = await pool[method](text, values).catch((error) => error);
      if (result instanceof Error) return result.message;
      const rows = (isMysql ? result[0] : result.rows).map((row) => JSON.stringify(row));
      return (/ORDER BY[^)]*$/.test(text) ? rows : rows.sort()).join('\n');
    }

    async function write() {
      const connection = await database.checkOut(writer);
      const [end, count] = random.pick([
        ['', 1],
        ['', 1],
        ['COMMIT', 3],
        ['ROLLBACK', 1],
      ] as const);
      const writes = Array.from({ length: count }, () => sql.write());
      for (const { text, values } of end ? [{ text: 'BEGIN' }, ...writes, { text: end }] : writes) {
        history.push(`${text} ${JSON.stringify(values ?? [])}`);
        // Some break a key.
        await connection.query(text, values).catch(() => history.push('-- failed'));
      }
      connection.release();
    }

    for (let step = 0; step <= WRITES; step++) {
      if (step > 0) await write();
      // The writer's entries reach the reader through Redis.
      await Promise.all(queries.slice(0, 20).map((query, i) => answer(writer, query, i)));
      await Promise.all(
        queries.map(async (query, i) => {
          const [given, expected] = await Promise.all([
            answer(reader, query, i),
            answer(plain, query, i),
          ]);
          if (given === expected) return;
          expect(given, `${history.join(';\n')}\n\n${JSON.stringify(query)}`).toBe(expected);
        }),
      );
    }

    const total = (kind: string) => reader.stats(1e6).reduce((sum, shape) => sum + shape[kind], 0);
    expect(total('hits')).toBeGreaterThan(0.7 * QUERIES * WRITES);
    expect(total('misses')).toBeGreaterThan(QUERIES);
    expect(reader.stats(1e6).filter(({ bypasses }) => bypasses > WRITES / 2)).toEqual([]);
  });
});
