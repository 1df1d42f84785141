/** The kinds of value that a variable can hold. `expected` completes "NAME must be ...". */
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';

export interface Value<T> {
  readonly expected: string;
  /** Undefined for text that it does not accept. */
  parse(text: string): T | undefined;
}

function value<T>(expected: string, parse: Value<T>['parse']): Value<T> {
  return { expected, parse };
}

export const anyText: Value<string> = value('text', (text) => text);

export function matching(pattern: RegExp, expected: string): Value<string> {
  return value(expected, (text) => (pattern.test(text) ? text : undefined));
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): Value<number> {
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  return value(`a whole number ${range}`, (text) =>
    /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined,
  );
}

export const workers: Value<number> = value('auto, or a whole number from 1 to 256', (text) =>
  text.toLowerCase() === 'auto' ? availableParallelism() : integer(1, 256).parse(text),
);

export function oneOf<const T extends string>(...choices: T[]): Value<T> {
  return value(`one of ${choices.join(', ')}`, (text) =>
    choices.find((choice) => choice === text.toLowerCase()),
  );
}

export const onOff: Value<boolean> = value('on or off', (text) =>
  /^(on|true|1|off|false|0)$/i.test(text) ? /^(on|true|1)$/i.test(text) : undefined,
);

export const mysqlUrl: Value<string> = value(
  'a URL such as mysql://user:password@host:3306/database',
  (text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return url?.protocol === 'mysql:' && url.hostname && url.pathname.length > 1 ? text : undefined;
  },
);

export const redisUrl: Value<string> = matching(
  /^rediss?(\+cluster|\+sentinel)?:\/\/\S+$/,
  'a redis://, rediss://, redis+cluster:// or redis+sentinel:// URL',
);

/** Whoever can answer for this URL can mint tokens, so plain HTTP is for loopback alone. */
export const keyServerUrl: Value<string> = value(
  'an https:// URL (http:// on loopback)',
  (text) => {
    if (!URL.canParse(text)) return undefined;
    const { protocol, hostname } = new URL(text);
    const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
    return protocol === 'https:' || (protocol === 'http:' && loopback) ? text : undefined;
  },
);

/** The variable holds a path, and the setting is the content of that file. */
export const certificateFile: Value<string> = value(
  'the path of a readable PEM certificate',
  (path) => {
    try {
      const pem = readFileSync(path, 'utf8');
      return pem.includes('-----BEGIN CERTIFICATE-----') ? pem : undefined;
    } catch {
      return undefined;
    }
  },
);

function split(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export const tokens: Value<string[]> = value(
  'one or more tokens of visible ASCII characters, with commas between them',
  (text) => {
    const items = split(text);
    return items.length > 0 && items.every((item) => /^[!-~]+$/.test(item)) ? items : undefined;
  },
);

/** Gives each origin as a browser writes it: lower case, no default port, no final slash. */
export const origins: Value<'*' | string[]> = value(
  '*, or origins such as https://shop.example.com with commas between them',
  (text) => {
    if (text === '*') return text;
    const items = split(text);
    if (items.length === 0 || !items.every((item) => URL.canParse(item))) return undefined;
    const urls = items.map((item) => new URL(item));
    const bare = urls.every(
      (url) => url.host && !url.host.includes('*') && url.pathname.length <= 1,
    );
    return bare ? urls.map((url) => `${url.protocol}//${url.host}`) : undefined;
  },
);

export interface Rate {
  readonly requests: number;
  readonly windowMs: number;
}

const WINDOW_MS: Readonly<Record<string, number>> = { s: 1_000, m: 60_000, h: 3_600_000 };

export const rate: Value<Rate | false> = value(
  'off, or a number of requests for each second, minute or hour, such as 600/m',
  (text) => {
    if (/^off$/i.test(text)) return false;
    const [, requests, unit = 'm'] =
      /^([1-9]\d{0,8})(?:\s*\/\s*(s|sec|second|m|min|minute|h|hour))?$/.exec(text) ?? [];
    const windowMs = WINDOW_MS[unit.charAt(0)];
    return requests && windowMs ? { requests: Number(requests), windowMs } : undefined;
  },
);

/** How many proxies stand in front of the server, or their addresses. */
export const proxies: Value<number | string[]> = value(
  'off, on, the number of proxies in front of the server, or their addresses or CIDR ranges',
  (text) => {
    if (/^(off|false)$/i.test(text)) return 0;
    if (/^(on|true)$/i.test(text)) return 1;
    if (/^\d$/.test(text)) return Number(text);
    const items = split(text);
    return items.length > 0 && items.every(isAddressRange) ? items : undefined;
  },
);

function isAddressRange(text: string): boolean {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/([1-9]\d*))?$/.exec(text) ?? [];
  const version = isIP(address);
  return version !== 0 && Number(bits) <= (version === 4 ? 32 : 128);
}
