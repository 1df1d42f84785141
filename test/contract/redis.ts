import { onTestFinished } from 'vitest';
import { createRedis } from '../../src/cache/adapters/redis/connect.ts';
import { RedisLink } from '../../src/cache/adapters/redis/link.ts';
import { Events } from '../../src/cache/observe/events.ts';
import { redisUrl } from '../support/servers.ts';

/** A link to the shared Redis, closed when the test ends. */
export async function linkToRedis() {
  const link = new RedisLink(createRedis(redisUrl()), 10_000, new Events(), 'contract:');
  onTestFinished(() => link.close());
  await link.connect();
  return link;
}
