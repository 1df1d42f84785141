/** Reads the environment into settings, and refuses one that is wrong before anything starts. */
import type { DatabaseSettings } from '../../db/index.ts';
import { databaseVariables, soleWriterVariable, type Variable, variables } from './variables.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A group of variables, with each replaced by its value. */
type Values<Group> =
  Group extends Variable<infer T> ? T : { readonly [Key in keyof Group]: Values<Group[Key]> };

export type Settings = Values<typeof variables>;
export type Limits = Settings['limits'];

/** Its message has a sentence for each wrong variable. */
export class SettingsError extends Error {
  override readonly name: string = 'SettingsError';
}

export const settingNames: readonly string[] = listed(variables).map(({ name }) => name);

/** For commands that need no Redis. */
export function readDatabaseSettings(env: Environment): DatabaseSettings {
  return read(databaseVariables, env);
}

export function readSoleWriter(env: Environment): boolean {
  return read({ soleWriter: soleWriterVariable }, env).soleWriter;
}

export function readSettings(env: Environment): Settings {
  const settings = read(variables, env);
  const { auth, cache } = settings;
  if (auth.metricsTokens?.some((token) => auth.adminTokens?.includes(token))) {
    throw new SettingsError('METRICS_TOKEN must differ from ADMIN_TOKEN, or it could write too.');
  }
  // Without an issuer and an audience, a token that was made for another service would pass.
  const unset = listed(variables.auth.jwt).flatMap(({ name }) => (textOf(name, env) ? [] : name));
  if (unset.length > 0 && Object.values(auth.jwt).some(Boolean)) {
    throw new SettingsError(
      `${unset.join(' and ')} must be set too: JWTs need JWKS_URL, JWT_ISSUER and JWT_AUDIENCE.`,
    );
  }
  const jitterMs = cache.jitterMs ?? Math.floor(cache.ttlMs / 3);
  return { ...settings, cache: { ...cache, jitterMs } };
}

function read<Group extends object>(group: Group, env: Environment): Values<Group> {
  const faults: string[] = [];
  const readNode = (node: object): unknown => {
    if (!isVariable(node)) {
      return Object.fromEntries(Object.entries(node).map(([key, each]) => [key, readNode(each)]));
    }
    const { name, value, fallback, isOptional } = node;
    const text = textOf(name, env) ?? fallback;
    if (text === undefined && isOptional) return undefined;
    const parsed = text === undefined ? undefined : value.parse(text);
    if (parsed === undefined) faults.push(`${name} must be ${value.expected}${found(name, text)}.`);
    return parsed;
  };
  const values = readNode(group);
  if (faults.length > 0) throw new SettingsError(faults.join(' '));
  return values as Values<Group>;
}

/** A variable that is empty, as compose files and `.env` files leave them, counts as unset. */
function textOf(name: string, env: Environment): string | undefined {
  return env[name]?.trim() || undefined;
}

function found(name: string, text: string | undefined): string {
  if (text === undefined) return ', but it is not set';
  const mayHoldSecret = name.endsWith('_URL') || name.endsWith('_TOKEN');
  return mayHoldSecret ? '' : `, but it is ${JSON.stringify(text)}`;
}

function listed(node: object): Variable<unknown>[] {
  return isVariable(node) ? [node] : Object.values(node).flatMap(listed);
}

function isVariable(node: object): node is Variable<unknown> {
  return 'value' in node;
}
