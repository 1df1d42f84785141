/** The peers' schema on Apollo and Fastify, read through the library, with its response cache. */
import { ApolloServer } from '@apollo/server';
import { ApolloServerPluginCacheControlDisabled } from '@apollo/server/plugin/disabled';
import fastifyApollo from '@as-integrations/fastify';
import Fastify from 'fastify';
import { createPool } from 'mysql2/promise';
import {
  apolloResponseCache,
  CacheClient,
  mysqlChangeLog,
  type ReadScope,
} from '../../src/cache/index.ts';
import { selectShops, typeDefs } from './shops.ts';

interface Context {
  readonly scope: ReadScope;
}

const cache = await CacheClient.connect({
  redis: process.env.REDIS_URL as string,
  prefix: 'apollo:',
  log: mysqlChangeLog(createPool(process.env.DATABASE_URL as string)),
});
const shops = cache.define({
  name: 'shop',
  batch: true,
  load: (ids: string[]) => selectShops(ids),
});

const apollo = new ApolloServer<Context>({
  typeDefs,
  resolvers: {
    Query: {
      shop: (_, { id }, { scope }) => shops.get(id, scope),
      shopsByIds: (_, { ids }, { scope }) => shops.getMany(ids, scope),
    },
  },
  plugins: [
    ApolloServerPluginCacheControlDisabled(),
    apolloResponseCache<Context>({
      operations: () => true,
      session: () => null,
      scope: ({ scope }) => scope,
    }),
  ],
  stopOnTerminationSignals: false,
});
await apollo.start();
await Fastify()
  .register(fastifyApollo(apollo), { context: async () => ({ scope: cache.scope() }) })
  .listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
