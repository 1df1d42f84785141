/** Shares of wall time spent on a core. */
export interface Busyness {
  /** Of the contender, for each core that it has. */
  readonly busy: number;
  readonly loadBusy: number;
}

/**
 * Whether a rate says more about the load tool than about the contender, which had time to spare
 * while the tool had less. A contender that waits for MySQL or Redis leaves the tool idle too.
 */
export function isLoadLimited({ busy, loadBusy }: Busyness): boolean {
  return busy < 0.9 && loadBusy > busy;
}
