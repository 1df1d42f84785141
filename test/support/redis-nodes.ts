/** What a Cluster and a Sentinel set have in common. */
import { type LocalRedis, waitUntil } from '../../src/local-stack/index.ts';
import { loopback } from '../../src/local-stack/ports.ts';

export function waitUntilSynced(replica: LocalRedis): Promise<void> {
  return waitUntil('a Redis replica to sync', async () =>
    String(await replica.command('INFO', 'replication')).includes('master_link_status:up'),
  );
}

export function hostList(nodes: readonly LocalRedis[]): string {
  return nodes.map(({ port }) => `${loopback}:${port}`).join(',');
}
