/** Installs, checks and removes the triggers that tell the cache what any writer has changed. */
import { checkOptions, describe, invalid } from '../../api/check.ts';
import { driverError } from '../sql/caller.ts';
import { aWord, inShortTries, statusOf, type TriggerStatus } from '../trigger-install.ts';
import { readTables, type TriggerTables } from '../trigger-tables.ts';
import { type PostgresQueryable, query } from './driver.ts';
import { CREATE_INBOX } from './inbox.ts';
import { namePattern, type Trigger, triggersFor } from './trigger-sql.ts';

/** Each method takes a `Pool` of `pg`, or a `Client` that is not inside a transaction. */
export interface PostgresTriggers {
  /** What `install` does, for a migration tool. They can be run more than once. */
  readonly statements: readonly string[];
  /** The same for `psql`. */
  readonly script: string;
  /** Creates what is missing, and only then drops what is outdated. Gives the status from before. */
  install(postgres: PostgresQueryable): Promise<TriggerStatus>;
  /** A trigger that is disabled, or that a new partition lacks, counts as missing. */
  status(postgres: PostgresQueryable): Promise<TriggerStatus>;
  /** Drops the triggers and leaves the inbox. Gives the status from before. */
  remove(postgres: PostgresQueryable): Promise<TriggerStatus>;
}

/** While a change of triggers waits for a table, so do its writers. Installers take turns. */
const BEFORE_ALTERING = `SET LOCAL lock_timeout = '1s';
SELECT pg_advisory_xact_lock(hashtext('cache_inbox triggers'))`;
const LOCK_NOT_AVAILABLE = '55P03';

/**
 * Triggers that invalidate the caches after any writer's commit, with or without `write`.
 *
 * @param options `prefix` starts each trigger's name. Declarations that share a schema need one each.
 * @example
 * await postgresTriggers({
 *   products: { keys: { product: 'id' }, tags: ['category:{category_id}'] },
 * }).install(pool);
 */
export function postgresTriggers(
  tables: TriggerTables,
  options: { readonly prefix?: string } = {},
): PostgresTriggers {
  checkOptions('postgresTriggers', options, { prefix: aWord });
  const { prefix = 'cache' } = options;
  const triggers = readTables('postgresTriggers', tables).flatMap((table) =>
    triggersFor(table, prefix),
  );
  const names = triggers.map(({ name }) => name);
  const ours = `SELECT proname::text FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
  WHERE nspname = current_schema() AND proname ~ '${namePattern(prefix)}'`;

  /** A function takes its triggers with it. */
  const dropAllBut = (kept: readonly string[]): string => `DO $$
DECLARE outdated text;
BEGIN
FOR outdated IN ${ours}
  AND proname <> ALL ('{${kept}}') LOOP
  EXECUTE format('DROP FUNCTION %I() CASCADE', outdated);
END LOOP;
END $$`;

  async function status(postgres: PostgresQueryable): Promise<TriggerStatus> {
    if (typeof Object(postgres).query !== 'function') {
      throw invalid(`Expected a Pool or a Client of pg, but got ${describe(postgres)}.`);
    }
    const [{ listed = [], working = [] } = {}] = await query<{
      listed: string[];
      working: boolean[];
    }>(
      postgres,
      `SELECT to_json(ARRAY(${ours} ORDER BY 1)) AS listed,
        to_json(ARRAY[${triggers.map(isWorking)}]::boolean[]) AS working`,
    );
    const current = names.filter((_, index) => working[index]);
    return statusOf(names, current, listed);
  }

  async function alter(postgres: PostgresQueryable, statements: readonly string[]): Promise<void> {
    for (const statement of statements) {
      await inShortTries(
        () => postgres.query(`${BEFORE_ALTERING}; ${statement}`),
        (error) => driverError(error).code === LOCK_NOT_AVAILABLE,
      );
    }
  }

  const creating = (missing: readonly Trigger[]): string[] => [
    CREATE_INBOX,
    ...missing.map(({ create }) => create),
    dropAllBut(names),
  ];
  const statements = Object.freeze(creating(triggers));

  return {
    statements,
    script: statements.map((statement) => `${statement};\n`).join('\n'),
    status,
    async install(postgres): Promise<TriggerStatus> {
      const before = await status(postgres);
      const missing = triggers.filter(({ name }) => before.missing.includes(name));
      if (before.state !== 'installed') await alter(postgres, creating(missing));
      return before;
    },
    async remove(postgres): Promise<TriggerStatus> {
      const before = await status(postgres);
      await alter(postgres, [dropAllBut([])]);
      return before;
    },
  };
}

function isWorking({ name, tables }: Trigger): string {
  return `(SELECT bool_and(EXISTS (
    SELECT FROM pg_trigger WHERE tgrelid = relid AND tgname = '${name}' AND tgenabled IN ('O', 'A')
  )) FROM (${tables}) tables)`;
}
