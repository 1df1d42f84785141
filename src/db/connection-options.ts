/** Turns `DATABASE_URL` and the TLS settings into mysql2's options. An unknown part is an error. */
import { connect, isIP, type Socket } from 'node:net';
import type { ConnectionOptions } from 'mysql2/promise';
import { KEEP_ALIVE_MS } from '../connections/pool.ts';

export interface DatabaseSettings {
  /** `mysql://user:password@host:port/database`. */
  readonly url: string;
  /** A replica of that database, in the same form. `ssl` and `ca` apply to it too. */
  readonly replicaUrl?: string | undefined;
  /** If the URL has an `ssl-mode` too, the stricter of the two applies. */
  readonly ssl?: 'off' | 'required' | 'verify' | undefined;
  /** The certificates to trust, in PEM. Without a TLS mode, giving them means `verify`. */
  readonly ca?: string | undefined;
}

const CONNECT_TIMEOUT_MS = 2_000;
const PARAMETERS = ['ssl-mode', 'socket', 'charset', 'allowPublicKeyRetrieval'];
const LOOPBACK = /^(localhost|::1|127\.\d+\.\d+\.\d+)$/;

/** MySQL's own names, from the least strict to the most. */
const SSL_MODES = ['DISABLED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'] as const;
type SslMode = (typeof SSL_MODES)[number];
const SSL_MODE_OF = { off: 'DISABLED', required: 'REQUIRED', verify: 'VERIFY_IDENTITY' } as const;

/** Throws a one-line error, which never holds the password, if the settings cannot be honoured. */
export function connectionOptions(settings: DatabaseSettings): ConnectionOptions {
  const url = parseUrl(settings.url);
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const port = Number(url.port || 3306);
  const socketPath = url.searchParams.get('socket');
  choice(url, 'charset', ['UTF8MB4']);
  const keyRetrieval = choice(url, 'allowPublicKeyRetrieval', ['TRUE', 'FALSE']);
  const mode = sslMode(settings, choice(url, 'ssl-mode', SSL_MODES));

  const options: ConnectionOptions = {
    host,
    port,
    user: decode(url.username),
    password: decode(url.password),
    database: decode(url.pathname.slice(1)),
    charset: 'utf8mb4',
    timezone: 'Z',
    // A load goes in one round trip with its proof, and a commit with its record.
    multipleStatements: true,
    connectTimeout: CONNECT_TIMEOUT_MS,
    keepAliveInitialDelay: KEEP_ALIVE_MS,
    // Without TLS, MySQL 8 wants the password encrypted with a public key that it sends first. On
    // a network, an attacker in between could send their own key instead.
    allowPublicKeyRetrieval: keyRetrieval ? keyRetrieval === 'TRUE' : LOOPBACK.test(host),
    // Otherwise the driver captures a stack trace for every statement.
    trace: false,
  };
  if (socketPath) options.socketPath = socketPath;
  if (mode !== 'DISABLED') {
    options.ssl = {
      ...(settings.ca && { ca: settings.ca }),
      rejectUnauthorized: mode !== 'REQUIRED' || settings.ca !== undefined,
      verifyIdentity: mode === 'VERIFY_IDENTITY',
    };
  }
  if (mode === 'VERIFY_IDENTITY' && isIP(host) && !socketPath) {
    options.stream = () => socketForAddress(host, port);
  }
  return options;
}

export function replicaOptions(settings: DatabaseSettings): ConnectionOptions | undefined {
  if (settings.replicaUrl === undefined) return undefined;
  try {
    return connectionOptions({ ...settings, url: settings.replicaUrl });
  } catch (error) {
    throw new Error((error as Error).message.replace('DATABASE_URL', 'DATABASE_REPLICA_URL'));
  }
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !['mysql:', 'mariadb:'].includes(url.protocol) || url.hash) {
    throw new Error(
      'DATABASE_URL must look like mysql://user:password@host:3306/database, ' +
        'with any # / ? or % in the password percent-encoded.',
    );
  }
  if (url.pathname.length <= 1) throw new Error('DATABASE_URL must end in the name of a database.');
  for (const name of url.searchParams.keys()) {
    if (!PARAMETERS.includes(name)) {
      throw new Error(
        `DATABASE_URL has the parameter ${JSON.stringify(name)}, which would be ignored. ` +
          `It may have ${PARAMETERS.join(', ')}.`,
      );
    }
    if (url.searchParams.getAll(name).length > 1) {
      throw new Error(`DATABASE_URL has the parameter ${name} more than once.`);
    }
  }
  return url;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new Error('DATABASE_URL has a % that starts no escape. Write it as %25.');
  }
}

function choice<T extends string>(url: URL, name: string, allowed: readonly T[]): T | undefined {
  const value = url.searchParams.get(name)?.toUpperCase();
  const chosen = allowed.find((candidate) => candidate === value);
  if (value !== undefined && chosen === undefined) {
    throw new Error(`In DATABASE_URL, ${name} must be ${allowed.join(' or ').toLowerCase()}.`);
  }
  return chosen;
}

function sslMode({ ssl, ca }: DatabaseSettings, fromUrl: SslMode | undefined): SslMode {
  const given = [fromUrl, ssl && SSL_MODE_OF[ssl]];
  const mode = SSL_MODES.findLast((candidate) => given.includes(candidate));
  if (mode === 'DISABLED' && ca) {
    throw new Error('DATABASE_CA_FILE would be ignored, because TLS is off. Set DATABASE_SSL.');
  }
  return mode ?? (ca ? 'VERIFY_IDENTITY' : 'DISABLED');
}

/**
 * A socket whose TLS certificate will be checked against the IP address `host`. For an address,
 * mysql2 gives Node no name to check. Node then uses the socket's `_host`, which only a DNS lookup
 * sets, or else "localhost". `test/db/own-server.test.ts` checks this against a real server.
 */
function socketForAddress(host: string, port: number): Socket {
  const keepAlive = { keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };
  return Object.assign(connect({ host, port, noDelay: true, ...keepAlive }), { _host: host });
}
