/** Serves Sandbox, GraphiQL and the dashboard, from what `scripts/build-pages.ts` has built. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../package-root.ts';
import { REVALIDATE } from './respond.ts';

const ROOT = packagePath('dist', 'pages');
const PAGES = { '/': 'sandbox.html', '/graphiql': 'graphiql.html', '/dashboard': 'dashboard.html' };

export async function pageRoutes(app: FastifyInstance): Promise<void> {
  await app.register(fastifyStatic, {
    root: ROOT,
    prefix: '/assets/',
    // Each file gets a route of its own, so that no part of a URL ever becomes part of a path.
    wildcard: false,
    globIgnore: ['*.html', '*.txt'],
    cacheControl: false,
  });
  app.addHook('onRequest', async (request, reply) => {
    // `fetch` adds `no-cache` to a conditional request, and the plugin would then never send 304.
    delete request.headers['cache-control'];
    reply.headers({
      'cache-control': REVALIDATE,
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    });
  });
  for (const [route, file] of Object.entries(PAGES)) {
    app.get(route, (_request, reply) => reply.sendFile(file));
  }
}

/** For a browser at `/graphql`: the same page as at `/`, as a byte string. */
export function sandboxPage(): Promise<string> {
  return readFile(join(ROOT, PAGES['/']), 'latin1');
}
