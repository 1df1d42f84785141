/** The catalog behind plain Apollo, without HTTP, on the run's real MySQL and Redis. */
import { ApolloServer } from '@apollo/server';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';
import { expect, vi } from 'vitest';
import { CacheClient, type ReadScope } from '../../src/cache/index.ts';
import {
  ADMIN,
  type Catalog,
  type CatalogContext,
  type CatalogSettings,
  catalogLog,
  installCatalogTriggers,
  openCatalog,
  resolvers,
  typeDefs,
} from '../../src/catalog/index.ts';
import { type Database, migrate, openDatabase } from '../../src/db/index.ts';
import { createDatabase, redisUrl, sql, uniquePrefix } from './servers.ts';
import { countStatements, type StatementCounter } from './statements.ts';

// biome-ignore lint/suspicious/noExplicitAny: its shape is that of the query
export type Data = any;

export interface Answer {
  data?: Data;
  errors?: readonly GraphQLFormattedError[];
  scope: ReadScope;
}

export interface Instance {
  readonly database: Database;
  readonly cache: CacheClient;
  readonly catalog: Catalog;
  /** Runs an operation, with a token unless told otherwise. */
  ask(query: string, variables?: object, options?: { token?: boolean }): Promise<Answer>;
  /** The data of an operation that must not fail. */
  data(query: string, variables?: object): Promise<Data>;
  /** Resolves once the Bloom filter is built, after which the instance reads nothing by itself. */
  settled(): Promise<unknown>;
  close(): Promise<void>;
}

export interface InstanceOptions {
  settings?: CatalogSettings;
  lruMaxBytes?: number;
  onOddValue?(odd: object): void;
  /** Default: the fleet's `mysql`. */
  databaseUrl?: string;
  redisUrl?: string;
}

/** One database and one Redis prefix, and the instances that share them. */
export interface Fleet {
  /** Straight to the database. What goes this way is not counted. */
  readonly url: string;
  readonly prefix: string;
  /** What instances connect through: it counts their statements, and can fail. */
  readonly mysql: StatementCounter;
  start(options?: InstanceOptions): Promise<Instance>;
  sql<Row = Data>(statement: string, values?: unknown[]): Promise<Row[]>;
  close(): Promise<void>;
}

export async function migratedDatabase(): Promise<string> {
  const url = await createDatabase();
  const database = openDatabase({ url });
  try {
    await migrate(database);
    await installCatalogTriggers(database);
  } finally {
    await database.close();
  }
  return url;
}

export async function createFleet({ shops = 0 } = {}): Promise<Fleet> {
  const url = await migratedDatabase();
  const prefix = uniquePrefix();
  if (shops > 0) {
    const seeder = await startInstance(prefix, { databaseUrl: url });
    await seeder.catalog.seed(shops).finally(() => seeder.close());
  }
  const mysql = await countStatements(url);
  const instances: Instance[] = [];
  return {
    url,
    prefix,
    mysql,
    async start(options) {
      const instance = await startInstance(prefix, { databaseUrl: mysql.url, ...options });
      instances.push(instance);
      await instance.settled();
      return instance;
    },
    sql: (statement, values) => sql(url, statement, values),
    async close() {
      await mysql.restore();
      await Promise.all(instances.map((instance) => instance.close()));
      await mysql.close();
    },
  };
}

const apollo = new ApolloServer<CatalogContext>({
  typeDefs,
  resolvers,
  includeStacktraceInErrorResponses: false,
  stopOnTerminationSignals: false,
});
const apolloStarted = apollo.start();

function refuse(): never {
  throw new GraphQLError('This needs a token.', { extensions: { code: 'UNAUTHENTICATED' } });
}

async function startInstance(
  prefix: string,
  options: InstanceOptions & { databaseUrl: string },
): Promise<Instance> {
  await apolloStarted;
  const database = openDatabase({ url: options.databaseUrl });
  const cache = await CacheClient.connect({
    redis: options.redisUrl ?? redisUrl(),
    prefix,
    log: catalogLog(database),
    lruMaxBytes: options.lruMaxBytes,
    // A loaded machine must not pass for a Redis that is down, or query counts would vary.
    redisTimeoutMs: 5_000,
  });
  const catalog = openCatalog({
    database,
    cache,
    settings: options.settings,
    onOddValue: options.onOddValue,
  });

  const ask: Instance['ask'] = async (query, variables, { token = true } = {}) => {
    const scope = cache.scope();
    const { body } = await apollo.executeOperation(
      { query, variables: variables as Data },
      { contextValue: catalog.context(scope, token ? () => ADMIN : refuse) },
    );
    if (body.kind !== 'single') throw new Error('Expected a single result.');
    return { ...JSON.parse(JSON.stringify(body.singleResult)), scope };
  };

  let closed: Promise<void> | undefined;
  return {
    database,
    cache,
    catalog,
    ask,
    async data(query, variables) {
      const { data, errors } = await ask(query, variables);
      expect(errors).toBeUndefined();
      return data;
    },
    settled: () =>
      vi.waitUntil(() => cache.stats().caches.shop?.bloomReady, { timeout: 20_000, interval: 5 }),
    close: () => (closed ??= cache.close().then(() => database.close())),
  };
}

export const SHOP_FIELDS = `id externalId name images area address location { latitude longitude }
  avgPrice sold commentCount score openHours featured version createdAt updatedAt`;
export const USER_ERRORS = 'userErrors { code field message }';

export async function createShop(instance: Instance, input: object): Promise<Data> {
  const { createShop } = await instance.data(
    `mutation ($input: CreateShopInput!) {
      createShop(input: $input) { shop { ${SHOP_FIELDS} } ${USER_ERRORS} }
    }`,
    { input },
  );
  return createShop;
}

export async function updateShop(
  instance: Instance,
  id: string | number,
  input: object,
  expectedVersion?: number,
): Promise<Data> {
  const { updateShop } = await instance.data(
    `mutation ($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int) {
      updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {
        shop { ${SHOP_FIELDS} } ${USER_ERRORS}
      }
    }`,
    { id, input, expectedVersion },
  );
  return updateShop;
}

export function codesOf({ errors }: Answer): unknown[] | undefined {
  return errors?.map((error) => error.extensions?.code);
}

export function idsOf(things: { id: string }[]): number[] {
  return things.map(({ id }) => Number(id));
}

/** The whole numbers from `first` to `last`. */
export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
