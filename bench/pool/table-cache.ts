/** Drizzle's `cache` option as its guide has it: in memory, and a write drops what read its table. */
import { getTableName } from 'drizzle-orm';
import { Cache, type MutationOption } from 'drizzle-orm/cache/core';

export class TableCache extends Cache {
  readonly #results = new Map<string, unknown[]>();
  readonly #keysByTable = new Map<string, Set<string>>();

  strategy(): 'all' {
    return 'all';
  }

  async get(key: string): Promise<unknown[] | undefined> {
    return this.#results.get(key);
  }

  async put(key: string, result: unknown[], tables: string[]): Promise<void> {
    this.#results.set(key, result);
    for (const table of tables)
      this.#keysByTable.set(table, (this.#keysByTable.get(table) ?? new Set<string>()).add(key));
  }

  async onMutate({ tables = [] }: MutationOption): Promise<void> {
    for (const table of [tables].flat()) {
      const name = typeof table === 'string' ? table : getTableName(table);
      for (const key of this.#keysByTable.get(name) ?? []) this.#results.delete(key);
      this.#keysByTable.delete(name);
    }
  }
}
