/** Tells who is calling, and with what rights, from a static token or a JWT. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { GraphQLError } from 'graphql';
import {
  createRemoteJWKSet,
  errors,
  type JWTPayload,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
  jwtVerify,
} from 'jose';
import { ADMIN, parseId, type Rights, type Viewer } from '../../catalog/index.ts';
import type { RepeatLog } from '../monitoring/logging/index.ts';
import type { Settings } from '../settings/settings.ts';

export interface Caller {
  /** For the log: a JWT's subject, or which static token it was. */
  readonly name: string;
  /** Tells this token from every other. */
  readonly digest: string;
  readonly rights: Rights;
  readonly readsMetrics: boolean;
  /** Undefined for a static token, and for a JWT that names nobody. */
  readonly viewer?: Viewer | undefined;
  /** When a JWT expires, in milliseconds since 1970. */
  readonly expiresAt?: number | undefined;
}

export interface TokenError {
  readonly code: 'UNAUTHENTICATED' | 'FORBIDDEN' | 'UNAVAILABLE';
  readonly message: string;
}

/** An error matters only where a token is needed. Public data is served whatever the header says. */
export type Token = Caller | TokenError;

/** With `waitForKeys` false, a JWT whose key has yet to be fetched gets `KEYS_PENDING` at once. */
export type Authenticate = (
  authorization: string | undefined,
  waitForKeys?: boolean,
) => Promise<Token>;

const KEY_SERVER_TIMEOUT_MS = 3_000;
/** How far the issuer's clock may be from ours, for `exp` and `nbf`. */
const CLOCK_TOLERANCE_SECONDS = 5;

export const NO_TOKEN: TokenError = {
  code: 'UNAUTHENTICATED',
  message: 'This needs a token, sent as "Authorization: Bearer <token>".',
};
const BAD_TOKEN: TokenError = { code: 'UNAUTHENTICATED', message: 'The token is not valid.' };
export const EXPIRED: TokenError = { code: 'UNAUTHENTICATED', message: 'The token has expired.' };
export const NO_KEYS: TokenError = {
  code: 'UNAVAILABLE',
  message: 'The token cannot be checked now, because the key server does not answer.',
};
export const KEYS_PENDING: TokenError = { ...NO_KEYS };

export function isCaller(token: Token): token is Caller {
  return 'rights' in token;
}

/** Throws the error for the client, if the token is not good. */
export function rightsOf(token: Token): Rights {
  if (isCaller(token)) return token.rights;
  throw errorOf(token);
}

/** A token that cannot be checked now must not pass for that of somebody who is signed out. */
export function viewerOf(token: Token): Viewer | null {
  if (isCaller(token)) return token.viewer ?? null;
  if (token.code === 'UNAVAILABLE') throw errorOf(token);
  return null;
}

export function errorOf({ message, code }: TokenError): GraphQLError {
  return new GraphQLError(message, { extensions: { code } });
}

/** `devKey` signs the JWTs of `shopgraph token`. No setting can give it, so only `dev` does. */
export function createAuthenticator(
  settings: Settings['auth'],
  warn: RepeatLog,
  devKey?: Uint8Array,
): Authenticate {
  const staticTokens = [
    ...staticCallers('ADMIN_TOKEN', settings.adminTokens, ADMIN),
    ...staticCallers('METRICS_TOKEN', settings.metricsTokens, { isAdmin: false }),
  ];
  const { jwksUrl } = settings.jwt;
  const verifyJwt = jwksUrl && createJwtVerifier(jwksUrl, settings.jwt, warn);

  return async (authorization, waitForKeys = true) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    if (token === undefined) return NO_TOKEN;
    // Digests have one length, and every one is compared, so the time taken tells nothing.
    const presented = digest(token);
    const [match] = staticTokens.filter((known) => timingSafeEqual(known.digest, presented));
    if (match) return match.caller;
    const ofDev =
      devKey && (await verify(token, async () => devKey, { algorithms: ['HS256'] }, warn));
    if (ofDev && ofDev !== BAD_TOKEN) return ofDev;
    return verifyJwt ? verifyJwt(token, waitForKeys) : BAD_TOKEN;
  };
}

/** Each is named by its place in the setting, since even a hash would help to guess a weak token. */
function staticCallers(
  setting: string,
  tokens: readonly string[] | undefined,
  rights: Rights,
): { digest: Buffer; caller: Caller }[] {
  return (tokens ?? []).map((token, index) => ({
    digest: digest(token),
    caller: {
      name: `${setting}#${index + 1}`,
      digest: digest(token).toString('base64'),
      rights,
      readsMetrics: true,
    },
  }));
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

function createJwtVerifier(
  jwksUrl: string,
  { issuer, audience }: Settings['auth']['jwt'],
  warn: RepeatLog,
): (token: string, waitForKeys: boolean) => Promise<Token> {
  const keys = createRemoteJWKSet(new URL(jwksUrl), { timeoutDuration: KEY_SERVER_TIMEOUT_MS });
  // A key that is at hand comes within this turn of the event loop. A fetch goes on regardless.
  const keysAtHand: JWTVerifyGetKey = (header, token) =>
    Promise.race([keys(header, token), nextTurn().then(() => Promise.reject(KEYS_PENDING))]);

  return (token, waitForKeys) =>
    verify(token, waitForKeys ? keys : keysAtHand, { issuer, audience }, warn);
}

async function verify(
  token: string,
  keys: JWTVerifyGetKey,
  expected: JWTVerifyOptions,
  warn: RepeatLog,
): Promise<Token> {
  try {
    const options = {
      ...expected,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    };
    return callerOf((await jwtVerify(token, keys, options)).payload, token);
  } catch (error) {
    if (error === KEYS_PENDING) return KEYS_PENDING;
    if (error instanceof errors.JWTExpired) return EXPIRED;
    if (!isKeyServerFault(error)) return BAD_TOKEN;
    warn({ err: error }, 'The keys at JWKS_URL cannot be read');
    return NO_KEYS;
  }
}

function callerOf(claims: JWTPayload, token: string): Caller {
  const scopes = scopesOf(claims);
  const id = String(claims.sub ?? claims.client_id ?? '');
  const isAdmin = scopes.includes('shops:write');
  return {
    name: `jwt:${id}`,
    viewer: id ? { id, scopes, claims } : undefined,
    digest: digest(token).toString('base64'),
    rights: { isAdmin, shopIds: scopes.includes('shops:own') ? shopIdsOf(claims) : undefined },
    readsMetrics: isAdmin || scopes.includes('metrics:read'),
    expiresAt: claims.exp && claims.exp * 1000,
  };
}

/** Ids may be strings or numbers. Anything else owns nothing. */
function shopIdsOf({ shop_ids: listed }: JWTPayload): Set<number> {
  const ids = (Array.isArray(listed) ? listed : [])
    .filter((id) => typeof id === 'string' || typeof id === 'number')
    .map((id) => parseId(String(id)));
  return new Set(ids.filter((id) => id !== undefined));
}

/**
 * RFC 9068 has `scope`, a string with spaces. Okta and Entra write `scp`, Okta as an array. Entra
 * gives the rights of an application, as opposed to a user, in `roles`.
 */
function scopesOf({ scope, scp, roles }: JWTPayload): string[] {
  return [scope, scp, roles]
    .flatMap((claim) => (typeof claim === 'string' ? claim.split(' ') : claim))
    .filter((one): one is string => typeof one === 'string' && one !== '');
}

/** jose passes on what `fetch` throws, and uses its base class for a bad status or bad JSON. */
function isKeyServerFault(error: unknown): boolean {
  return (
    !(error instanceof errors.JOSEError) ||
    error instanceof errors.JWKSTimeout ||
    error instanceof errors.JWKSInvalid ||
    error.code === errors.JOSEError.code
  );
}
