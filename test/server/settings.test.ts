import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import {
  readDatabaseSettings,
  readSettings,
  SettingsError,
  settingNames,
} from '../../src/server/index.ts';

const required = { DATABASE_URL: 'mysql://u:p@db/shops', REDIS_URL: 'redis://cache' };
const read = (env: Record<string, string>) => readSettings({ ...required, ...env });

describe('settings', () => {
  it.each([
    ['PORT', '70000', 'a whole number from 0 to 65535'],
    ['PORT', '40 00', 'a whole number from 0 to 65535'],
    ['CACHE_TTL_MS', '30m', 'a whole number of at least 1'],
    ['CACHE_TTL_MS', '0', 'a whole number of at least 1'],
    ['CACHE_STRATEGY', 'fast', 'one of auto, pass-through, mutex, logical, pinned'],
    ['CACHE_PREFIX', '{shop}:', 'text without spaces or braces'],
    ['RESPONSE_MEMO', 'maybe', 'on or off'],
    ['CORS_ORIGINS', 'shop.example.com', 'origins such as'],
    ['CORS_ORIGINS', 'https://*.example.com', 'origins such as'],
    ['CORS_ORIGINS', 'https://example.com/shop', 'origins such as'],
    ['RATE_LIMIT', '10/day', 'such as 600/m'],
    ['TRUST_PROXY', '10.0.0.0/33', 'CIDR ranges'],
    ['REDIS_CA_FILE', '/no/such/file', 'a readable PEM certificate'],
    ['REQUEST_TIMEOUT_MS', '99999999999', 'a whole number from 1 to'],
    ['CACHE_LRU_MAX_BYTES', '1023', '1024'],
  ])('refuses %s=%s, and says what was expected', (name, value, expected) => {
    const attempt = () => read({ [name]: value });
    expect(attempt).toThrow(SettingsError);
    expect(attempt).toThrow(new RegExp(`^${name} must be .*${expected}.*, but it is "`));
  });

  it('names every wrong setting at once, and both URLs when they are missing', () => {
    expect(() => readSettings({ PORT: 'x' })).toThrow(/DATABASE_URL.*not set.*REDIS_URL.*PORT/);
    expect(readDatabaseSettings({ DATABASE_URL: required.DATABASE_URL }).url).toContain('shops');
  });

  it.each([
    ['DATABASE_URL', 'postgres://user:hunter2@db/shops'],
    ['REDIS_URL', 'cache:6379,password=hunter2'],
    ['JWKS_URL', 'http://user:hunter2@keys.example/jwks'],
    ['ADMIN_TOKEN', 'hunter2 hunter2'],
  ])('does not repeat a wrong %s, which may hold a secret', (name, value) => {
    expect(() => read({ [name]: value })).toThrow(new RegExp(`^${name} must be (?!.*hunter2)`));
  });

  it('wants an issuer and an audience with a key server', () => {
    expect(() => read({ JWKS_URL: 'https://keys.example/jwks' })).toThrow(
      'JWT_ISSUER and JWT_AUDIENCE must be set too',
    );
  });

  it('reads values as people write them', () => {
    expect(
      read({
        PORT: ' 8080\r',
        HOST: '',
        LOG_LEVEL: 'DEBUG',
        INTROSPECTION: 'false',
        ADMIN_TOKEN: 'old, new,',
        CACHE_TTL_MS: '3000',
        RATE_LIMIT: '100 / minute',
        TRUST_PROXY: '10.0.0.0/8, ::1',
      }),
    ).toMatchObject({
      port: 8080,
      host: '127.0.0.1',
      logLevel: 'debug',
      introspection: false,
      auth: { adminTokens: ['old', 'new'] },
      cache: { ttlMs: 3_000, jitterMs: 1_000 },
      rateLimit: { requests: 100, windowMs: 60_000 },
      trustProxy: ['10.0.0.0/8', '::1'],
    });
  });
});

describe('the docs', () => {
  const rows = [
    ...readFileSync(packagePath('docs/settings.md'), 'utf8').matchAll(
      /^\| `([A-Z_]+)` +\| (?:`(.+?)`)?/gm,
    ),
  ].map(([, name = '', value]) => ({ name, value }));

  it('have a row for each setting and no other', () => {
    expect(rows.map(({ name }) => name).sort()).toEqual([...settingNames].sort());
  });

  it('give the defaults that the server has', () => {
    const stated = rows.filter(({ value }) => value !== undefined);
    expect(stated.length).toBeGreaterThan(5);
    for (const { name, value = '' } of stated) {
      expect(settingNames).toContain(name);
      expect(read({ [name]: value }), name).toEqual(read({}));
    }
  });
});
