import { expect, it, vi } from 'vitest';
import type { ChangeLog, Clock, LogRecord } from '../../src/cache/ports.ts';
import { Follower } from '../../src/cache/protocol/follower.ts';
import { Validity } from '../../src/cache/protocol/validity.ts';
import { Tables } from '../../src/cache/rows/tables.ts';

const record = (seq: number): LogRecord => ({
  logId: 'log',
  seq,
  nonce: `n${seq}`,
  previousNonce: `n${seq - 1}`,
  names: [`item:${seq}`],
});

/** A follower at record 1 of a log of four, whose timers fire only when told to. */
function follow() {
  const timers = new Set<() => void>();
  const after = (_: number, call: () => void) => {
    timers.add(call);
    return () => timers.delete(call);
  };
  const read = vi.fn(async () => ({ head: record(4), records: [2, 3, 4].map(record) }));
  const validity = new Validity(16);
  validity.skipTo(record(1));
  const applied: string[] = [];
  const follower = new Follower(
    { after } as Clock,
    { read } as unknown as ChangeLog,
    validity,
    new Tables(validity),
    {
      changed: ({ names }) => applied.push(...names),
      skipped() {},
      logIdChanged() {},
    },
  );
  return { follower, read, applied, timers };
}

it('puts announcements that overtook each other in order, without reading the log', async () => {
  const { follower, read, applied, timers } = follow();
  await Promise.all([4, 3, 2].map((seq) => follower.follow(record(seq))));
  expect(applied).toEqual(['item:2', 'item:3', 'item:4']);
  expect([read.mock.calls.length, timers.size]).toEqual([0, 0]);
});

it('reads the log if the record before does not come', async () => {
  const { follower, applied, timers } = follow();
  const followed = follower.follow(record(3));
  expect(applied).toEqual([]);
  for (const fire of timers) fire();
  await followed;
  expect(applied).toEqual(['item:2', 'item:3', 'item:4']);
});

it('does not apply an early record of a lost history', async () => {
  const { follower, applied } = follow();
  const lost = { ...record(3), nonce: 'lost', previousNonce: 'lost too', names: ['lost'] };
  await Promise.all([follower.follow(lost), follower.follow(record(2))]);
  expect(applied).toEqual(['item:2', 'item:3', 'item:4']);
});
