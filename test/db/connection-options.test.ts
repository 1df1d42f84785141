import { expect, it } from 'vitest';
import { connectionOptions } from '../../src/db/connection-options.ts';

const URL = 'mysql://app:s3cret@db.example/shops';

it('decodes each part of the URL', () => {
  expect(
    connectionOptions({ url: 'mariadb://a%40b:p%23%2F@[::1]:3307/my%20db?socket=/run/m.sock' }),
  ).toMatchObject({
    user: 'a@b',
    password: 'p#/',
    host: '::1',
    port: 3307,
    database: 'my db',
    socketPath: '/run/m.sock',
  });
});

it.each([
  [{}, '', undefined],
  [{}, '?ssl-mode=disabled', undefined],
  [{ ssl: 'required' }, '', { rejectUnauthorized: false, verifyIdentity: false }],
  [{ ssl: 'off' }, '?ssl-mode=REQUIRED', { rejectUnauthorized: false, verifyIdentity: false }],
  [{}, '?ssl-mode=VERIFY_CA', { rejectUnauthorized: true, verifyIdentity: false }],
  [{ ssl: 'verify' }, '?ssl-mode=REQUIRED', { rejectUnauthorized: true, verifyIdentity: true }],
  [
    { ssl: 'required', ca: 'PEM' },
    '',
    { ca: 'PEM', rejectUnauthorized: true, verifyIdentity: false },
  ],
  [{ ca: 'PEM' }, '', { ca: 'PEM', rejectUnauthorized: true, verifyIdentity: true }],
] as const)('takes the stricter TLS of %j and %j', (settings, query, ssl) => {
  expect(connectionOptions({ ...settings, url: URL + query }).ssl).toEqual(ssl);
});

it.each([
  ['mysql://a:b@127.0.0.1/c', true],
  ['mysql://a:b@localhost/c?allowPublicKeyRetrieval=false', false],
  [URL, false],
  [`${URL}?allowPublicKeyRetrieval=true`, true],
])("decides for %s whether to trust the server's key: %s", (url, allowed) => {
  expect(connectionOptions({ url }).allowPublicKeyRetrieval).toBe(allowed);
});

it.each([
  [{ url: 'postgres://app:s3cret@db.example/shops' }, 'must look like mysql://'],
  [{ url: 'mysql://app:s3cret#@db.example/shops' }, 'percent-encoded'],
  [{ url: 'mysql://app:s3cret%@db.example/shops' }, '%25'],
  [{ url: 'mysql://app:s3cret@db.example' }, 'the name of a database'],
  [{ url: `${URL}?useSSL=true` }, '"useSSL", which would be ignored'],
  [{ url: `${URL}?ssl-mode=PREFERRED` }, 'ssl-mode must be disabled or required'],
  [{ url: `${URL}?ssl-mode=DISABLED&ssl-mode=REQUIRED` }, 'more than once'],
  [{ url: `${URL}?charset=latin1` }, 'charset must be utf8mb4'],
  [{ url: URL, ssl: 'off', ca: 'PEM' }, 'DATABASE_CA_FILE would be ignored'],
] as const)('refuses %j without showing the password', (settings, message) => {
  expect(() => connectionOptions(settings)).toThrow(message);
  expect(() => connectionOptions(settings)).not.toThrow('s3cret');
});
