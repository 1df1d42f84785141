/** Servers in this process, for the tests in which the database moves, lags or is copied. */
import { expect, type TestContext } from 'vitest';
import { createLogger } from '../../src/server/monitoring/logging/index.ts';
import { startTestServer, type TestServer, type TestServerOptions } from '../support/server.ts';
import { eventually } from './fleet.ts';

export type Server = TestServer & { readonly logged: () => string };

export async function start({ onTestFinished }: TestContext, options: TestServerOptions) {
  const lines: string[] = [];
  const logger = createLogger({ level: 'info', output: { write: (line) => lines.push(line) } });
  const server = await startTestServer({ ...options, logger });
  onTestFinished(() => server.close());
  return { ...server, logged: () => lines.join('') };
}

/** A shop's name, or else "stale" or the code of the error. */
export async function nameOn(server: TestServer, id: number | string) {
  const { data, errors, extensions } = await server.graphql(`{ shop(id: ${id}) { name } }`);
  if (errors) return errors[0].extensions.code;
  return extensions?.stale ? 'stale' : (data.shop?.name ?? null);
}

/** "done", or the code of the error. */
export async function rename(server: TestServer, id: number, name: string) {
  const mutation = `mutation { updateShop(id: ${id}, input: { name: "${name}" }) { shop { id } } }`;
  const { errors } = await server.graphql(mutation, {}, { token: true });
  return errors?.[0].extensions.code ?? 'done';
}

/** The first answer that is neither stale nor a failure. */
export function freshNameOn(server: TestServer, id: number | string) {
  return eventually(async () => {
    const name = await nameOn(server, id);
    expect(['stale', 'UNAVAILABLE', 'BUSY']).not.toContain(name);
    return name;
  });
}

export function untilStale(server: TestServer, id: number) {
  return eventually(async () => expect(await nameOn(server, id)).toBe('stale'));
}
