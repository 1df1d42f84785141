/** Keys hold whatever users searched for, so everything here is set as text, never as HTML. */
import type { Snapshot } from '../snapshot.ts';
import { byId } from './elements.ts';

function fillTable(id: string, rows: (string | number)[][], whenEmpty: string): void {
  const body = document.createElement('tbody');
  for (const cells of rows) {
    const row = body.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell.toLocaleString('en');
  }
  if (rows.length === 0) {
    Object.assign(body.insertRow().insertCell(), { colSpan: 3, textContent: whenEmpty });
  }
  byId<HTMLTableElement>(id).tBodies[0]?.replaceWith(body);
}

function healthItem(good: boolean, whenGood: string, whenBad: string): HTMLElement {
  return Object.assign(document.createElement('li'), {
    textContent: good ? whenGood : whenBad,
    className: good ? '' : 'bad',
  });
}

const mebibytes = (bytes: number): string =>
  (bytes / 2 ** 20).toLocaleString('en', { maximumFractionDigits: 1 });

export function showState({ instance, health, lru, hotKeys, members }: Snapshot): void {
  byId('instance').textContent = instance;
  byId('health').replaceChildren(
    healthItem(health.mysql, 'MySQL up', 'MySQL down'),
    healthItem(
      health.redis && !health.redisRefusesWrites,
      'Redis up',
      health.redis ? 'Redis refuses writes' : 'Redis down',
    ),
    healthItem(health.lease, 'Lease held', 'Lease lapsed'),
  );
  byId('lru').textContent =
    `LRU: ${lru.entries.toLocaleString('en')} entries, ` +
    `${mebibytes(lru.bytes)} of ${mebibytes(lru.maxBytes)} MiB`;
  fillTable(
    'hot-keys',
    hotKeys.map(({ key, reads }) => [key, reads]),
    'No key is hot.',
  );
  fillTable(
    'members',
    (members ?? []).map(({ label, cursor, lag }) => [label, cursor, lag]),
    'The change log does not answer.',
  );
}
