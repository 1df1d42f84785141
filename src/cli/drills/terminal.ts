import { columns } from '../format.ts';
import { durationMs } from './drills.ts';
import type { Outcomes } from './run.ts';
import { type Chart, charts, totals } from './summary.ts';

const blocks = ' ▁▂▃▄▅▆▇█';
const eighths = blocks.length - 1;
const height = 4;
const gutter = 5;

export function drawInTerminal(outcomes: Outcomes): string {
  return `${[...charts(outcomes).map(drawChart), columns(totals(outcomes))].join('\n\n')}\n`;
}

function drawChart({ title, max, series }: Chart): string {
  const plots = series.map(({ label, values }) => `  ${label}\n${drawBars(values, max)}`);
  return [title, ...plots].join('\n\n');
}

function drawBars(values: readonly number[], max: number): string {
  // Rounded up, so that one query among thousands still shows.
  const levels = values.map((value) => Math.ceil((value / max) * height * eighths));
  const lines = Array.from({ length: height }, (_, line) => {
    const below = (height - 1 - line) * eighths;
    const bars = levels.map((level) => blocks[Math.min(Math.max(level - below, 0), eighths)]);
    return `${String(line === 0 ? max : '').padStart(gutter)} │${bars.join('')}`.trimEnd();
  });
  if (!values.some(Boolean)) lines[height - 1] += ' None in the whole run';
  const axis = `${'0'.padStart(gutter)} └${'─'.repeat(values.length)} ${durationMs / 1000} s`;
  return [...lines, axis].join('\n');
}
