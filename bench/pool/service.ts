/** An ordinary Drizzle service: a blog's lookups, joins, counts and sorted pages, and its writes. */
import { count, desc, eq, sql } from 'drizzle-orm';
import { int, mysqlTable, varchar } from 'drizzle-orm/mysql-core';
import type { MySql2Database } from 'drizzle-orm/mysql2';
import type { Pool } from 'mysql2/promise';
import { type Random, zipf } from '../support/random.ts';

export const [USERS, POSTS, CATEGORIES, FIRST_COMMENTS] = [1_000, 5_000, 50, 4];
export const WRITE_SHARE = 0.01;

const id = int().primaryKey().autoincrement();
const users = mysqlTable('users', { id, name: varchar({ length: 50 }), visits: int().notNull() });
export const posts = mysqlTable('posts', {
  id,
  userId: int('user_id').notNull(),
  category: int().notNull(),
  title: varchar({ length: 100 }),
  body: varchar({ length: 500 }),
  likes: int().notNull(),
});
const comments = mysqlTable('comments', {
  id,
  postId: int('post_id').notNull(),
  body: varchar({ length: 200 }),
});

const upTo = (last: number): number[] => Array.from({ length: last }, (_, i) => i + 1);
const firstLikes = (post: number): number => (post * 7_919) % 1_000;

export async function createTables(pool: Pool): Promise<void> {
  const tables = {
    'users (id INT PRIMARY KEY, name VARCHAR(50), visits INT NOT NULL)': upTo(USERS).map((n) => [
      n,
      `User ${n}`,
      0,
    ]),
    [`posts (id INT PRIMARY KEY, user_id INT NOT NULL, category INT NOT NULL, title VARCHAR(100),
      body VARCHAR(500), likes INT NOT NULL, KEY (user_id), KEY (category, likes))`]: upTo(
      POSTS,
    ).map((n) => [
      n,
      1 + (n % USERS),
      1 + (n % CATEGORIES),
      `Post ${n}`,
      'word '.repeat(40),
      firstLikes(n),
    ]),
    'comments (id INT PRIMARY KEY AUTO_INCREMENT, post_id INT NOT NULL, body VARCHAR(200), KEY (post_id))':
      upTo(POSTS * FIRST_COMMENTS).map((n) => [n, 1 + (n % POSTS), `Comment ${n}`]),
  };
  for (const [definition, rows] of Object.entries(tables)) {
    await pool.query(`CREATE TABLE ${definition}`);
    await pool.query(`INSERT INTO ${definition.split(' ')[0]} VALUES ?`, [rows]);
  }
}

/** Each write adds one to a counter. A read gives the counters that it saw, to be checked for staleness. */
export const COUNTERS: number = 3 * POSTS + 1;
const [visitsOf, likesOf, commentsOf] = [0, 1, 2].map(
  (kind) => (n: number) => kind * POSTS + n,
) as [Index, Index, Index];
type Index = (id: number) => number;
export type Seen = [counter: number, value: number][];

export interface Operation<Result> {
  /** How many of 20 draws it gets. */
  readonly weight: number;
  readonly ids: readonly number[];
  run(db: MySql2Database, id: number): Promise<Result>;
}

const likesIn = (rows: { id: number; likes: number }[]): Seen =>
  rows.map((post) => [likesOf(post.id), post.likes - firstLikes(post.id)]);

export const READS: readonly Operation<Seen>[] = [
  {
    weight: 5,
    ids: upTo(USERS),
    run: async (db, n) =>
      (await db.select().from(users).where(eq(users.id, n))).map((user) => [
        visitsOf(n),
        user.visits,
      ]),
  },
  {
    weight: 6,
    ids: upTo(POSTS),
    run: async (db, n) =>
      likesIn(
        await db
          .select({
            id: posts.id,
            title: posts.title,
            body: posts.body,
            likes: posts.likes,
            author: users.name,
          })
          .from(posts)
          .innerJoin(users, eq(users.id, posts.userId))
          .where(eq(posts.id, n)),
      ),
  },
  {
    weight: 3,
    ids: upTo(POSTS),
    run: async (db, n) =>
      (await db.select({ total: count() }).from(comments).where(eq(comments.postId, n))).map(
        ({ total }) => [commentsOf(n), total - FIRST_COMMENTS],
      ),
  },
  {
    weight: 3,
    ids: upTo(POSTS),
    run: (db, n) =>
      db
        .select()
        .from(comments)
        .where(eq(comments.postId, n))
        .orderBy(desc(comments.id))
        .limit(10)
        .then(() => []),
  },
  {
    weight: 3,
    ids: upTo(CATEGORIES),
    run: async (db, n) =>
      likesIn(
        await db
          .select({ id: posts.id, title: posts.title, likes: posts.likes })
          .from(posts)
          .where(eq(posts.category, n))
          .orderBy(desc(posts.likes), desc(posts.id))
          .limit(10),
      ),
  },
];

export const like = async (db: MySql2Database, n: number): Promise<number> => {
  await db
    .update(posts)
    .set({ likes: sql`${posts.likes} + 1` })
    .where(eq(posts.id, n));
  return likesOf(n);
};

/** Each gives the counter that it raised. */
export const WRITES: readonly Operation<number>[] = [
  { weight: 8, ids: upTo(POSTS), run: like },
  {
    weight: 6,
    ids: upTo(POSTS),
    run: (db, n) =>
      db
        .insert(comments)
        .values({ postId: n, body: 'Nice' })
        .then(() => commentsOf(n)),
  },
  {
    weight: 6,
    ids: upTo(USERS),
    run: (db, n) =>
      db
        .update(users)
        .set({ visits: sql`${users.visits} + 1` })
        .where(eq(users.id, n))
        .then(() => visitsOf(n)),
  },
];

/** Draws an operation by its weight, and its id by Zipf's law. */
export function mixOf<Result>(
  operations: readonly Operation<Result>[],
): (db: MySql2Database, random: Random) => Promise<Result> {
  const deck = operations.flatMap(({ weight, ids, run }) => {
    const card = { run, draw: zipf(ids) };
    return Array.from({ length: weight }, () => card);
  });
  return (db, random) => {
    const { run, draw } = random.pick(deck);
    return run(db, draw(random));
  };
}
