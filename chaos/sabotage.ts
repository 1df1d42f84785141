/** Loaded into each instance by `--without`. It takes one defence away, for the checker to catch. */

import { DATABASE_ID } from '../src/cache/adapters/mysql/server.ts';
import { SqlConnection } from '../src/cache/adapters/sql/connection.ts';
import type { ChangeLog, LogPage } from '../src/cache/ports.ts';
import { Barrier } from '../src/cache/protocol/barrier.ts';
import { Lease } from '../src/cache/protocol/lease.ts';
import { Protocol } from '../src/cache/protocol/protocol.ts';
import { Flight } from '../src/cache/read/flight.ts';
import { LoadScope } from '../src/cache/read/proof.ts';
import type { Defence } from './deployment.ts';

const removals: Record<Defence, () => void> = {
  barrier(): void {
    Barrier.prototype.wait = async () => {};
  },
  lease(): void {
    Lease.prototype.isHeld = () => true;
  },
  stamp(): void {
    // Whatever Redis holds is taken, as if it had been loaded just now.
    Flight.prototype.accepts = function (entry) {
      Object.assign(entry, this.minStamp);
      return true;
    };
  },
  inbox(): void {
    alterLog(() => ({ drain: async () => {} }));
  },
  sync(): void {
    Protocol.prototype.latest = async function () {
      return this.validity.cursor;
    };
  },
  'late-rows'(): void {
    // The inbox is read like a log: an id below one that was seen is taken to be done.
    let highest = 0;
    alterStatements(async (sql, run) => {
      const result = await run(sql);
      if (!/^SELECT .* changes .* cache_inbox/s.test(sql)) return result;
      for (const row of result as { id: string; changes: string }[]) {
        if (Number(row.id) < highest) row.changes = '{}';
        highest = Math.max(highest, Number(row.id));
      }
      return result;
    });
  },
  proof(): void {
    LoadScope.prototype.accepts = function () {
      this.accepted = true;
      return true;
    };
  },
  'read-only'(): void {
    alterLog((log) => {
      const read = log.read.bind(log);
      return {
        async read(...args): Promise<LogPage> {
          const { readOnly, ...page } = await read(...args);
          // Failing to drain a row that was left there would give the server away too.
          return readOnly ? { head: page.head, records: page.records } : page;
        },
      };
    });
  },
  'server-id'(): void {
    alterStatements((sql, run) => run(sql.replaceAll(DATABASE_ID, "'00000000'")));
  },
  'former-members'(): void {
    alterLog((log) => {
      const roster = log.roster.bind(log);
      return { roster: async () => ({ ...(await roster()), complete: true }) };
    });
  },
};

function alterLog(methods: (log: ChangeLog) => Partial<ChangeLog>): void {
  const { start } = Protocol.prototype;
  Protocol.prototype.start = function (asMember) {
    Object.assign(this.log, methods(this.log));
    return start.call(this, asMember);
  };
}

type Run = (sql: string) => Promise<unknown>;

function alterStatements(around: (sql: string, run: Run) => Promise<unknown>): void {
  for (const method of ['query', 'select'] as const) {
    const run = SqlConnection.prototype[method];
    SqlConnection.prototype[method] = function <Row>(this: SqlConnection, sql: string) {
      return around(sql, run.bind(this)) as Promise<Row[]>;
    };
  }
}

removals[process.env.CHAOS_WITHOUT as Defence]();
