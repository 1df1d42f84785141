/** Tells of set-ups in which the watch or the triggers cannot do what the program expects. */
import type { LogClient } from '../../ports.ts';
import type { Catalog } from './catalog.ts';
import { rowNamesOf } from './declaration.ts';

const FREQUENT_TRUNCATES = 10;
const WITHIN_MS = 600_000;

export class Warnings {
  client: LogClient | undefined;

  readonly #given = new Set<string>();
  #truncatedAtMs: number[] = [];

  /** Each of these is given once. */
  check({ installs, tables }: Catalog): void {
    const defined = this.client?.definedCaches() ?? [];
    for (const { table: name, declaration } of installs) {
      const { obstacle, parents = [] } = tables.get(name) ?? {};
      const elsewhere = parents.find(({ parent }) => parent.includes('.') && !tables.has(parent));
      const reason = elsewhere
        ? `it cascades from ${elsewhere.parent}, in another database`
        : obstacle;
      if (reason) {
        this.#once('TABLE_NOT_WATCHED', `Rows of ${name} are not cached, since ${reason}.`);
      }
      for (const { cache } of defined.length > 0 ? rowNamesOf(declaration) : []) {
        if (cache === undefined || defined.includes(cache)) continue;
        this.#once(
          'CACHE_NOT_DEFINED',
          `The triggers on ${name} invalidate the cache "${cache}", which this client has not defined. ` +
            'Unless another service defines it, give both the same name.',
        );
      }
    }
  }

  truncateCounted(): void {
    const nowMs = performance.now();
    this.#truncatedAtMs = [...this.#truncatedAtMs.filter((at) => nowMs - at < WITHIN_MS), nowMs];
    if (this.#truncatedAtMs.length < FREQUENT_TRUNCATES) return;
    this.#once(
      'FREQUENT_TRUNCATES',
      'Tables on this server are often truncated, and each time the cache starts afresh. With the ' +
        'PROCESS privilege, the account could see which tables those are.',
    );
  }

  repairFailed(tables: readonly string[], { message }: Error): void {
    this.client?.warn(
      'TRIGGERS_OUTDATED',
      `The triggers on ${tables.join(', ')} are missing, outdated or hidden from this account, so ` +
        `what depends on them is not kept in the cache. They could not be replaced. ${message}`,
    );
  }

  #once(code: string, message: string): void {
    if (this.#given.has(message)) return;
    this.#given.add(message);
    this.client?.warn(code, message);
  }
}
