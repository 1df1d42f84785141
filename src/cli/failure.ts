/** What to tell the user about an error: its cause in plain words, with no stack and no SQL. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Drizzle's message is the statement with its parameters.
  if ('query' in error && error.cause) return describeFailure(error.cause);
  return error.message;
}
