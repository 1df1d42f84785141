import { describe, expect, it } from 'vitest';
import { check, type Evidence } from '../../chaos/checker.ts';
import { type Commit, History } from '../../chaos/history.ts';
import type { Read, Write } from '../../chaos/trace.ts';

/**
 * Shops 1 and 2 begin in type 1, where 1 sells more. Each write is sent at a multiple of 100 and,
 * but for the last, acknowledged 10 later.
 */
const commits: Commit[] = [
  { id: 1, version: 1, mark: 'one', typeId: 1, sold: 9 },
  { id: 1, version: 2, mark: 'outsold', typeId: 1, sold: 1 },
  { id: 1, version: 3, mark: 'moved', typeId: 2, sold: 1 },
  { id: 2, version: 1, mark: 'two', typeId: 1, sold: 5 },
  { id: 2, version: 2, mark: 'timed out', typeId: 1, sold: 5 },
  { id: 3, version: 1, mark: 'made', typeId: 3, sold: 0 },
  { id: 3, version: 2, mark: 'deleted', typeId: null, sold: 0 },
];
const writes = new Map<string, Write>([
  ['outsold', { sentAt: 100, acknowledgedAt: 110 }],
  ['moved', { sentAt: 200, acknowledgedAt: 210 }],
  ['made', { sentAt: 300, acknowledgedAt: 310 }],
  ['deleted', { sentAt: 400, acknowledgedAt: 410 }],
  ['timed out', { sentAt: 500 }],
]);

function shop(mark: string) {
  const { id, version } = commits.find((commit) => commit.mark === mark) as Commit;
  return { id: String(id), version, mark };
}
const lookup = (id: number, mark: string | null) => ({
  ids: [id],
  shops: [mark === null ? null : shop(mark)],
});
const list = (typeId: number | undefined, marks: string[], totalCount = marks.length) => ({
  typeId,
  nodes: marks.map(shop),
  hasNextPage: false,
  totalCount,
});
const page = (...args: Parameters<typeof list>) => ({ ...list(...args), hasNextPage: true });

function reasonAgainst(sentAt: number, answer: Read['answer'], more: Partial<Evidence> = {}) {
  const reads = [{ instance: 0, sentAt, answeredAt: sentAt + 2, answer }];
  return check({ reads, writes, commits, deadlines: new Map(), ...more }).wrongReads[0]?.reason;
}

describe('the chaos checker', () => {
  it.each([
    ['the old value during a write', 105, lookup(1, 'one')],
    ['the new value during a write', 99, lookup(1, 'outsold')],
    ['null before a shop is made', 50, lookup(3, null)],
    ['null after a delete', 411, lookup(3, null)],
    ['the old value after a write that timed out', 900, lookup(2, 'two')],
    ['the new value after a write that timed out', 900, lookup(2, 'timed out')],
    ['the old order with the new row during a write', 105, list(1, ['outsold', 'two'])],
    ['a list and a count from either side of a write', 205, list(1, ['two'], 2)],
    ['a page without the shops below it', 50, page(1, ['one'], 2)],
    ['a list of every type', 311, list(undefined, ['two', 'moved', 'made'])],
  ])('allows %s', (_, sentAt, answer) => {
    expect(reasonAgainst(sentAt, answer)).toBeUndefined();
  });

  it.each([
    [111, lookup(1, 'one'), 'shop 1 was at version 1 ("one"), but could only be 2'],
    [50, lookup(1, 'outsold'), 'shop 1 was at version 2 ("outsold"), but could only be 1'],
    [311, lookup(3, null), 'shop 3 was missing, but could only be 1'],
    [411, lookup(3, 'made'), 'shop 3 was at version 1 ("made"), but could only be missing'],
    [111, list(1, ['two', 'one']), 'in the list of type 1, shop 1 was at version 1'],
    [111, list(1, ['outsold', 'two']), 'type 1 listed shop 2 below shop 1'],
    [211, list(1, ['two', 'moved']), 'type 1 wrongly listed shop 1'],
    [211, list(2, [], 1), 'type 2 did not list shop 1'],
    [111, page(1, ['outsold'], 2), 'type 1 did not list shop 2'],
    [311, page(undefined, ['two'], 2), 'the whole catalog counted 2 shops, but had from 3 to 3'],
    [311, list(3, [], 1), 'type 3 did not list shop 3'],
    [211, list(1, ['two'], 2), 'type 1 counted 2 shops, but had from 1 to 1'],
  ])('objects at %i: %j', (sentAt, answer, reason) => {
    expect(reasonAgainst(sentAt, answer)).toContain(reason);
  });

  it('wants an unacknowledged write to show by its deadline', () => {
    const deadlines = new Map([['timed out', 800]]);
    expect(reasonAgainst(799, lookup(2, 'two'), { deadlines })).toBeUndefined();
    expect(reasonAgainst(801, lookup(2, 'two'), { deadlines })).toContain('could only be 2');
  });

  it('gives a write in SQL until its deadline, and its lists even if a mutation follows', () => {
    const more = {
      writes: new Map(writes).set('outsold', { sentAt: 100, acknowledgedAt: 110, inSql: true }),
      deadlines: new Map([['outsold', 1_110]]),
      commits: commits.map((each) => (each.mark === 'moved' ? { ...each, typeId: 1 } : each)),
    };
    expect(reasonAgainst(150, lookup(1, 'one'), more)).toBeUndefined();
    expect(reasonAgainst(211, lookup(1, 'one'), more)).toContain('could only be 3');
    expect(reasonAgainst(1_109, list(1, ['moved', 'two']), more)).toBeUndefined();
    expect(reasonAgainst(1_111, list(1, ['moved', 'two']), more)).toContain('2 below shop 1');
  });

  it('lets a search find a shop in one allowed state and order it in another', () => {
    const more = {
      commits: commits
        .filter(({ id, mark }) => id < 3 && mark !== 'moved')
        .map((commit) => ({ ...commit, name: commit.mark === 'outsold' ? 'birch' : 'amber' })),
    };
    const search = { ...list(undefined, ['two', 'outsold']), word: 'amber' };
    expect(reasonAgainst(105, search, more)).toBeUndefined();
    expect(reasonAgainst(111, search, more)).toContain('wrongly listed shop 1');
    expect(reasonAgainst(50, { ...search, nodes: ['two', 'one'].map(shop) }, more)).toContain(
      'listed shop 1 below shop 2',
    );
  });

  it('takes shops back when a promotion loses commits', () => {
    const history = new History();
    const all = commits.filter(({ mark }) => mark !== 'deleted');
    const kept = all.filter(({ mark }) => !['moved', 'made'].includes(mark));
    history.undo(all, kept, { possibleAt: 600, dueAt: 1_600 });
    const again = { id: 1, version: 3, mark: 'again', typeId: 1, sold: 1 };
    history.add([...kept, again]);
    const more = {
      commits: history.commits,
      writes: new Map(writes).set('again', { sentAt: 2_000, acknowledgedAt: 2_010 }),
    };

    expect(reasonAgainst(500, lookup(1, 'outsold'), more)).toContain('could only be 3');
    for (const mark of ['outsold', 'moved']) {
      expect(reasonAgainst(700, lookup(1, mark), more)).toBeUndefined();
    }
    expect(reasonAgainst(1_601, lookup(1, 'moved'), more)).toContain('could only be 2');
    expect(reasonAgainst(1_601, lookup(3, 'made'), more)).toContain('could only be missing');
    expect(reasonAgainst(2_011, lookup(1, 'moved'), more)).toContain('("moved"), but');
    expect(check({ ...more, reads: [], deadlines: new Map() }).undoneCommits).toBe(2);
  });

  it('takes the order of writes from MySQL, not from the clients', () => {
    const overtaken = new Map(writes)
      .set('outsold', { sentAt: 201, acknowledgedAt: 290 })
      .set('moved', { sentAt: 200, acknowledgedAt: 210 });
    expect(reasonAgainst(250, lookup(1, 'outsold'), { writes: overtaken })).toContain('only be 3');
    expect(reasonAgainst(295, lookup(1, 'moved'), { writes: overtaken })).toBeUndefined();
  });

  it('reports an acknowledged write that MySQL lacks', () => {
    const kept = commits.filter(({ mark }) => mark !== 'moved');
    expect(check({ reads: [], writes, commits: kept, deadlines: new Map() })).toEqual({
      wrongReads: [],
      lostWrites: ['moved'],
      unacknowledgedCommits: 1,
      undoneCommits: 0,
    });
  });
});
