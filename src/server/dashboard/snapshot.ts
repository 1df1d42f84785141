type Tier = 'memo' | 'lru' | 'redis' | 'mysql' | 'none';

interface Member {
  label: string;
  port?: number;
}

/** What the server tells the dashboard's page. The page turns two of these into rates. */
export interface Snapshot {
  /** Host name and process id. Behind a balancer, two snapshots may be of different instances. */
  instance: string;
  uptimeMs: number;
  /** Upper bounds of the buckets of request time. One more bucket takes the rest. */
  boundsMs: readonly number[];
  /** For each tier, how many requests have fallen in each bucket. */
  requests: Record<Tier, number[]>;
  /** How many of each tier's requests were answered with an error, or as stale. */
  outcomes: Record<'failed' | 'stale', Record<Tier, number>>;
  queries: { read: number; write: number };
  lru: { bytes: number; maxBytes: number; entries: number };
  health: {
    mysql: boolean;
    redis: boolean;
    redisRefusesWrites: boolean;
    lease: boolean;
    triggers: string;
  };
  hotKeys: readonly { key: string; reads: number }[];
  /** Null when the change log does not answer. */
  members: readonly (Member & { id: string; cursor: number; lag: number })[] | null;
  lost: readonly (Member & { silentMs: number })[];
}
