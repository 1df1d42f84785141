import { InvalidArgumentError } from 'commander';

/** The text that ends a command's `--help`. Each line is given without the leading `shopgraph`. */
export function examples(...lines: string[]): string {
  const title = lines.length === 1 ? 'Example' : 'Examples';
  return `\n${title}:\n${lines.map((line) => `  shopgraph ${line}`).join('\n')}`;
}

/** A parser for an option or an argument. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}
