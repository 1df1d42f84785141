/** Decides whether an `Authorization` header carries a token: a static one, or a JWT. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import type { RepeatLog } from './logging/index.ts';
import type { AuthSettings } from './settings/settings.ts';

export interface TokenError {
  readonly code: 'UNAUTHENTICATED' | 'FORBIDDEN' | 'UNAVAILABLE';
  readonly message: string;
}

/** An error matters only where a token is needed. Public data is served whatever the header says. */
export type TokenCheck = 'granted' | TokenError;

/** With `waitForKeys` false, a JWT whose key has yet to be fetched gets `KEYS_PENDING` at once. */
export type Authenticate = (
  authorization: string | undefined,
  waitForKeys?: boolean,
) => Promise<TokenCheck>;

const SCOPE = 'shops:write';
const KEY_SERVER_TIMEOUT_MS = 3_000;
/** How far the issuer's clock may be from ours, for `exp` and `nbf`. */
const CLOCK_TOLERANCE_SECONDS = 5;

export const NO_TOKEN: TokenError = {
  code: 'UNAUTHENTICATED',
  message: 'This needs a token, sent as "Authorization: Bearer <token>".',
};
const BAD_TOKEN: TokenError = { code: 'UNAUTHENTICATED', message: 'The token is not valid.' };
const EXPIRED: TokenError = { code: 'UNAUTHENTICATED', message: 'The token has expired.' };
const NO_SCOPE: TokenError = { code: 'FORBIDDEN', message: `The token lacks the scope ${SCOPE}.` };
const NO_KEYS: TokenError = {
  code: 'UNAVAILABLE',
  message: 'The token cannot be checked now, because the key server does not answer.',
};
export const KEYS_PENDING: TokenError = { ...NO_KEYS };

export function createAuthenticator(settings: AuthSettings, warn: RepeatLog): Authenticate {
  const adminDigests = settings.adminTokens.map(digest);
  const verifyJwt = settings.jwt && createJwtVerifier(settings.jwt, warn);

  return async (authorization, waitForKeys = true) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    if (token === undefined) return NO_TOKEN;
    // Digests have one length, and every one is compared, so the time taken tells nothing.
    const presented = digest(token);
    if (adminDigests.filter((known) => timingSafeEqual(known, presented)).length > 0) {
      return 'granted';
    }
    return verifyJwt ? verifyJwt(token, waitForKeys) : BAD_TOKEN;
  };
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

function createJwtVerifier(
  { jwksUrl, issuer, audience }: NonNullable<AuthSettings['jwt']>,
  warn: RepeatLog,
): (token: string, waitForKeys: boolean) => Promise<TokenCheck> {
  const keys = createRemoteJWKSet(new URL(jwksUrl), { timeoutDuration: KEY_SERVER_TIMEOUT_MS });
  // A key that is at hand comes within this turn of the event loop. A fetch goes on regardless.
  const keysAtHand: JWTVerifyGetKey = (header, token) =>
    Promise.race([keys(header, token), nextTurn().then(() => Promise.reject(KEYS_PENDING))]);

  return async (token, waitForKeys) => {
    try {
      const { payload } = await jwtVerify(token, waitForKeys ? keys : keysAtHand, {
        issuer,
        audience,
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return scopesOf(payload).includes(SCOPE) ? 'granted' : NO_SCOPE;
    } catch (error) {
      if (error === KEYS_PENDING) return KEYS_PENDING;
      if (error instanceof errors.JWTExpired) return EXPIRED;
      if (!isKeyServerFault(error)) return BAD_TOKEN;
      warn({ err: error }, 'The keys at JWKS_URL cannot be read');
      return NO_KEYS;
    }
  };
}

/**
 * RFC 9068 has `scope`, a string with spaces. Okta and Entra write `scp`, Okta as an array. Entra
 * gives the rights of an application, as opposed to a user, in `roles`.
 */
function scopesOf({ scope, scp, roles }: JWTPayload): unknown[] {
  return [scope, scp, roles].flatMap((claim) =>
    typeof claim === 'string' ? claim.split(' ') : claim,
  );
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
