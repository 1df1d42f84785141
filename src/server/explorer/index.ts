/** The pages for exploring the schema: Apollo Sandbox, and GraphiQL for when that is out of reach. */
import type { ApolloServerPlugin } from '@apollo/server';
import type { FastifyInstance } from 'fastify';
import { assetRoutes, readPageFile, serveFiles } from '../pages/serve-files.ts';

/** Makes Apollo answer a browser at `/graphql` with the same page as `/`. */
export function sandboxLandingPage(): ApolloServerPlugin {
  const html = async (): Promise<string> => (await readPageFile('sandbox.html')).toString();
  return { serverWillStart: async () => ({ renderLandingPage: async () => ({ html }) }) };
}

export async function explorerRoutes(app: FastifyInstance): Promise<void> {
  serveFiles(app, {
    '/': 'sandbox.html',
    '/graphiql': 'graphiql.html',
    ...assetRoutes('explorer.css', 'sandbox.js', 'graphiql.js'),
    ...assetRoutes('graphiql.min.css', 'graphiql.min.js'),
    ...assetRoutes('react.production.min.js', 'react-dom.production.min.js'),
  });
}
