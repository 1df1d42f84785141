import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Outbox } from '../../src/server/fast-path/outbox.ts';

function outboxOf(count) {
  const outbox = new Outbox();
  const sent = [];
  for (let answer = 0; answer < count; answer++) outbox.add(() => sent.push(answer));
  return sent;
}

const upTo = (count) => [...Array(count).keys()];

describe('the outbox', () => {
  it('sends what waits in order, within the same turn of the event loop', async () => {
    const sent = outboxOf(3);
    expect(sent).toEqual([]);
    await setImmediate();
    expect(sent).toEqual(upTo(3));
  });

  it('sends a full row at once, and each answer only once', async () => {
    const sent = outboxOf(70);
    expect(sent).toEqual(upTo(64));
    await setImmediate();
    expect(sent).toEqual(upTo(70));
  });
});
