/**
 * A spreadsheet runs a cell that starts with `=`, `+`, `-` or `@`, unless an apostrophe comes first.
 * Text that itself starts with apostrophes before such a sign gets one more, so that taking one
 * away always gives the text back.
 */
const FORMULA = /\s*[=+\-@＝＋－＠]|[\t\r]/;

/** The apostrophe also keeps empty text apart from null, and leading quotes from looking stray. */
const GUARDED = new RegExp(`^'*(?:${FORMULA.source}|$|"(?:.*\\s$|.*[\\r\\n\\\\]))`, 's');
const RUNS = new RegExp(`^(?:${FORMULA.source})`);
/** A negative number, or the `="007"` with which Excel keeps text as it is. */
const CONSTANT = /^(?:-[\d.,]+|="[^"]*")$/;

/** A spreadsheet may be set to split at any of these, and a formula could start after it. */
export const NEEDS_QUOTES = /^\s|[,;\t]/;

export function runsAsFormula(text: string): boolean {
  return RUNS.test(text) && !CONSTANT.test(text);
}

export function guard(text: string): string {
  return GUARDED.test(text) ? `'${text}` : text;
}

export function unguard(text: string): string {
  return text[0] === "'" && GUARDED.test(text) ? text.slice(1) : text;
}
