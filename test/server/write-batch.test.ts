import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { WriteBatch } from '../../src/server/http/write-batch.ts';

function batchOf(count) {
  const batch = new WriteBatch();
  const sent = [];
  for (let answer = 0; answer < count; answer++) batch.add(() => sent.push(answer));
  return sent;
}

const upTo = (count) => [...Array(count).keys()];

describe('a batch of writes', () => {
  it('sends what waits in order, within the same turn of the event loop', async () => {
    const sent = batchOf(3);
    expect(sent).toEqual([]);
    await setImmediate();
    expect(sent).toEqual(upTo(3));
  });

  it('sends a full batch at once, and each answer only once', async () => {
    const sent = batchOf(70);
    expect(sent).toEqual(upTo(64));
    await setImmediate();
    expect(sent).toEqual(upTo(70));
  });
});
