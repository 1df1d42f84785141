/** What is read from a statement's text. The differential test checks that it is never too little. */
import { describe, expect, it } from 'vitest';
import { CacheClient } from '../../src/cache/index.ts';
import { Queries } from '../../src/cache/pool/queries.ts';
import { loadParser } from '../../src/cache/pool/sql/tree.ts';

const [number, text] = [{ kind: 'number' }, { kind: 'caseless' }];
const table = (columns) => ({ columns, cascades: [], isWatched: true });
const TABLES = new Map([
  ['users', table({ id: number, name: text, karma: number })],
  ['posts', table({ id: number, user_id: number, title: text, at: { kind: 'time' } })],
]);

const parse = await loadParser();

function read(dialect, sql: string, values: unknown[] = []) {
  const client = Object.assign(CacheClient.memory(), { tables: () => TABLES });
  const queries = new Queries(client, dialect, parse, { schema: 'home' }, {});
  const query = queries.read({ sql, values });
  return { ...query.plan, refusal: query.refusal, dependencies: queries.dependenciesOf(query) };
}

const conditionsOf = (...args: Parameters<typeof read>) =>
  read(...args).dependencies.map(
    ({ table, conditions }) =>
      `${table}: ${conditions.map(({ column, ...rest }) => `${column} ${Object.entries(rest).flat().join(' ')}`).join(', ')}`,
  );

describe.each(['mysql', 'postgresql'])('in %s', (dialect) => {
  it.each([
    [
      "SELECT * FROM home.users WHERE (id IN (1, 2)) AND name = 'o''k' AND -3 < karma",
      ["users: id in 1,2, name in o'k, karma min -3"],
    ],
    [
      'SELECT * FROM users u LEFT JOIN posts p ON p.user_id = u.id AND p.id > 4 WHERE u.id = 7',
      ['users: id in 7', 'posts: user_id in 7, id min 4'],
    ],
    [
      'SELECT (SELECT count(*) FROM posts WHERE user_id = u.id) FROM users u WHERE u.id = 7',
      ['users: id in 7', 'posts: user_id in 7'],
    ],
    [
      'SELECT * FROM users LEFT JOIN posts ON user_id = users.id WHERE title IS NULL',
      ['users: ', 'posts: '],
    ],
    ['SELECT * FROM home.users WHERE (home.users.id) = 1', ['users: id in 1']],
    [
      'SELECT * FROM users u LEFT JOIN posts p ON p.id = 5 WHERE u.karma <=> p.id',
      ['users: ', 'posts: id in 5'],
    ],
    ['SELECT * FROM users WHERE karma = 1.5', ['users: karma min 1 max 2']],
    ['SELECT * FROM users WHERE karma = 1e+2 AND id IN (1, 2 + karma)', ['users: ']],
    ["SELECT * FROM users WHERE name = '2'", ['users: ']],
  ])('narrows %s', (sql, expected) => {
    expect(conditionsOf(dialect, sql)).toEqual(expected);
  });

  it.each([
    ['SELECT * FROM users FOR UPDATE', 'locks rows', false],
    ['SELECT * FROM posts WHERE at < now()', 'now() changes', false],
    ['SELECT current_date FROM posts', 'current_date changes', false],
    ['SELECT 1', 'no table', false],
    ['SELECT * FROM other.users', 'other.users is not a table', false],
    ['WITH v AS (SELECT * FROM v) SELECT * FROM v, users', 'v is not a table', false],
    ['SELECT u.full_name FROM users u', 'not a known column', false],
    ['SELECT mine(id), now() FROM users', 'mine(), which is not known', true],
    ['SELECT other.lower(name) FROM users', 'other.lower()', true],
    ['SELECT id INTO copy FROM users', 'writes', true],
    ['SELECT id FROM users; SELECT 2', 'several', true],
    ['SELECT FROM WHERE', 'cannot read', true],
    ['DELETE FROM users', 'not a SELECT', true],
  ])('does not cache %s', (sql, reason, mayWrite) => {
    expect(read(dialect, sql)).toMatchObject({
      refusal: expect.stringContaining(reason),
      mayWrite,
    });
  });

  it('survives statements that would overflow the parser', () => {
    for (const count of [45, 130, 190, 390, 5_000]) {
      read(dialect, `SELECT 1${'+1'.repeat(count)} FROM users`);
      read(dialect, `SELECT 1${' UNION SELECT 1'.repeat(count)}`);
      read(dialect, `SELECT ${'(SELECT '.repeat(count)}1${')'.repeat(count)}`);
      read(dialect, `SELECT ${'('.repeat(count)}1${')'.repeat(count)}`);
      read(dialect, `SELECT 1 FROM ${'('.repeat(count)}users${')'.repeat(count)}`);
      read(dialect, `SELECT a${'[1]'.repeat(count)}`);
    }
    expect(read(dialect, 'SELECT id FROM users').refusal).toBeUndefined();
  });
});

it.each([
  ['mysql', 'SELECT @x FROM users', 'variable'],
  ['mysql', 'SELECT id FROM users LOCK IN SHARE MODE', 'locks rows'],
  ['mysql', 'SELECT utc_date FROM users', 'utc_date'],
  ['mysql', 'SELECT SQL_CALC_FOUND_ROWS id FROM users', 'modifier'],
  ['mysql', 'SELECT /*+ SET_VAR(sql_select_limit=1) */ id FROM users', 'comment that runs'],
  ['mysql', 'SELECT id /*M! , rand() */ FROM users', 'comment that runs'],
  ['mysql', 'SELECT id --1, rand()\n FROM users', 'comment that runs'],
  ['mysql', "SELECT id FROM users WHERE MATCH (name) AGAINST ('x')", 'full-text'],
  ['postgresql', "SELECT id FROM posts WHERE at < 'now'", "'now'"],
  ['postgresql', "SELECT $$'$$, random(), $$'$$ FROM users", 'unusual quotes'],
  ['postgresql', "SELECT E'\\'', random(), E'\\'' FROM users", 'random()'],
  ['postgresql', 'SELECT xmin FROM users', 'xmin'],
  ['postgresql', 'SELECT name::regclass FROM users', 'catalog'],
  ['postgresql', 'SELECT * FROM users TABLESAMPLE SYSTEM (1)', 'sample'],
  ['postgresql', 'SELECT * FROM users, mine(id)', 'mine()'],
  ['postgresql', 'SELECT * FROM users u (karma, name, id) WHERE id = 1', 'other names'],
  ['postgresql', 'SELECT id FROM users UNION TABLE posts', 'not understood'],
])('%s does not cache %s', (dialect, sql, reason) => {
  expect(read(dialect, sql).refusal).toContain(reason);
});

it.each([
  [
    'mysql',
    "SELECT CASE WHEN id THEN 1 END, group_concat(DISTINCT name ORDER BY id SEPARATOR ','), substring(name, 1, 2), trim(name), extract(year FROM id), ceil(id), cast(id AS decimal(5, 2)), convert(id, char), name LIKE 'x' ESCAPE '!', name REGEXP 'x', name->>'$.a', id + INTERVAL 1 DAY, name COLLATE utf8mb4_bin, x'ab' FROM users USE INDEX (i) GROUP BY 1 LIMIT 1, 2",
  ],
  [
    'postgresql',
    "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FILTER (WHERE id > 1), ARRAY[id], name::jsonb ? 'a', name ILIKE $1, date '2020-01-01', rank() OVER w, percentile_cont(0.5) WITHIN GROUP (ORDER BY id) FROM users, r, generate_series(1, 2) g, unnest($2::int[]) u (x) WINDOW w AS (ORDER BY id) FETCH FIRST 3 ROWS ONLY",
  ],
])('%s caches the usual expressions', (dialect, sql) => {
  expect(read(dialect, sql).refusal).toBeUndefined();
});
