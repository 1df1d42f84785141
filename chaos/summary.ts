import type { Report } from './run.ts';
import { type Tally, total } from './tally.ts';

const EXAMPLES = 10;

export const number = (value: number): string => value.toLocaleString('en-US');
const table = (heading: string, rows: [string, string][]): string =>
  [`| ${heading} | Count |`, '| --- | --- |', ...rows.map((row) => `| ${row.join(' | ')} |`)].join(
    '\n',
  );

function itemised(tally: Tally, format = number): string {
  const entries = Object.entries(tally).sort(([, a], [, b]) => b - a);
  const items = entries.map(([name, value]) => `${name} ${format(value)}`).join('; ');
  return items ? `${number(total(tally))} (${items})` : '0';
}

const shares = (tally: Tally): string =>
  itemised(tally, (value) => `${((100 * value) / total(tally)).toFixed(1)}%`);

export function hasPassed({ wrongReads, lostWrites, failure }: Report): boolean {
  return wrongReads.length === 0 && lostWrites.length === 0 && failure === undefined;
}

/** A report as Markdown. */
export function summarise(report: Report): string {
  const { load, faults, wrongReads, lostWrites, startedAt, failure } = report;
  const { readers } = load;
  const problems = [
    ...wrongReads.slice(0, EXAMPLES).map(({ read, reason }) => {
      const seconds = ((read.sentAt - startedAt) / 1_000).toFixed(3);
      return `- At ${seconds} s on instance ${read.instance}, ${reason}.`;
    }),
    ...lostWrites.slice(0, EXAMPLES).map((mark) => `- The database does not have "${mark}".`),
    ...(failure === undefined ? [] : [`- It ended early. ${failure}`]),
  ];
  return [
    table('Fault', [
      ...Object.entries(faults)
        .sort()
        .map(([name, times]): [string, string] => [name, number(times)]),
      ['All', number(total(faults))],
    ]),
    table(`In ${Math.round(report.durationMs / 1_000)} s`, [
      ['Reads checked', itemised(readers.byKind)],
      ["Reads, by their request's deepest tier", shares(readers.byTier)],
      ['Requests checked', shares(readers.requestsByTier)],
      ['Requests flagged stale, and so not checked', number(readers.flagged)],
      ['Requests that failed', itemised(readers.failures)],
      ['Writes acknowledged', itemised(load.acknowledgedWrites)],
      ['Writes that failed', itemised(load.failedWrites)],
      ['Writes that failed, but committed', number(report.unacknowledgedCommits)],
      ['Commits that a promotion undid', number(report.undoneCommits)],
      ['**Unflagged stale answers**', `**${number(wrongReads.length)}**`],
      ['**Other acknowledged writes lost**', `**${number(lostWrites.length)}**`],
    ]),
    hasPassed(report) ? 'The promise held.' : `The run failed:\n${problems.join('\n')}`,
  ].join('\n\n');
}
