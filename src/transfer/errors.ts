import { getSystemErrorMap } from 'node:util';
import type { Problem } from './records.ts';

/** Stops an import or an export. The message is for the person who ran it, and says what to do. */
export class TransferError extends Error {
  override readonly name: string = 'TransferError';
}

/** Rejects one record. The message completes a sentence about the value: "is not a number". */
export class BadValue extends Error {}

const SHOWN_LENGTH = 60;

/** A file's text, made safe and short enough for a terminal. */
export function quote(value: unknown): string {
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  const shown = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
  return `"${printable(shown)}"`;
}

export function describeProblems(problems: readonly Problem[]): string {
  const describe = ({ column, value, reason }: Problem): string =>
    (column === undefined ? '' : `column ${quote(column)}: ${quote(value ?? '')} `) +
    printable(reason);
  return problems.map(describe).join('; ');
}

/** Escapes control characters, which a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) =>
    character === '\n' ? '\\n' : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Quotes text for a shell, where it needs that. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_=.:@-]+$/u.test(text)
    ? text
    : `'${printable(text).replaceAll("'", "'\\''")}'`;
}

/** Gives the operating system's reason, without the system call and the path that Node adds. */
export function fileError(what: string, error: unknown): TransferError {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
  return new TransferError(`${what}: ${reason}.`, { cause: error });
}
