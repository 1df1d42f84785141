import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { createLogger } from '../../src/server/monitoring/logging/index.ts';
import { startTestServer, type TestServer, type TestServerOptions } from '../support/server.ts';

/** One server for the whole file. The object is filled in before the first test. */
export function sharedServer(options: TestServerOptions | (() => TestServerOptions)): TestServer {
  const server = {} as TestServer;
  beforeAll(async () => {
    Object.assign(
      server,
      await startTestServer(typeof options === 'function' ? options() : options),
    );
  });
  afterAll(() => server.close?.());
  return server;
}

/** Closes it when the test ends. */
export async function forTest<T extends { close(): Promise<void> }>(starting: Promise<T>) {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
}

/** Sends a request until the memo answers it, if it ever would, and gives the last answer. */
export async function repeat<T>(send: () => Promise<T>, times = 4): Promise<T> {
  for (let i = 1; i < times; i++) await send();
  return send();
}

export function capturedLog(level: 'debug' | 'info' | 'warn') {
  const lines: Record<string, unknown>[] = [];
  const logger = createLogger({ level, output: { write: (line) => lines.push(JSON.parse(line)) } });
  return { logger, lines };
}

export function post(server: { url: string }, body: RequestInit['body'], headers = {}) {
  return fetch(`${server.url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    duplex: 'half',
  });
}

export const SHOP = 'query Shop($id: ID!) { shop(id: $id) { id name } }';
export const RENAME = `mutation ($id: ID!, $name: String!) {
  updateShop(id: $id, input: { name: $name }) { shop { name } userErrors { message } }
}`;
export const MODERN = { accept: 'application/graphql-response+json' };
