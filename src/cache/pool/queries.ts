/** The cache of results, and the shapes of statement that it has seen. */
import { hash } from 'node:crypto';
import { types } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Cache, CacheOptions, LoadContext } from '../api/types.ts';
import type { CacheClient } from '../client/client.ts';
import type { Dependency, Schemas } from '../rows/types.ts';
import type { Recording, Settings, Statement } from './driver.ts';
import type { Slots } from './sql/conditions.ts';
import { ANY_EFFECTS, guessEffects, isQuery } from './sql/effects.ts';
import { type Plan, toPlan, uncached } from './sql/plan.ts';
import { type Dialect, literalValue, toShape } from './sql/shape.ts';
import type { Parse } from './sql/tree.ts';

const MAX_STATEMENT_LENGTH = 100_000;
/** The shapes that are remembered: so many, and so many characters in all. */
const SHAPES = { max: 5_000, maxSize: 4_000_000 };
/** Postgres reads these as times, wherever a text is cast to one. */
const RELATIVE_TIME = /\b(?:now|today|tomorrow|yesterday)\b/i;

export interface ShapeStats {
  /** The statement, with a question mark for each value. */
  readonly sql: string;
  hits: number;
  misses: number;
  bypasses: number;
  /** Why it last bypassed the cache. */
  reason?: string;
}

/** Null in its place means that the result is too large to keep. */
export interface Result {
  readonly recording: Recording;
  /** The sort value at which a full page ends. */
  readonly last?: unknown;
}

/** A statement, read. It is also its result's key, which receipts keep, so it holds no rows. */
export interface Query {
  readonly plan: Plan;
  /** Those that the plan was made for. */
  readonly schemas: Schemas;
  readonly text: string;
  readonly slots: Slots;
  readonly refusal: string | undefined;
  readonly stats?: ShapeStats;
  /** Set once the session's settings are known. */
  id?: string;
  /** Set while the statement waits for the cache. */
  load?: ((context: LoadContext) => Promise<Result | null>) | undefined;
}

export type ResultOptions = Pick<
  CacheOptions<unknown, unknown>,
  'ttlMs' | 'maxValueBytes' | 'loadConcurrency'
>;

export class Queries {
  readonly client: CacheClient;
  readonly results: Cache<Query, Result>;
  readonly maxResultBytes: number;
  /** The queries that traces have shown lately, by the names of their keys. */
  readonly traced = new LRUCache<string, Query>({ max: 100 });

  readonly #dialect: Dialect;
  readonly #parse: Parse;
  /** The settings of the pool's first connection, which say where the watched tables are. */
  readonly #home: Settings;
  readonly #shapes = new LRUCache<string, { plan: Plan; schemas: Schemas; stats: ShapeStats }>({
    ...SHAPES,
    sizeCalculation: (_, shape) => shape.length,
  });

  constructor(
    client: CacheClient,
    dialect: Dialect,
    parse: Parse,
    home: Settings,
    options: ResultOptions,
  ) {
    this.client = client;
    this.maxResultBytes = options.maxValueBytes ?? 2 ** 20;
    this.#dialect = dialect;
    this.#parse = parse;
    this.#home = home;
    this.results = client.define<Query, Result>({
      ...options,
      name: 'sql',
      key: (query) => query.id as string,
      dependsOn: (query, result) => this.dependenciesOf(query, result?.last),
      // Each statement is sent on the connection that it was given to.
      batch: false,
      leaf: true,
      async load([query], context): Promise<Map<Query, Result | null | undefined>> {
        if (!query?.load) context.bypassed();
        return new Map([[query as Query, await query?.load?.(context)]]);
      },
    });
  }

  read({ sql, values }: Pick<Statement, 'sql' | 'values'>): Query {
    const schemas = this.client.tables();
    if (!isQuery(sql) || sql.length > MAX_STATEMENT_LENGTH) {
      const refusal = isQuery(sql) ? 'It is too long.' : 'It is not a SELECT.';
      const plan = uncached(guessEffects(sql));
      return { plan, schemas, refusal, text: sql, slots: () => [] };
    }
    const { shape, slots, text, doubt, skips } = toShape(sql, this.#dialect);
    let known = this.#shapes.get(shape);
    if (known?.schemas !== schemas) {
      const catalog = { dialect: this.#dialect, tables: schemas, home: this.#home.schema };
      const plan = doubt
        ? uncached({ ...ANY_EFFECTS, refusal: 'It has a comment that runs, or unusual quotes.' })
        : toPlan(this.#parse(sql, this.#dialect), catalog);
      const stats = known?.stats ?? { sql: shape, hits: 0, misses: 0, bypasses: 0 };
      known = { plan, schemas, stats };
      this.#shapes.set(shape, known);
    }

    const { plan, stats } = known;
    const bound = plan.refusal ? '' : valuesToString(values);
    let refusal = skips ? 'It asks to skip the cache.' : plan.refusal;
    if (bound === undefined) refusal ??= 'One of its values is an object.';
    else if (this.#dialect === 'postgresql' && RELATIVE_TIME.test(`${slots} ${bound}`)) {
      refusal ??= "One of its values may be a time such as 'now'.";
    }
    return {
      plan,
      schemas,
      stats,
      refusal,
      text: `${bound} ${text}`,
      slots: (slot) => (slots[slot] ?? []).map((literal) => literalValue(literal, values)),
    };
  }

  /** Why a connection with these settings cannot use the cache for the query. */
  refusalIn(settings: Settings, { plan, text }: Query): string | undefined {
    const { database, schema, hiddenTables, misreads, refusal } = settings;
    if (database !== this.#home.database || schema !== this.#home.schema) {
      return 'Its connection has moved to another database or schema.';
    }
    if (misreads && text.includes(misreads))
      return `Its connection gives ${misreads} another meaning.`;
    const hidden = hiddenTables.find((table) => plan.tables.includes(table));
    return hidden ? `On its connection, another table has the name ${hidden}.` : refusal;
  }

  dependenciesOf({ plan, schemas, slots }: Query, last?: unknown): Dependency[] {
    // A table was altered while the statement waited.
    if (schemas !== this.client.tables()) return plan.tables.map((table) => ({ table }));
    return plan.dependencies(slots, last);
  }

  stats(most: number): ShapeStats[] {
    const total = ({ hits, misses, bypasses }: ShapeStats): number => hits + misses + bypasses;
    const all = [...this.#shapes.values()].map(({ stats }) => ({ ...stats })).filter(total);
    return all.sort((a, b) => total(b) - total(a)).slice(0, most);
  }
}

/** A digest, so that no value appears in the name of a Redis key. */
export function idOf({ text }: Query, { key }: Settings, { format }: Statement): string {
  return hash('sha256', `${key} ${format} ${text}`, 'base64url');
}

/** Undefined if a value is an object that may turn itself into SQL in any way. */
function valuesToString(value: unknown): string | undefined {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
  if (typeof value === 'boolean' || value === null || value === undefined) return `${value}`;
  // Drivers write a Date in the zone of the process.
  if (types.isDate(value)) return `@${value.getTime()}/${value.getTimezoneOffset()}`;
  if (Buffer.isBuffer(value)) return `#${value.toString('hex')}`;
  if (!Array.isArray(value)) return undefined;
  const parts = Array.from(value, valuesToString);
  return parts.includes(undefined) ? undefined : `[${parts}]`;
}
