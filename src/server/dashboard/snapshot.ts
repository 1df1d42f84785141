/** What the server tells the dashboard's page. The page turns two of these into rates. */
export interface Snapshot {
  /** Host name and process id. Behind a balancer, two snapshots may be of different instances. */
  instance: string;
  uptimeMs: number;
  /** Upper bounds of the buckets of request time. One more bucket takes the rest. */
  boundsMs: readonly number[];
  /** For each tier, how many requests have fallen in each bucket. */
  requests: Record<'memo' | 'lru' | 'redis' | 'mysql' | 'none', number[]>;
  queries: { read: number; write: number };
  lru: { bytes: number; maxBytes: number; entries: number };
  health: { mysql: boolean; redis: boolean; redisRefusesWrites: boolean; lease: boolean };
  hotKeys: readonly { key: string; reads: number }[];
  /** Null when the change log does not answer. */
  members: readonly { id: string; label: string; cursor: number; lag: number }[] | null;
}
