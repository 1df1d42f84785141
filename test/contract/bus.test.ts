import { describe, expect, it, onTestFinished } from 'vitest';
import { memoryBus } from '../../src/cache/adapters/memory/bus.ts';
import { RedisBus } from '../../src/cache/adapters/redis/bus.ts';
import type { Bus } from '../../src/cache/ports.ts';
import { uniquePrefix } from '../support/servers.ts';
import { linkToRedis } from './redis.ts';

/** Each makes a bus, as a function that gives a member its end of it. */
const ADAPTERS: Record<string, () => Promise<(id: string) => Bus>> = {
  async memory() {
    const listeners = new Map();
    return (id) => memoryBus(listeners, id);
  },
  async redis() {
    const [link, prefix] = [await linkToRedis(), uniquePrefix()];
    return (id) => new RedisBus(link, prefix, id);
  },
};

const record = { logId: 'L', seq: 7, nonce: 'n7', previousNonce: 'n6', names: ['shop:7'] };
const last = { logId: 'L', seq: 8, nonce: 'n8' };

describe.each(Object.entries(ADAPTERS))('the %s bus', (_, create) => {
  async function start() {
    const endOf = await create();
    const join = async (id: string) => {
      const [bus, heard] = [endOf(id), [] as unknown[][]];
      onTestFinished(() => bus.close());
      await bus.listen({
        announced: (...message) => heard.push(['announced', ...message]),
        confirmed: (...message) => heard.push(['confirmed', ...message]),
      });
      return { bus, heard };
    };
    return Promise.all(['a', 'b', 'c'].map(join));
  }

  it('announces to every member but the sender', async () => {
    const [a, b, c] = await start();
    a.bus.announce(record);
    b.bus.announce(last);
    const [fromA, fromB] = [
      ['announced', 'a', record],
      ['announced', 'b', last],
    ];
    await expect
      .poll(() => [a.heard, b.heard, c.heard])
      .toEqual([[fromB], [fromA], [fromA, fromB]]);
  });

  it('confirms to the writer alone, and brings nothing to a member that has closed', async () => {
    const [a, b, c] = await start();
    b.bus.confirm('a', record);
    b.bus.close();
    a.bus.announce(last);
    await expect
      .poll(() => [a.heard, b.heard, c.heard])
      .toEqual([[['confirmed', 'b', { logId: 'L', seq: 7 }]], [], [['announced', 'a', last]]]);
  });
});
