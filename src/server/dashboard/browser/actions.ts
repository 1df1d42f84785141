/** Inspects, purges and warms the cache, through the same API as any client. */
import { graphql, messageOf } from './api.ts';
import { byId, type Cell, fillTable, timeOfDay } from './elements.ts';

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
}

const COPY = '{ valid isNull refreshAt expiresAt }';
const INSPECT = `query ($key: String!) { cacheEntry(key: $key) { key strategy local ${COPY} redis ${COPY} } }`;
const PURGE = 'mutation ($ids: [ID!]!) { invalidateShops(ids: $ids) }';
const WARM = 'mutation ($ids: [ID!]!) { warmShops(ids: $ids) }';
const BEST_SELLERS = '{ shops(orderBy: SOLD_DESC, first: 100) { nodes { id } } }';

const input = byId<HTMLInputElement>('key');

function copyRow(tier: string, copy: Copy | null): Cell[] {
  if (!copy) return [tier, 'nothing', '', ''];
  const { valid, isNull, refreshAt, expiresAt } = copy;
  return [
    tier,
    `${valid ? 'a valid' : 'an invalid'} ${isNull ? 'null' : 'copy'}`,
    refreshAt ? timeOfDay(refreshAt) : '–',
    expiresAt ? timeOfDay(expiresAt) : 'never',
  ];
}

async function showEntry(key: string): Promise<string> {
  const { cacheEntry: entry } = await graphql<{ cacheEntry: Entry }>(INSPECT, { key });
  fillTable('entry', [copyRow('LRU', entry.local), copyRow('Redis', entry.redis)]);
  byId('entry').hidden = false;
  const strategy = entry.strategy.toLowerCase().replace('_', '-');
  return `${entry.key} at ${timeOfDay(Date.now())}, with the strategy ${strategy}.`;
}

/** The shop that a key belongs to, if it belongs to one. */
function shopIdsOf(key: string): string[] {
  return /^shop(?:-vouchers)?:(\d+)$/.exec(key)?.slice(1) ?? [];
}

async function warm(ids: string[]): Promise<string> {
  const { warmShops: count } = await graphql<{ warmShops: number }>(WARM, { ids });
  return `Warmed ${count} ${count === 1 ? 'shop' : 'shops'}.`;
}

/** Each is the value of a button, and resolves to what the page says afterwards. */
const ACTIONS: Record<string, (key: string) => Promise<string>> = {
  inspect: showEntry,
  async purge(key): Promise<string> {
    // A mistyped key is refused here, before it costs anything.
    await graphql(INSPECT, { key });
    // With no id, this still invalidates every key that is not a shop's.
    await graphql(PURGE, { ids: shopIdsOf(key) });
    return `Purged on every instance, along with all lists. ${await showEntry(key)}`;
  },
  async warm(key): Promise<string> {
    const ids = shopIdsOf(key);
    if (ids.length === 0) return "Only shops can be warmed. Enter a shop's id.";
    return `${await warm(ids)} ${await showEntry(key)}`;
  },
  async warmBestSellers(): Promise<string> {
    const { shops } = await graphql<{ shops: { nodes: { id: string }[] } }>(BEST_SELLERS);
    return warm(shops.nodes.map(({ id }) => id));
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
