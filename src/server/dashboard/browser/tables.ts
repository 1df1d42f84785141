/** The badges and the tables, which show the latest snapshot. */
import type { Snapshot } from '../snapshot.ts';
import { inspect } from './actions.ts';
import { byId, type Cell, element, fillTable, formatTime } from './elements.ts';

function badge(text: string, state: 'good' | 'bad' | 'warning'): HTMLElement {
  return element('li', { textContent: text, className: state });
}

function badges({ health, lost: { length: lost } }: Snapshot): HTMLElement[] {
  const { mysql, redis, redisRefusesWrites, lease, triggers } = health;
  const either = (good: boolean, whenGood: string, whenBad: string): HTMLElement =>
    good ? badge(whenGood, 'good') : badge(whenBad, 'bad');
  return [
    either(mysql, 'MySQL up', 'MySQL down'),
    either(redis && !redisRefusesWrites, 'Redis up', redis ? 'Redis refuses writes' : 'Redis down'),
    either(lease, 'Lease held', 'Lease lapsed'),
    badge(
      `Triggers ${triggers}`,
      ['installed', 'unneeded'].includes(triggers) ? 'good' : 'warning',
    ),
    ...(lost > 0 ? [badge(`${lost} ${lost === 1 ? 'instance' : 'instances'} lost`, 'bad')] : []),
  ];
}

function memberRows({ members, lost }: Snapshot): Cell[][] {
  if (!members) return [];
  return [
    ...members.map(({ label, port, cursor, lag }) => [label, portText(port), cursor, lag]),
    ...lost.map(({ label, port, silentMs }) => [
      label,
      portText(port),
      '',
      element('span', {
        textContent: `Lost on ${formatTime(Date.now() - silentMs)}`,
        className: 'bad',
      }),
    ]),
  ];
}

const portText = (port: number | undefined): string => String(port ?? '–');

const mebibytes = (bytes: number): string =>
  (bytes / 2 ** 20).toLocaleString('en', { maximumFractionDigits: 1 });

export function showState(snapshot: Snapshot): void {
  const { instance, lru, hotKeys } = snapshot;
  byId('instance').textContent = instance;
  byId('health').replaceChildren(...badges(snapshot));
  byId('lru').textContent =
    `LRU: ${lru.entries.toLocaleString('en')} entries, ` +
    `${mebibytes(lru.bytes)} of ${mebibytes(lru.maxBytes)} MiB`;
  fillTable(
    'hot-keys',
    hotKeys.map(({ key, reads }) => [
      element('button', { textContent: key, className: 'link', onclick: () => inspect(key) }),
      reads,
    ]),
    'No key is hot.',
  );
  fillTable('members', memberRows(snapshot), 'The change log does not answer.');
}

/** So that nothing old passes for current. */
export function clearState(): void {
  for (const id of ['instance', 'health', 'lru']) byId(id).replaceChildren();
  for (const id of ['hot-keys', 'members']) fillTable(id, [], 'Not known.');
}
