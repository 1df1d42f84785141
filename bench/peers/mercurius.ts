import Fastify from 'fastify';
import mercurius from 'mercurius';
import { resolvers, typeDefs } from './shops.ts';

const options = {
  schema: typeDefs,
  resolvers,
  jit: 1,
  // The cached values have the schema's types already, so it need not check them.
  compilerOptions: { disableLeafSerialization: true },
};

await Fastify()
  .register(mercurius, options)
  .listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
