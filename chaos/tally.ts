export type Tally = Record<string, number>;

export function count(tally: Tally, key: string, times = 1): void {
  tally[key] = (tally[key] ?? 0) + times;
}

export function total(tally: Tally): number {
  return Object.values(tally).reduce((sum, times) => sum + times, 0);
}
