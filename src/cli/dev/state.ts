/** What `dev` remembers between starts, and how other commands find its servers. */
import assert from 'node:assert';
import { createHmac } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pingMysql } from '../../local-stack/index.ts';
import type { Environment } from '../../server/index.ts';

export const dataDirectory = '.data';

const stateFile = join(dataDirectory, 'dev.json');

export interface DevState {
  readonly databaseUrl: string;
  readonly redisUrl: string;
  readonly token: string;
  readonly seeded: boolean;
}

export async function readState(): Promise<DevState | undefined> {
  if (!existsSync(stateFile)) return undefined;
  const text = await readFile(stateFile, 'utf8');
  try {
    const state: DevState = JSON.parse(text);
    assert(URL.canParse(state.databaseUrl) && URL.canParse(state.redisUrl) && state.token);
    return state;
  } catch {
    throw new Error(`${stateFile} is damaged. Remove it: "dev" then makes new passwords.`);
  }
}

/** The state, if `dev` is running. It is if its MySQL answers, since the two stop together. */
export async function readRunningState(): Promise<DevState | undefined> {
  const state = await readState();
  if (!state) return undefined;
  return pingMysql(state.databaseUrl).then(
    () => state,
    () => undefined,
  );
}

export async function writeState(state: DevState): Promise<void> {
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  // The state holds passwords, and the directory may be inside the user's git repository.
  await writeFile(join(dataDirectory, '.gitignore'), '*\n');
  await writeFile(`${stateFile}.new`, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600 });
  await rename(`${stateFile}.new`, stateFile);
}

/** What `shopgraph token` signs with. */
export function devKeyOf({ token }: DevState): Uint8Array {
  return createHmac('sha256', token).update('jwt').digest();
}

/** The servers of `dev` use no TLS, so this overrides any TLS settings in the shell. */
export function devEnvironment({ databaseUrl, redisUrl }: DevState): Environment {
  return {
    DATABASE_URL: databaseUrl,
    DATABASE_REPLICA_URL: undefined,
    DATABASE_SSL: undefined,
    DATABASE_CA_FILE: undefined,
    REDIS_URL: redisUrl,
    REDIS_CA_FILE: undefined,
  };
}
