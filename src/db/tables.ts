/** The tables. After a change, `npm run db:generate` writes the migration. */
import { sql } from 'drizzle-orm';
import {
  bigint,
  binary,
  boolean,
  char,
  datetime,
  decimal,
  double,
  index,
  int,
  json,
  mysqlTable,
  primaryKey,
  smallint,
  tinyint,
  uniqueIndex,
  varbinary,
} from 'drizzle-orm/mysql-core';
import { exactText, longStrictText, looseText, strictText, unboundedText } from './columns.ts';

/** Each band of latitude is about 2.2 km from south to north. */
export const BANDS_PER_DEGREE = 50;

/** Above the rank of any price. */
export const NO_PRICE_RANK = 1e12;

const UNSIGNED = { mode: 'number', unsigned: true } as const;
const MONEY = { precision: 12, scale: 2 } as const;
const STORED = { mode: 'stored' } as const;

export interface Attribute {
  readonly key: string;
  readonly value: string;
}

const asNamed = (column: string): string => column;

/** Of sales and comments, only the number of digits in base 4 counts, so that few sales change it. */
function popularityLevel(sqlOf: typeof asNamed): string {
  return `length(conv(greatest(${sqlOf('sold')} + ${sqlOf('comment_count')}, 0), 10, 4))`;
}
export const POPULARITY_LEVEL: string = popularityLevel(asNamed);

/**
 * A hash of all that other columns and tables are derived from: see `catalog/derived`.
 *
 * @param sqlOf The SQL that stands for a column, if not its name.
 */
export function fingerprint(sqlOf = asNamed): string {
  const columns = 'name type_id area city tags open_hours time_zone latitude longitude'.split(' ');
  const values = [...columns.map(sqlOf), popularityLevel(sqlOf)].join(', ');
  return `unhex(left(sha2(json_array(${values}), 256), 16))`;
}

/** The same for what a shop's terms and tags are derived from. */
export const ROWS_FINGERPRINT = `crc32(json_array(name, type_id, area, city, tags, ${POPULARITY_LEVEL}))`;

export const DERIVE_STATE = { current: 0, stale: 1 } as const;

export const shopTypes = mysqlTable(
  'shop_types',
  {
    id: bigint('id', UNSIGNED).autoincrement().primaryKey(),
    name: strictText('name', { length: 255 }).notNull(),
    icon: looseText('icon', { length: 2048 }),
    sort: int('sort').notNull().default(0),
  },
  (table) => [uniqueIndex('by_name').on(table.name)],
);

export const shops = mysqlTable(
  'shops',
  {
    id: bigint('id', UNSIGNED).autoincrement().primaryKey(),
    externalId: exactText('external_id', { length: 255 }),
    name: looseText('name', { length: 255 }).notNull(),
    typeId: bigint('type_id', UNSIGNED).references(() => shopTypes.id),
    images: json('images').$type<readonly string[]>().notNull().default([]),
    area: strictText('area', { length: 255 }),
    address: looseText('address', { length: 512 }),
    latitude: double('latitude'),
    longitude: double('longitude'),
    avgPrice: decimal('avg_price', MONEY),
    sold: int('sold').notNull().default(0),
    commentCount: int('comment_count').notNull().default(0),
    score: decimal('score', { precision: 2, scale: 1, mode: 'number' }),
    openHours: looseText('open_hours', { length: 512 }),
    featured: boolean('featured').notNull().default(false),
    phone: looseText('phone', { length: 64 }),
    website: looseText('website', { length: 2048 }),
    city: strictText('city', { length: 255 }),
    tags: json('tags').$type<readonly string[]>().notNull().default([]),
    attributes: json('attributes').$type<readonly Attribute[]>().notNull().default([]),
    // The zone that a writer set. Without one, a shop has that of its location.
    timeZone: strictText('time_zone', { length: 64 }),
    // The postcode or state in the file that it came from, which tells it from other branches.
    importRegion: strictText('import_region', { length: 64 }),
    version: int('version').notNull().default(1),
    // A change to the counters alone sets `count_version` to the new version. While the two are equal,
    // `edit_version` is that of the last change to anything else. Other writers can ignore both.
    editVersion: int('edit_version').notNull().default(0),
    countVersion: int('count_version').notNull().default(0),
    createdAt: datetime('created_at', { fsp: 3 }).notNull().default(sql`(utc_timestamp(3))`),
    updatedAt: datetime('updated_at', { fsp: 3 }).notNull().default(sql`(utc_timestamp(3))`),

    // Each order has a rank: a whole number, never null, that rises along the order. So a page in
    // any order is one ascending range of (rank, id), with no special case for nulls or direction.
    newestRank: bigint('newest_rank', { mode: 'number' }).generatedAlwaysAs(
      // A date with a zero in it counts as the start of 1970.
      sql`if(month(created_at) * dayofmonth(created_at) > 0, timestampdiff(microsecond, created_at, '1970-01-01') div 1000, 0)`,
      STORED,
    ),
    scoreRank: tinyint('score_rank').generatedAlwaysAs(sql`coalesce(score * -10, 1)`, STORED),
    soldRank: int('sold_rank').generatedAlwaysAs(sql`-sold`, STORED),
    commentsRank: int('comments_rank').generatedAlwaysAs(sql`-comment_count`, STORED),
    priceRank: bigint('price_rank', { mode: 'number' }).generatedAlwaysAs(
      sql.raw(`coalesce(avg_price * 100, ${NO_PRICE_RANK})`),
      STORED,
    ),

    // An area on the map is one range of longitude in each band that it touches. Unlike a spatial
    // index, this allows shops without a location, and answers from the index alone.
    latitudeBand: smallint('latitude_band').generatedAlwaysAs(
      sql.raw(`floor(latitude * ${BANDS_PER_DEGREE})`),
      STORED,
    ),

    // The opening hours in a form that SQL can test: see `catalog/hours/columns.ts`.
    hoursZone: int('hours_zone', { unsigned: true }),
    hoursStep: tinyint('hours_step', { unsigned: true }),
    hoursBits: varbinary('hours_bits', { length: 252 }),
    hoursBytes: varbinary('hours_bytes', { length: 10_080 }),
    hoursCountry: char('hours_country', { length: 2 }),

    // The fingerprint as it was when the shop was last derived.
    derivedFrom: binary('derived_from', { length: 8 }),
    deriveState: tinyint('derive_state').generatedAlwaysAs(
      sql.raw(
        `case derived_from when ${fingerprint()} then ${DERIVE_STATE.current} else ${DERIVE_STATE.stale} end`,
      ),
      { mode: 'virtual' },
    ),
  },
  // InnoDB ends every index with the id.
  (table) => [
    uniqueIndex('by_external_id').on(table.externalId),
    index('by_newest').on(table.newestRank),
    index('by_score').on(table.scoreRank),
    index('by_sold').on(table.soldRank),
    index('by_comments').on(table.commentsRank),
    index('by_price').on(table.priceRank),
    index('by_type').on(table.typeId),
    index('by_type_newest').on(table.typeId, table.newestRank),
    index('by_type_score').on(table.typeId, table.scoreRank),
    index('by_type_sold').on(table.typeId, table.soldRank),
    index('by_type_comments').on(table.typeId, table.commentsRank),
    index('by_type_price').on(table.typeId, table.priceRank),
    index('by_location').on(table.latitudeBand, table.longitude, table.latitude),
    index('by_area').on(table.area),
    index('by_featured').on(table.featured),
    index('by_city').on(table.city),
    index('by_hours_country').on(table.hoursCountry),
    index('by_facets').on(
      table.typeId,
      table.city,
      table.area,
      table.hoursZone,
      table.hoursStep,
      table.hoursBits,
    ),
    index('by_derive_state').on(table.deriveState),
  ],
);

// The derived tables have no foreign keys. A cascade locks the gaps beside the rows that it deletes,
// so one uncommitted DELETE of the newest shop would hold up the terms of every new one.

/** The shops that have rows in the derived tables, each with the `ROWS_FINGERPRINT` that it had. */
export const derivedShops = mysqlTable('derived_shops', {
  shopId: bigint('shop_id', UNSIGNED).primaryKey(),
  fingerprint: int('fingerprint', { unsigned: true }),
});

/** Derived from `shops.tags`, since only one of the two servers can index the items of an array. */
export const shopTags = mysqlTable(
  'shop_tags',
  {
    shopId: bigint('shop_id', UNSIGNED).notNull(),
    tag: exactText('tag', { length: 100 }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.shopId, table.tag] }), index('by_tag').on(table.tag)],
);

/** What finds each shop in a search: see `catalog/search/terms.ts`. */
export const searchTerms = mysqlTable(
  'search_terms',
  {
    shopId: bigint('shop_id', UNSIGNED).notNull(),
    term: exactText('term', { length: 40 }).notNull(),
    tier: tinyint('tier', { unsigned: true }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.shopId, table.term] }),
    index('by_term').on(table.tier, table.term, table.shopId),
  ],
);

/** The words against which typos are corrected: see `catalog/search/vocabulary.ts`. */
export const searchWords = mysqlTable(
  'search_words',
  {
    word: exactText('word', { length: 40 }).notNull(),
    shopId: bigint('shop_id', UNSIGNED).notNull(),
    head: exactText('head', { length: 2 }).notNull(),
    middle: exactText('middle', { length: 2 }).notNull(),
    tail: exactText('tail', { length: 2 }).notNull(),
    length: tinyint('length', { unsigned: true }).notNull(),
    // The set of the word's letters, a bit for each.
    letters: int('letters').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.word, table.shopId] }),
    index('by_head').on(table.head, table.length, table.letters),
    index('by_middle').on(table.middle, table.length, table.letters),
    index('by_tail').on(table.tail, table.length, table.letters),
    index('by_length').on(table.length, table.letters),
  ],
);

export const vouchers = mysqlTable(
  'vouchers',
  {
    id: bigint('id', UNSIGNED).autoincrement().primaryKey(),
    shopId: bigint('shop_id', UNSIGNED)
      .notNull()
      .references(() => shops.id, { onDelete: 'cascade' }),
    title: looseText('title', { length: 255 }).notNull(),
    subtitle: looseText('subtitle', { length: 255 }),
    rules: looseText('rules', { length: 2048 }),
    price: decimal('price', MONEY).notNull(),
    value: decimal('value', MONEY).notNull(),
    active: boolean('active').notNull().default(true),
    externalId: exactText('external_id', { length: 255 }),
    version: int('version').notNull().default(1),
  },
  // Unique within a shop, so that one owner can neither take nor detect the ids of another. With
  // `shop_id` first it would replace the foreign key's index, which gives a shop's vouchers by id.
  (table) => [uniqueIndex('by_external_id').on(table.externalId, table.shopId)],
);

// The cache's change log. Only the library reads and writes these; they are declared here so that
// one command migrates everything.

export const cacheClock = mysqlTable('cache_clock', {
  id: tinyint('id', { unsigned: true }).primaryKey(),
  logId: char('log_id', { length: 16 }).notNull(),
  seq: bigint('seq', UNSIGNED).notNull(),
  nonce: char('nonce', { length: 16 }).notNull(),
  previousNonce: char('previous_nonce', { length: 16 }).notNull(),
});

export const cacheLog = mysqlTable('cache_log', {
  seq: bigint('seq', UNSIGNED).primaryKey(),
  logId: char('log_id', { length: 16 }).notNull(),
  nonce: char('nonce', { length: 16 }).notNull(),
  previousNonce: char('previous_nonce', { length: 16 }).notNull(),
  names: longStrictText('names').notNull(),
  createdAt: datetime('created_at', { fsp: 6 }).notNull(),
});

export const cacheMembers = mysqlTable('cache_members', {
  id: char('id', { length: 16 }).primaryKey(),
  label: strictText('label', { length: 255 }).notNull(),
  logId: char('log_id', { length: 16 }).notNull(),
  cursorSeq: bigint('cursor_seq', UNSIGNED).notNull(),
  expiresAt: datetime('expires_at', { fsp: 6 }).notNull(),
  port: int('port'),
});

/** What triggers have reported, until an instance moves it to the log. */
export const cacheInbox = mysqlTable('cache_inbox', {
  id: bigint('id', UNSIGNED).autoincrement().primaryKey(),
  changes: unboundedText('changes').notNull(),
});

/** Which triggers are installed, and how each watched table looked when it was last seen. */
export const cacheTables = mysqlTable('cache_tables', {
  id: char('id', { length: 16 }).primaryKey(),
  entry: longStrictText('entry').notNull(),
});
