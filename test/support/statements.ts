import { type FaultProxy, startFaultProxy, type Tap } from './fault-proxy.ts';

/** Stands between clients and MySQL, and reads the statements off the wire. It does not speak TLS. */
export interface StatementCounter extends FaultProxy {
  /** Every statement since the last `reset`. */
  readonly all: readonly string[];
  /** The SELECTs since the last `reset`, but for those on the change log's own tables. */
  reads(): string[];
  /** The `reads` that reach MySQL while `action` runs. */
  readsDuring(action: () => unknown): Promise<string[]>;
  reset(): void;
}

const COM_QUERY = 0x03;
const COM_STMT_PREPARE = 0x16;
const COM_STMT_EXECUTE = 0x17;
const headerBytes = 4;

/** Give the code under test the counter's `url` in place of `databaseUrl`. */
export async function countStatements(databaseUrl: string): Promise<StatementCounter> {
  const all: string[] = [];
  const proxy = await startFaultProxy(databaseUrl, () => statementTap((text) => all.push(text)));
  return {
    ...proxy,
    all,
    reads: () => readsIn(all),
    async readsDuring(action) {
      const before = all.length;
      await action();
      return readsIn(all.slice(before));
    },
    reset() {
      all.length = 0;
    },
  };
}

/** A load's first statement comes with its proof. */
function readsIn(statements: readonly string[]) {
  return statements
    .map((text) => text.replace(/^SELECT [^;]* FROM cache_clock [^;]*; /, ''))
    .filter(isRead);
}

function isRead(statement: string) {
  return (
    /^[\s(]*(set statement .*? for\s+)?[\s(]*(select|with)\b.*\bfrom\b/is.test(statement) &&
    !/\b(cache_\w+|information_schema|DUAL|by_derive_state)\b/.test(statement)
  );
}

function statementTap(record: (statement: string) => void): Tap {
  const prepared = new Map<number, string>();
  let preparing: string | undefined;
  let pending: Buffer = Buffer.alloc(0);

  function onCommand(payload: Buffer) {
    if (payload[0] === COM_QUERY) {
      // MySQL 8 is sent two bytes for "no query attributes" before the text.
      record(payload.toString('utf8', payload[1] === 0 ? 3 : 1));
    } else if (payload[0] === COM_STMT_PREPARE) {
      preparing = payload.toString('utf8', 1);
    } else if (payload[0] === COM_STMT_EXECUTE) {
      record(prepared.get(payload.readUInt32LE(1)) ?? '');
    }
  }

  return {
    fromClient(chunk) {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= headerBytes) {
        const end = headerBytes + pending.readUIntLE(0, 3);
        if (pending.length < end) return;
        // A command is the first packet of an exchange, whose sequence number is 0.
        if (pending[3] === 0) onCommand(pending.subarray(headerBytes, end));
        pending = pending.subarray(end);
      }
    },
    fromServer(chunk) {
      if (preparing === undefined) return;
      // The answer to a prepare is a status byte, then the statement's id.
      prepared.set(chunk.readUInt32LE(headerBytes + 1), preparing);
      preparing = undefined;
    },
  };
}
