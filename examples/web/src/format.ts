export function formatDistance(meters: number): string {
  return meters < 999.5 ? `${Math.round(meters)} m` : `${Number((meters / 1000).toFixed(1))} km`;
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Joins those of the parts that exist. */
export function joinParts(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
