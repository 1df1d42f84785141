// An entity cache with Redis alone. Two clients stand in for two processes.
//
//   REDIS_URL=redis://127.0.0.1:6379 npx tsx examples/entity-cache.ts
import { type Cache, CacheClient } from 'shopgraph/cache';

interface User {
  name: string;
  joinedAt: Date;
}

const database = new Map<number, User>([[1, { name: 'first', joinedAt: new Date(0) }]]);

function defineUsers(client: CacheClient): Cache<number, User> {
  return client.define({
    name: 'user',
    async load(ids: number[]): Promise<Map<number, User | undefined>> {
      console.log(`loading ${ids}`);
      return new Map(ids.map((id) => [id, database.get(id)]));
    },
  });
}

const options = {
  redis: process.env.REDIS_URL ?? 'redis://127.0.0.1:6379',
  prefix: `example:${Date.now()}:`,
};
const [one, two] = await Promise.all([CacheClient.connect(options), CacheClient.connect(options)]);
const [usersOnOne, usersOnTwo] = [defineUsers(one), defineUsers(two)];

// One load serves both clients, and the user who does not exist is remembered too.
await usersOnOne.getMany([1, 2]);
const [user, nobody] = await usersOnTwo.getMany([1, 2]);
console.log(user?.name, user?.joinedAt.getUTCFullYear(), nobody);

// Once invalidate resolves, no client can return the old user.
database.set(1, { name: 'second', joinedAt: new Date(0) });
await usersOnOne.invalidate([1]);
console.log((await usersOnTwo.get(1))?.name);

await Promise.all([one.close(), two.close()]);
