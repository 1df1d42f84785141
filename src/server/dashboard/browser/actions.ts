/** Inspects, purges and warms the cache, through the same API as any client. */
import { graphql, messageOf } from './api.ts';
import { byId, type Cell, fillTable, formatTime } from './elements.ts';

interface Copy {
  valid: boolean;
  isNull: boolean;
  refreshAt: string | null;
  expiresAt: string | null;
}

interface Entry {
  key: string;
  strategy: string;
  local: Copy | null;
  redis: Copy | null;
  redisAnswered: boolean;
}

const COPY = '{ valid isNull refreshAt expiresAt }';
const INSPECT = `query ($key: String!) { cacheEntry(key: $key) { key strategy local ${COPY} redis ${COPY} redisAnswered } }`;
const PURGE = 'mutation ($key: String!) { invalidateKey(key: $key) }';
const WARM = 'mutation ($ids: [ID!]!) { warmShops(ids: $ids) }';
const BEST_SELLERS = '{ shops(orderBy: SOLD_DESC, first: 100) { nodes { id } } }';

const input = byId<HTMLInputElement>('key');

function copyRow(tier: string, copy: Copy | null): Cell[] {
  if (!copy) return [tier, 'nothing', '', ''];
  const { valid, isNull, refreshAt, expiresAt } = copy;
  return [
    tier,
    `${valid ? 'a valid' : 'an invalid'} ${isNull ? 'null' : 'copy'}`,
    refreshAt ? formatTime(refreshAt) : '–',
    expiresAt ? formatTime(expiresAt) : 'never',
  ];
}

async function readEntry(key: string): Promise<Entry> {
  return (await graphql<{ cacheEntry: Entry }>(INSPECT, { key })).cacheEntry;
}

function showEntry({ key, strategy, local, redis, redisAnswered }: Entry): string {
  fillTable('entry', [
    copyRow('LRU', local),
    redisAnswered ? copyRow('Redis', redis) : ['Redis', 'unknown: it does not answer', '', ''],
  ]);
  byId('entry').hidden = false;
  const name = strategy.toLowerCase().replace('_', '-');
  return `${key} on ${formatTime(Date.now())}, with the strategy ${name}.`;
}

async function warm(ids: string[]): Promise<number> {
  return (await graphql<{ warmShops: number }>(WARM, { ids })).warmShops;
}

/** Without this, a purge that was followed by a rebuild would seem to have done nothing. */
function describeRebuild(before: Entry, after: Entry): string {
  if (after.local?.valid || after.redis?.valid) return 'The copy below was rebuilt from MySQL.';
  const rebuildsItself = before.local && ['LOGICAL', 'PINNED'].includes(before.strategy);
  return rebuildsItself ? 'It is being rebuilt from MySQL.' : 'The next read loads it from MySQL.';
}

/** Each is the value of a button, and resolves to what the page says afterwards. */
const ACTIONS: Record<string, (key: string) => Promise<string>> = {
  inspect: (key) => readEntry(key).then(showEntry),
  async purge(key): Promise<string> {
    const before = await readEntry(key);
    await graphql(PURGE, { key });
    const after = await readEntry(key);
    const rebuild = describeRebuild(before, after);
    return `Purged on every instance. ${rebuild} ${showEntry(after)}`;
  },
  async warm(key): Promise<string> {
    const id = /^shop:(\d+)$/.exec(key)?.[1];
    if (!id) return "Nothing was warmed: only shops can be. Enter a shop's id.";
    if ((await warm([id])) === 0) return `Nothing was warmed: no shop has the id ${id}.`;
    const entry = await readEntry(key);
    return `Warmed${entry.redisAnswered ? '' : ' on this instance alone'}. ${showEntry(entry)}`;
  },
  async warmBestSellers(): Promise<string> {
    const { shops } = await graphql<{ shops: { nodes: { id: string }[] } }>(BEST_SELLERS);
    const count = await warm(shops.nodes.map(({ id }) => id));
    return `Warmed ${count} ${count === 1 ? 'shop' : 'shops'}.`;
  },
};

export function clearOutcome(text = ''): void {
  byId('entry').hidden = true;
  byId('outcome').textContent = text;
}

async function run(action: string): Promise<void> {
  const typed = input.value.trim();
  const controls = byId<HTMLFieldSetElement>('controls');
  const focused = document.activeElement as HTMLElement | null;
  clearOutcome('Working…');
  // One at a time, so that a slow answer cannot replace a later one.
  controls.disabled = true;
  const outcome = await ACTIONS[action]?.(/^\d+$/.test(typed) ? `shop:${typed}` : typed).catch(
    messageOf,
  );
  byId('outcome').textContent = outcome ?? '';
  controls.disabled = false;
  focused?.focus();
}

export function inspect(key: string): void {
  input.value = key;
  input.focus();
  void run('inspect');
}

byId('actions').addEventListener('submit', (event) => {
  event.preventDefault();
  void run((event.submitter as HTMLButtonElement).value);
});
