import { describe, expect, it } from 'vitest';
import { LOGS, startFleet } from './fleet.ts';

describe.each(LOGS)('a client with the %s log', (log) => {
  it("leaves the caller's Redis client and pool open, and refuses work once closed", async () => {
    const fleet = await startFleet(log);
    const a = await fleet.join({ client: { redis: fleet.redis } });
    await a.items.get(7);
    await Promise.all([a.client.close(), a.client.close()]);

    expect(await fleet.redis.ping()).toBe('PONG');
    expect((await a.pool.query('SELECT 1 AS one'))[0]).toEqual([{ one: 1 }]);
    for (const call of [
      () => a.items.get(7),
      () => a.items.invalidate([7]),
      () => a.client.status(),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: 'CLOSED' });
    }
  });

  it('reports the log, the members and Redis', async () => {
    const fleet = await startFleet(log);
    const [a] = [await fleet.join(), await fleet.join()];
    await a.rename(7, 'Noodle Bar');
    const member = { label: expect.stringContaining(`:${process.pid}`), cursor: 1, lag: 0 };
    await expect
      .poll(() => a.client.status())
      .toMatchObject({
        log: { seq: 1, records: 1 },
        members: [member, member],
        redis: {
          usedBytes: expect.toSatisfy((bytes) => bytes > 0),
          evictionPolicy: expect.any(String),
        },
      });
  });
});
