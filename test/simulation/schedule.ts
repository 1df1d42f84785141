/** All that fast-check chooses: what happens, when, and what becomes of each message. */
import fc from 'fast-check';
import type { Fate } from './network.ts';

export const IDS = [1, 2, 3];
export const NODES = [0, 1, 2];

const node = fc.constantFrom(...NODES);
const id = fc.constantFrom(...IDS);
const ms = fc.constantFrom(100, 400, 900, 1_100, 2_500);
const sometimes = fc.constantFrom(false, false, false, true);
const kind = <Kind extends string>(name: Kind) => fc.constant(name);
const record = <T>(model: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(model, { noNullPrototype: true });

const read = record({ do: kind('read'), node, via: fc.constantFrom('items', 'list', 'memo') });
const write = record({
  do: kind('write'),
  node,
  id,
  deletes: sometimes,
  wait: fc.constantFrom(true, true, true, false),
  names: fc.constantFrom('key', 'key', 'key', 'whole cache'),
  diesAfterCommit: fc.constantFrom(false, false, false, false, false, true),
});
const outsideWrite = record({
  do: kind('write in SQL'),
  id,
  deletes: sometimes,
  commitsAfterMs: fc.constantFrom(0, 0, 50, 700),
  names: fc.constantFrom('key', 'key', 'key', 'everything'),
  syncs: fc.option(node, { freq: 2 }),
  /** A write that finds the change already made names nothing, and must still wait for it. */
  by: fc.constantFrom('sync', 'a write that repeats it'),
});
const fault = fc.oneof(
  record({ do: kind('pause'), node, ms, suspended: sometimes }),
  record({ do: kind('cut'), node, ms, from: fc.constantFrom('redis', 'mysql', 'both') }),
  record({ do: kind('set the clock back'), node, ms }),
  record({ do: kind('restart'), node, cleanly: fc.boolean() }),
  record({ do: fc.constantFrom('prune', 'reset') }),
  record({ do: fc.constantFrom('snapshot Redis', 'roll Redis back', 'flush Redis') }),
  record({ do: fc.constantFrom('lose commits', 'restore'), count: fc.integer({ min: 1, max: 3 }) }),
  record({ do: kind('let the replica catch up') }),
  record({
    do: kind('switch over'),
    loses: fc.constantFrom(0, 0, 2),
    /** The old primary has lost its majority: it commits nothing, but is not read-only. */
    unaware: sometimes,
    addressesMoveAfterMs: fc.tuple(...NODES.map(() => fc.constantFrom(0, 0, 300, 2_500))),
  }),
);

const step = record({
  afterMs: fc.constantFrom(0, 1, 3, 10, 40, 150, 400, 1_050),
  action: fc.oneof(
    { arbitrary: read, weight: 4 },
    { arbitrary: write, weight: 3 },
    { arbitrary: outsideWrite, weight: 1 },
    { arbitrary: fault, weight: 3 },
  ),
});

const fate: fc.Arbitrary<Fate> = fc.oneof(
  { arbitrary: fc.integer({ min: 1, max: 5 }), weight: 30 },
  { arbitrary: fc.constantFrom(20, 60, 150), weight: 5 },
  { arbitrary: fc.constantFrom<Fate>(450, 1_200, 'lost'), weight: 1 },
);

export const schedule = record({
  strategy: fc.constantFrom('mutex', 'pass-through', 'logical', 'pinned', 'auto'),
  ttlMs: fc.constantFrom(60_000, 700),
  bloom: fc.boolean(),
  /** How the items say what they depend on. With a SQL log, writes then report rows. */
  declared: fc.constantFrom('by key', 'as rows', 'by a range'),
  /** With a SQL log. Only proven loads are safe through a switchover. */
  loads: fc.constantFrom('unproven', 'proven', 'proven, from a replica'),
  steps: fc.array(step, { maxLength: 30, size: 'max' }),
  fates: fc.array(fate, { maxLength: 60, size: 'max' }),
});

export type Schedule = typeof schedule extends fc.Arbitrary<infer T> ? T : never;
export type Action = Schedule['steps'][number]['action'];
