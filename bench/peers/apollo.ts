/** Apollo on Fastify. With the argument `response-cache`, it keeps whole responses too. */
import { ApolloServer } from '@apollo/server';
import { ApolloServerPluginCacheControl } from '@apollo/server/plugin/cacheControl';
import { ApolloServerPluginCacheControlDisabled } from '@apollo/server/plugin/disabled';
import responseCache from '@apollo/server-plugin-response-cache';
import fastifyApollo from '@as-integrations/fastify';
import Fastify from 'fastify';
import { resolvers, TTL_MS, typeDefs } from './shops.ts';

// Cache control watches every field, so it is on only where it is needed.
const plugins = process.argv.includes('response-cache')
  ? [ApolloServerPluginCacheControl({ defaultMaxAge: TTL_MS / 1_000 }), responseCache()]
  : [ApolloServerPluginCacheControlDisabled()];

const apollo = new ApolloServer({ typeDefs, resolvers, plugins, stopOnTerminationSignals: false });
await apollo.start();
await Fastify()
  .register(fastifyApollo(apollo))
  .listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
