export interface ReportOptions {
  readonly json?: true;
}

/** Prints a result as JSON, or as the text that `describe` gives. */
export function report<T>(
  options: ReportOptions,
  result: T,
  describe: (result: T) => string,
): void {
  console.log(options.json ? JSON.stringify(result, null, 2) : describe(result));
}
