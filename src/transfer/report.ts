/** What an import tells the person who ran it. */
import { quote } from './errors.ts';
import type { ImportSummary } from './intake.ts';
import { listColumns, type Mapping, unusedColumns } from './interpret/mapping.ts';
import type { Counts } from './merge/shops.ts';
import type { Source } from './read/source.ts';

const figure = (count: number): string => count.toLocaleString('en');
const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

export function describeMapping(source: Source, mapping: Mapping): string {
  const pairs = [...mapping.columns]
    .flatMap(([field, columns]) => columns.map((column) => ({ field, column })))
    .sort((a, b) => a.column.index - b.column.index);
  const unused = listColumns(unusedColumns(mapping, source.columns));
  const width = Math.max(...pairs.map(({ field }) => field.length));
  const headerLine = source.layout?.headerLine ?? 1;
  const { read, others = [] } = source.sheets ?? {};
  return [
    ...(others.length > 0
      ? [`Sheet ${quote(read)}. Choose another with --sheet: ${others.map(quote).join(', ')}`]
      : []),
    headerLine > 1 ? `Columns, from the header in line ${headerLine}:` : 'Columns:',
    ...pairs.map(({ field, column }) => `  ${field.padEnd(width)}  <-  ${quote(column.name)}`),
    ...(unused ? [`Left out: ${unused}`, 'To store one as an attribute, add --keep COLUMN.'] : []),
  ].join('\n');
}

export function describeSummary(summary: ImportSummary, dryRun: boolean): string {
  const { shops, vouchers, typesAdded, skipped, notes } = summary;
  const counts = ({ added, changed, unchanged }: Counts): string =>
    `${figure(added)} added, ${figure(changed)} changed, ${figure(unchanged)} unchanged`;
  const lines: string[] = [];

  if (skipped.count > 0) {
    const which =
      skipped.count > skipped.shown.length ? `, of which the first ${skipped.shown.length}` : '';
    lines.push(`Skipped ${counted(skipped.count, 'record')}${which}:`);
    lines.push(...skipped.shown.map((line) => `  ${line}`));
    if (skipped.file) lines.push(`The skipped records are in ${skipped.file}`);
  }
  for (const { count, text, first, examples } of notes) {
    lines.push(`${counted(count, 'record')} (first: ${first}): ${text}.`);
    for (const [example, place] of examples) lines.push(`  ${place}: ${example}`);
  }
  if (summary.hadIds && shops.added > 0) {
    lines.push(
      summary.catalogWasEmpty
        ? 'The catalog was empty, so the shops keep their ids.'
        : 'The catalog already had shops, so those added get new ids.',
    );
  }
  if (typesAdded > 0) lines.push(`Types: ${figure(typesAdded)} added.`);
  if (vouchers) lines.push(`Vouchers: ${counts(vouchers)}.`);
  // The skipped rows of a database are not all shops.
  const skips = vouchers ? counted(skipped.count, 'row') : figure(skipped.count);
  lines.push(`Shops: ${counts(shops)}, ${skips} skipped.`);
  if (dryRun) lines.push('This was a dry run: the catalog is unchanged.');
  return lines.join('\n');
}
