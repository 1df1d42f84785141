/** What a team writes in `shopgraph.config.ts`, and what its resolvers are given. */
import type { MySqlColumn, MySqlTable } from 'drizzle-orm/mysql-core';
import type { MySql2Database } from 'drizzle-orm/mysql2';
import type { DocumentNode, GraphQLResolveInfo, GraphQLScalarType } from 'graphql';
import type { Viewer } from '../catalog/access/caller.ts';
import type { Shop } from '../catalog/shops/model.ts';

export interface Config {
  readonly extensions: readonly Extension[];
}

export interface Extension {
  /** SDL, which may extend shopgraph's types. */
  readonly typeDefs: string | DocumentNode;
  readonly resolvers?: Resolvers | undefined;
  /** A folder from drizzle-kit, relative to the config file. */
  readonly migrations?: string | undefined;
  /** Says that its resolvers read nothing but the context, so the memo may keep their responses. */
  readonly pure?: boolean | undefined;
}

export interface Context {
  /** Its SELECTs are cached, and never stale. A mutation answers once its writes show everywhere. */
  readonly db: MySql2Database;
  /**
   * The rows that have this value in this column, by primary key. Calls are batched, and cached by
   * value. The rows are frozen. To have them typed, name the table: `rows<typeof reviews>(…)`.
   */
  readonly rows: <Table extends MySqlTable = AnyTable>(
    column: MySqlColumn,
    value: unknown,
  ) => Promise<readonly Readonly<Table['$inferSelect']>[]>;
  /** For a field of the type `Shop`. */
  readonly shop: (id: number | string) => Promise<Shop | null>;
  /** Null without a valid JWT. Reading it, even by destructuring, makes the response private. */
  readonly viewer: Viewer | null;
}

/** What a mutation is given, unless it is `@public`. Annotate its context with this. */
export interface SignedInContext extends Context {
  readonly viewer: Viewer;
}

// biome-ignore lint/suspicious/noExplicitAny: only the SDL says what these are, and generated types narrow them
type Untyped = any;

type AnyTable = MySqlTable & { $inferSelect: Record<string, Untyped> };

/** As a method, so that a mutation may ask for `SignedInContext`. */
type Resolve = {
  resolve(parent: Untyped, args: Untyped, context: Context, info: GraphQLResolveInfo): unknown;
}['resolve'];

/** The fields of a type, or the values of an enum. */
type Members = Readonly<Record<string, Resolve | object | string | number | undefined>>;

/** By type and field, as in graphql-tools. The `Resolvers` that `typescript-resolvers` generates fit. */
export type Resolvers = Readonly<Record<string, Members | GraphQLScalarType | undefined>>;

/** Gives a config file its types. */
export function defineConfig(config: Config): Config {
  return config;
}
