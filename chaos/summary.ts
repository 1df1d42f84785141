import type { Tally } from './load.ts';
import type { Report } from './run.ts';

const EXAMPLES = 10;

const number = (value: number): string => value.toLocaleString('en-US');
const table = (heading: string, rows: [string, string][]): string =>
  [`| ${heading} | Count |`, '| --- | --- |', ...rows.map((row) => `| ${row.join(' | ')} |`)].join(
    '\n',
  );

function itemised(tally: Tally): string {
  const entries = Object.entries(tally).sort(([, a], [, b]) => b - a);
  const total = number(entries.reduce((sum, [, value]) => sum + value, 0));
  const items = entries.map(([name, value]) => `${name} ${number(value)}`).join(', ');
  return items ? `${total} (${items})` : total;
}

/** A report as Markdown. */
export function summarise(report: Report): string {
  const { load, faults, wrongReads, lostWrites, startedAt } = report;
  const writes = [...load.trace.writes.values()];
  const acknowledged = writes.filter(({ acknowledgedAt }) => acknowledgedAt !== undefined);
  const examples = [
    ...wrongReads.slice(0, EXAMPLES).map(({ read, reason }) => {
      const seconds = ((read.sentAt - startedAt) / 1_000).toFixed(3);
      return `- At ${seconds} s on instance ${read.instance}, ${reason}.`;
    }),
    ...lostWrites.slice(0, EXAMPLES).map((name) => `- MySQL does not have "${name}".`),
  ];
  return [
    table(
      'Fault',
      Object.entries(faults)
        .sort()
        .map(([name, times]) => [name, number(times)]),
    ),
    table(`In ${Math.round(report.durationMs / 1_000)} s`, [
      ['Reads checked', itemised(load.readsByTier)],
      ['Reads flagged stale, and so not checked', number(load.flaggedReads)],
      ['Reads that failed', itemised(load.failedReads)],
      ['Writes acknowledged', number(acknowledged.length)],
      ['Writes that failed', itemised(load.failedWrites)],
      ['Writes that failed, but committed', number(report.unacknowledgedCommits)],
      ['**Unflagged stale reads**', `**${number(wrongReads.length)}**`],
      ['**Acknowledged writes lost**', `**${number(lostWrites.length)}**`],
    ]),
    examples.length === 0 ? 'The promise held.' : `The promise was broken:\n${examples.join('\n')}`,
  ].join('\n\n');
}
