import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { packagePath } from '../../package-root.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
};

/** Reads one of the files that the build leaves for browsers. */
export function readPageFile(name: string): Promise<Buffer> {
  return readFile(packagePath('dist', 'pages', name));
}

/**
 * Serves built files, each at a route of its own, so that no part of a URL ever becomes part of a
 * path. A file is read when it is first asked for: most servers are never asked.
 */
export function serveFiles(app: FastifyInstance, namesByRoute: Record<string, string>): void {
  for (const [route, name] of Object.entries(namesByRoute)) {
    let file: { body: Buffer; etag: string } | undefined;
    app.get(route, async (request, reply) => {
      if (!file) {
        const body = await readPageFile(name);
        file = { body, etag: `"${createHash('sha256').update(body).digest('base64url')}"` };
      }
      reply.headers({
        'content-type': CONTENT_TYPES[extname(name)],
        'cache-control': 'no-cache',
        'x-content-type-options': 'nosniff',
        'x-frame-options': 'DENY',
        etag: file.etag,
      });
      if (request.headers['if-none-match']?.includes(file.etag)) return reply.code(304).send();
      return file.body;
    });
  }
}

/** The routes of scripts and style sheets, which pages refer to as `assets/NAME`. */
export function assetRoutes(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [`/assets/${name}`, name]));
}
