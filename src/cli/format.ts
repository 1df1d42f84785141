/** Figures and tables for people to read. */

export function figure(value: number, fractionDigits = 0): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: fractionDigits });
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function mebibytes(bytes: number): string {
  return `${figure(bytes / 2 ** 20, 1)} MiB`;
}

/** Pads the cells so that they line up in columns. */
export function columns(rows: readonly (readonly string[])[], indent = ''): string {
  const width = (column: number): number => Math.max(...rows.map((r) => r[column]?.length ?? 0));
  return rows
    .map((row) => indent + row.map((cell, column) => cell.padEnd(width(column))).join('  '))
    .map((line) => line.trimEnd())
    .join('\n');
}
