/**
 * Holds each read to the promise.
 *
 * MySQL gives the order of each shop's states. A state is *possible* from when its write was sent,
 * and *due* from when it or a later one was acknowledged. A read may show any state from the last
 * that was due when it was sent, to the last that was possible when it was answered. A response is
 * not a snapshot, so each shop in it, its order and its count are judged one by one. So is the name
 * by which a search finds a shop.
 *
 * A write in SQL is due at its deadline. A promotion that loses commits counts as one more write,
 * which takes each shop back.
 */
import { type Commit, TYPES, UNBORN } from './history.ts';
import {
  type Facet,
  ID_BASES,
  LEASE_MS,
  type List,
  type Lookup,
  type Read,
  type SeenShop,
  type Trace,
} from './trace.ts';

export interface Evidence extends Trace {
  /** Each shop's are in order. */
  readonly commits: readonly Commit[];
}

export interface Verdict {
  readonly wrongReads: readonly { readonly read: Read; readonly reason: string }[];
  /** The marks of writes that were acknowledged, and that no primary ever had. */
  readonly lostWrites: readonly string[];
  /** Writes that MySQL has although their clients were never told so. */
  readonly unacknowledgedCommits: number;
  readonly undoneCommits: number;
}

interface State extends Omit<Commit, 'id'> {
  readonly possibleAt: number;
  dueAt: number;
  /** When the shop's place in lists and counts is due. */
  placeDueAt: number;
  /** Set for a write in SQL. */
  readonly sqlDueAt?: number | undefined;
}

const ALWAYS = Number.NEGATIVE_INFINITY;
const NEVER = Number.POSITIVE_INFINITY;
const FIRST: State = { ...UNBORN, possibleAt: ALWAYS, dueAt: ALWAYS, placeDueAt: ALWAYS };

type Span = Pick<Read, 'sentAt' | 'answeredAt'>;

/** One shop's states, from before it existed. */
class Timeline {
  readonly id: number;
  readonly #states: State[];

  constructor(id: number, states: readonly State[]) {
    this.id = id;
    this.#states = [{ ...FIRST }, ...states];
    let dueAt = NEVER;
    for (const state of this.#states.toReversed()) {
      dueAt = Math.min(dueAt, state.dueAt);
      state.dueAt = dueAt;
    }
    // A mutation brings its whole row with it, but not the lists that SQL had just moved that row in.
    let placeDueAt = ALWAYS;
    for (const state of this.#states) {
      const { dueAt, sqlDueAt = ALWAYS } = state;
      placeDueAt = Math.max(placeDueAt, dueAt, Math.min(sqlDueAt, dueAt + LEASE_MS));
      state.placeDueAt = placeDueAt;
    }
  }

  /** The states that a read may show, oldest first. */
  allowed({ sentAt, answeredAt }: Span, by: 'dueAt' | 'placeDueAt'): State[] {
    const states = this.#states;
    let due = 0;
    for (let notDue = states.length; notDue - due > 1; ) {
      const middle = (due + notDue) >> 1;
      if ((states[middle] as State)[by] < sentAt) due = middle;
      else notDue = middle;
    }
    let end = due + 1;
    while ((states[end]?.possibleAt ?? NEVER) <= answeredAt) end++;
    return states.slice(due, end);
  }
}

/** Every shop's timeline. */
class Timelines extends Map<number, Timeline> {
  readonly #bySeconds = new Map<string, Timeline[]>();

  /** Those that may have existed during a read, which in a long run are few of all. */
  around(read: Span): Timeline[] {
    const sentAt = Math.floor(read.sentAt / 1_000) * 1_000;
    const answeredAt = Math.ceil(read.answeredAt / 1_000) * 1_000;
    const key = `${sentAt} ${answeredAt}`;
    const found =
      this.#bySeconds.get(key) ??
      [...this.values()].filter(
        (timeline) =>
          timeline.id < ID_BASES.voucher &&
          timeline.allowed({ sentAt, answeredAt }, 'placeDueAt').some(exists),
      );
    this.#bySeconds.set(key, found);
    return found;
  }
}

type Test = (state: State) => boolean;

const exists: Test = ({ typeId }) => typeId !== null;

export function check({ reads, writes, commits, deadlines }: Evidence): Verdict {
  const timelines = new Timelines();
  const undone = new Set<string>();

  function stateOf(commit: Commit): State {
    if (commit.undoing) return { ...commit, ...commit.undoing, placeDueAt: NEVER };
    const write = writes.get(commit.mark);
    // A state that no write of ours made was there before we began.
    if (!write) return { ...FIRST, ...commit };
    const { sentAt: possibleAt, acknowledgedAt = NEVER, inSql } = write;
    // A delete that was undone may be made again, and its deadline could be either's.
    const isAmbiguous = commit.typeId === null && undone.has(commit.mark);
    const deadline = isAmbiguous ? NEVER : (deadlines.get(commit.mark) ?? NEVER);
    const dueAt = inSql ? deadline : Math.min(acknowledgedAt, deadline);
    return { ...commit, possibleAt, dueAt, placeDueAt: NEVER, sqlDueAt: inSql ? dueAt : undefined };
  }

  const byShop = new Map(commits.map(({ id }): [number, Commit[]] => [id, []]));
  for (const commit of commits) byShop.get(commit.id)?.push(commit);
  for (const [id, ofShop] of byShop) {
    let kept = NEVER;
    for (const { mark, version, undoing } of ofShop.toReversed()) {
      if (undoing) kept = Math.min(kept, version);
      else if (version > kept) undone.add(mark);
    }
    timelines.set(id, new Timeline(id, ofShop.map(stateOf)));
  }

  const wrongReads = reads.flatMap((read) => {
    const reason = checkAnswer(timelines, read);
    return reason === undefined ? [] : [{ read, reason }];
  });
  const committed = new Set(commits.map(({ mark }) => mark));
  const marked = (acknowledged: boolean, inMysql: boolean): string[] =>
    [...writes].flatMap(([mark, { acknowledgedAt }]) =>
      (acknowledgedAt !== undefined) === acknowledged && committed.has(mark) === inMysql
        ? mark
        : [],
    );
  return {
    wrongReads,
    lostWrites: marked(true, false),
    unacknowledgedCommits: marked(false, true).length,
    undoneCommits: undone.size,
  };
}

function checkAnswer(timelines: Timelines, read: Read): string | undefined {
  const { answer } = read;
  if ('ids' in answer) return checkLookup(timelines, read, answer);
  return 'nodes' in answer
    ? checkList(timelines, read, answer)
    : checkFacet(timelines, read, answer);
}

function checkShop(
  timelines: Timelines,
  read: Read,
  id: number,
  seen: SeenShop | null | undefined,
): string | undefined {
  const allowed = timelines.get(id)?.allowed(read, 'dueAt') ?? [FIRST];
  const matches = ({ typeId, version, mark }: State): boolean =>
    seen === null
      ? typeId === null
      : seen?.id === String(id) && (seen.version ?? version) === version && seen.mark === mark;
  if (allowed.some(matches)) return undefined;
  const shown = seen ? `at version ${seen.version} ("${seen.mark}")` : 'missing';
  const versions = allowed.map(({ typeId, version }) => (typeId === null ? 'missing' : version));
  return `shop ${id} was ${shown}, but could only be ${versions.join(' or ')}`;
}

function checkLookup(timelines: Timelines, read: Read, { ids, shops }: Lookup): string | undefined {
  return ids.map((id, i) => checkShop(timelines, read, id, shops[i])).find(Boolean);
}

function checkList(timelines: Timelines, read: Read, list: List): string | undefined {
  const { typeId, word, isRanked, nodes, hasNextPage, totalCount } = list;
  const group = typeId === undefined ? 'the whole catalog' : `type ${typeId}`;
  const title = word ? `a search of ${group} for "${word}"` : group;
  const belongs: Test = (state) => (typeId === undefined ? exists(state) : state.typeId === typeId);
  const isFound: Test = ({ name }) => !word || name?.startsWith(word) === true;
  const listed = new Set<number>();

  // Giving each shop the most sales that fit leaves the most room for those after it.
  let last = { id: 0, sold: NEVER };
  const comesLater = (id: number, { sold }: State): boolean =>
    isRanked || sold < last.sold || (sold === last.sold && id > last.id);
  for (const node of nodes) {
    const id = Number(node.id);
    const wrong = checkShop(timelines, read, id, node);
    if (wrong) return `in the list of ${title}, ${wrong}`;
    const allowed = timelines.get(id)?.allowed(read, 'placeDueAt') ?? [];
    const states = allowed.some(isFound) ? allowed.filter(belongs) : [];
    if (states.length === 0 || listed.has(id)) return `${title} wrongly listed shop ${id}`;
    const fitting = states.filter((state) => comesLater(id, state));
    if (fitting.length === 0) return `${title} listed shop ${id} below shop ${last.id}`;
    last = { id, sold: Math.max(...fitting.map(({ sold }) => sold)) };
    listed.add(id);
  }

  for (const timeline of timelines.around(read)) {
    const { id } = timeline;
    const allowed = timeline.allowed(read, 'placeDueAt');
    if (listed.has(id) || !allowed.every(belongs) || !allowed.every(isFound)) continue;
    if (hasNextPage && allowed.some((state) => comesLater(id, state))) continue;
    return `${title} did not list shop ${id}`;
  }
  return checkCount(timelines, read, title, [belongs, isFound], totalCount);
}

function checkFacet(timelines: Timelines, read: Read, { counts }: Facet): string | undefined {
  return Array.from({ length: TYPES }, (_, i) => i + 1)
    .map((id) => {
      const belongs: Test = ({ typeId }) => typeId === id;
      return checkCount(timelines, read, `the facet of type ${id}`, [belongs], counts.get(id) ?? 0);
    })
    .find(Boolean);
}

function checkCount(
  timelines: Timelines,
  read: Read,
  title: string,
  tests: readonly Test[],
  count: number,
): string | undefined {
  const allowed = timelines.around(read).map((timeline) => timeline.allowed(read, 'placeDueAt'));
  const fewest = allowed.filter((states) => tests.every((test) => states.every(test))).length;
  const most = allowed.filter((states) => tests.every((test) => states.some(test))).length;
  if (count >= fewest && count <= most) return undefined;
  return `${title} counted ${count} shops, but had from ${fewest} to ${most}`;
}
