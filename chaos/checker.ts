/**
 * Holds each read to the promise.
 *
 * MySQL gives the order of each shop's states. A state is *possible* from when its write was sent,
 * and *due* from when it or a later one was acknowledged. A read may show any state from the last
 * that was due when it was sent, to the last that was possible when it was answered. A response is
 * not a snapshot, so each shop in it, its order and its count are judged one by one.
 */
import type { Commit } from './history.ts';
import type { List, Lookup, Read, SeenShop, Trace } from './trace.ts';

export interface Evidence extends Trace {
  /** In the order of each shop's versions. */
  readonly commits: readonly Commit[];
  /** By name: when a write must show even if nobody acknowledged it. */
  readonly deadlines?: ReadonlyMap<string, number> | undefined;
}

export interface Verdict {
  readonly wrongReads: readonly { readonly read: Read; readonly reason: string }[];
  /** The names of writes that were acknowledged, and that MySQL does not have. */
  readonly lostWrites: readonly string[];
  /** Writes that MySQL has although their clients were never told so. */
  readonly unacknowledgedCommits: number;
}

interface State extends Omit<Commit, 'id'> {
  readonly possibleAt: number;
  dueAt: number;
}

const ALWAYS = Number.NEGATIVE_INFINITY;
const NEVER = Number.POSITIVE_INFINITY;
const UNBORN: State = {
  version: 0,
  name: '',
  typeId: null,
  sold: 0,
  possibleAt: ALWAYS,
  dueAt: ALWAYS,
};

/** One shop's states, from before it existed. */
class Timeline {
  readonly #states: State[] = [{ ...UNBORN }];

  add(state: State): void {
    const states = this.#states;
    for (let i = states.length - 1; (states[i] as State).dueAt > state.dueAt; i--) {
      (states[i] as State).dueAt = state.dueAt;
    }
    states.push(state);
  }

  /** Whether it surely did not exist at any time in the read. A quick way past most made shops. */
  isAbsent({ sentAt, answeredAt }: Read): boolean {
    const last = this.#states.at(-1) as State;
    const born = this.#states[1] as State;
    return born.possibleAt > answeredAt || (last.typeId === null && last.dueAt < sentAt);
  }

  /** The states that a read may show, oldest first. */
  allowed({ sentAt, answeredAt }: Read): State[] {
    const states = this.#states;
    let due = 0;
    for (let notDue = states.length; notDue - due > 1; ) {
      const middle = (due + notDue) >> 1;
      if ((states[middle] as State).dueAt < sentAt) due = middle;
      else notDue = middle;
    }
    let end = due + 1;
    while ((states[end]?.possibleAt ?? NEVER) <= answeredAt) end++;
    return states.slice(due, end);
  }
}

export function check({ reads, writes, commits, deadlines }: Evidence): Verdict {
  const timelines = new Map<number, Timeline>();
  for (const { id, ...commit } of commits) {
    // A state that no write of ours made was there before we began.
    const { sentAt, acknowledgedAt = NEVER } = writes.get(commit.name) ?? {
      sentAt: ALWAYS,
      acknowledgedAt: ALWAYS,
    };
    const dueAt = Math.min(acknowledgedAt, deadlines?.get(commit.name) ?? NEVER);
    const timeline = timelines.get(id) ?? new Timeline();
    timeline.add({ ...commit, possibleAt: sentAt, dueAt });
    timelines.set(id, timeline);
  }

  const wrongReads = reads.flatMap((read) => {
    const { answer } = read;
    const reason =
      'ids' in answer ? checkLookup(timelines, read, answer) : checkList(timelines, read, answer);
    return reason === undefined ? [] : [{ read, reason }];
  });
  const committed = new Set(commits.map(({ name }) => name));
  const named = (acknowledged: boolean, inMysql: boolean): string[] =>
    [...writes].flatMap(([name, { acknowledgedAt }]) =>
      (acknowledgedAt !== undefined) === acknowledged && committed.has(name) === inMysql
        ? name
        : [],
    );
  return {
    wrongReads,
    lostWrites: named(true, false),
    unacknowledgedCommits: named(false, true).length,
  };
}

type Timelines = ReadonlyMap<number, Timeline>;

function checkShop(
  timelines: Timelines,
  read: Read,
  id: number,
  seen: SeenShop | null | undefined,
): string | undefined {
  const allowed = timelines.get(id)?.allowed(read) ?? [UNBORN];
  const matches = ({ typeId, version, name }: State): boolean =>
    seen === null ? typeId === null : seen?.version === version && seen.name === name;
  if (allowed.some(matches)) return undefined;
  const shown = seen ? `at version ${seen.version} ("${seen.name}")` : 'missing';
  const versions = allowed.map(({ typeId, version }) => (typeId === null ? 'missing' : version));
  return `shop ${id} was ${shown}, but could only be ${versions.join(' or ')}`;
}

function checkLookup(timelines: Timelines, read: Read, { ids, shops }: Lookup): string | undefined {
  return ids.map((id, i) => checkShop(timelines, read, id, shops[i])).find(Boolean);
}

function checkList(timelines: Timelines, read: Read, list: List): string | undefined {
  const { typeId, nodes, totalCount } = list;
  const belongs = (state: State): boolean => state.typeId === typeId;
  const listed = new Set<number>();

  // Giving each shop the most sales that fit leaves the most room for those after it.
  let above = { id: 0, sold: NEVER };
  for (const node of nodes) {
    const id = Number(node.id);
    const wrong = checkShop(timelines, read, id, node);
    if (wrong) return `in the list of type ${typeId}, ${wrong}`;
    const states = timelines.get(id)?.allowed(read).filter(belongs) ?? [];
    if (states.length === 0 || listed.has(id)) return `type ${typeId} wrongly listed shop ${id}`;
    const fitting = states.filter(
      ({ sold }) => sold < above.sold || (sold === above.sold && id > above.id),
    );
    if (fitting.length === 0) return `type ${typeId} listed shop ${id} below shop ${above.id}`;
    above = { id, sold: Math.max(...fitting.map(({ sold }) => sold)) };
    listed.add(id);
  }

  let fewest = 0;
  let most = 0;
  for (const [id, timeline] of timelines) {
    if (timeline.isAbsent(read)) continue;
    const allowed = timeline.allowed(read);
    if (allowed.some(belongs)) most++;
    if (!allowed.every(belongs)) continue;
    fewest++;
    if (!listed.has(id)) return `type ${typeId} did not list shop ${id}`;
  }
  if (totalCount >= fewest && totalCount <= most) return undefined;
  return `type ${typeId} counted ${totalCount} shops, but had from ${fewest} to ${most}`;
}
