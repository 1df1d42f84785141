import { invalid } from '../../api/check.ts';

export interface RedisAddress {
  readonly topology: 'single' | 'cluster' | 'sentinel';
  readonly tls: boolean;
  readonly nodes: [Node, ...Node[]];
  readonly username: string | undefined;
  readonly password: string | undefined;
  readonly db: number;
  /** The name under which the sentinels know the master. */
  readonly masterName: string;
  readonly sentinelUsername: string | undefined;
  readonly sentinelPassword: string | undefined;
  readonly family: number;
}

interface Node {
  readonly host: string;
  readonly port: number;
}

// Several hosts do not make a WHATWG URL, so the parts are cut out first.
const PARTS =
  /^(rediss?)(?:\+(cluster|sentinel))?:\/\/(?:(.*)@)?([^/?#]+)(?:\/([^?#]*))?(?:\?(.*))?$/i;
const NODE = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;

/** No error repeats any part of the URL, which may hold a password. */
export function parseRedisUrl(url: string): RedisAddress {
  const [, scheme, kind, credentials = '', hosts, path = '', query] = PARTS.exec(url.trim()) ?? [];
  if (!scheme || !hosts) {
    throw invalid(
      'A Redis URL must look like redis://host:port, rediss://host:port, ' +
        'redis+cluster://host:port,host:port or redis+sentinel://host:port,host:port/name.',
    );
  }
  const topology = (kind?.toLowerCase() ?? 'single') as RedisAddress['topology'];
  const nodes = hosts.split(',').map((node) => parseNode(node, topology));
  if (topology === 'single' && nodes.length > 1) {
    throw invalid(
      'A Redis URL with several hosts must start with redis+cluster or redis+sentinel.',
    );
  }

  const segments = path.split('/').filter(Boolean);
  const masterName = topology === 'sentinel' ? decode(segments.shift()) : '';
  if (masterName === undefined) {
    throw invalid("A Sentinel URL must end with the master's name, as in /mymaster.");
  }
  const db = segments.join('/') || '0';
  if (!/^\d+$/.test(db) || (topology === 'cluster' && db !== '0')) {
    throw invalid("A Redis URL's path must be a database number, and a cluster has only 0.");
  }

  const parameters = new URLSearchParams(query);
  const known = [
    'family',
    ...(topology === 'sentinel' ? ['sentinelUsername', 'sentinelPassword'] : []),
  ];
  const family = parameters.get('family') ?? '0';
  if ([...parameters.keys()].some((name) => !known.includes(name)) || !/^[046]$/.test(family)) {
    throw invalid(
      `This Redis URL takes no parameters but ${known.join(', ')}, and family is 0, 4 or 6.`,
    );
  }

  const [username, ...password] = credentials.split(':');
  return {
    topology,
    tls: scheme.toLowerCase() === 'rediss',
    nodes: nodes as RedisAddress['nodes'],
    username: decode(username),
    password: decode(password.join(':')),
    db: Number(db),
    masterName,
    sentinelUsername: parameters.get('sentinelUsername') ?? undefined,
    sentinelPassword: parameters.get('sentinelPassword') ?? undefined,
    family: Number(family),
  };
}

function parseNode(text: string, topology: RedisAddress['topology']): Node {
  const [, ipv6, host = ipv6, port = topology === 'sentinel' ? 26379 : 6379] =
    NODE.exec(text) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 65_535) {
    throw invalid('Each host in a Redis URL must be host or host:port, with a port up to 65535.');
  }
  return { host, port: Number(port) };
}

function decode(text: string | undefined): string | undefined {
  try {
    return text ? decodeURIComponent(text) : undefined;
  } catch {
    throw invalid('In a Redis URL, a "%" in a name or a password must be written as %25.');
  }
}
