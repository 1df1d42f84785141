/** Results go to stdout as Markdown, and progress to stderr. */
import { cpus, totalmem, type } from 'node:os';

/** The first column is text, and the others are aligned as numbers. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const rule = head.map((_, column) => (column === 0 ? '---' : '---:'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Three significant digits, which is already more precise than the measurements. */
export function rounded(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function percent(fraction: number): string {
  return `${rounded(100 * fraction)}%`;
}

export interface Target {
  readonly name: string;
  readonly measured: string;
  readonly wanted: string;
  readonly met: boolean;
}

export function targetTable(targets: readonly Target[]): string {
  return table(
    ['target', 'measured', 'wanted', 'met'],
    targets.map(({ name, measured, wanted, met }) => [name, measured, wanted, met ? 'yes' : 'no']),
  );
}

export function hardware(): string {
  const cores = cpus();
  const memoryGib = Math.round(totalmem() / 2 ** 30);
  return `${cores[0]?.model}, ${cores.length} cores, ${memoryGib} GiB, ${type()}, Node ${process.versions.node}`;
}

export function print(...paragraphs: string[]): void {
  for (const paragraph of paragraphs) console.log(`${paragraph}\n`);
}

export function progress(message: string): void {
  console.error(`[${Math.round(process.uptime())} s] ${message}`);
}
