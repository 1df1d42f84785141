export interface ReportOptions {
  readonly json?: true;
}

/** Prints a result as JSON, or in the words that `describe` has for it. */
export function report<T>(
  options: ReportOptions,
  result: T,
  describe: (result: T) => string,
): void {
  console.log(options.json ? JSON.stringify(result, null, 2) : describe(result));
}
